"""Globs as servers and their project settings write them, with `**` and braces."""

import re
from collections.abc import Callable
from functools import lru_cache

from wcmatch import glob as globbing

_SYNTAX = globbing.GLOBSTAR | globbing.BRACE | globbing.DOTGLOB
# To a shell these braces are text; to the protocol they are a choice of one.
_ONE_CHOICE = re.compile(r"\{([^{},]*)\}")


def matches_glob(glob: str, path: str) -> bool:
    # Servers put their root into globs unescaped, so a bracket in a folder's name must match itself too.
    folder, wildcard, rest = glob.partition("/*")
    if wildcard and path.startswith(folder + "/"):
        glob, path = "*" + rest, path[len(folder) + 1 :]
    return glob == path or _matcher(glob)(path)


@lru_cache(maxsize=1024)
def _matcher(glob: str) -> Callable[[str], bool]:
    try:
        return globbing.compile(_ONE_CHOICE.sub(r"\1", glob), flags=_SYNTAX).match
    except Exception:
        # Over a thousand choices, whose error has no public class. Hearing of too many files is harmless.
        return lambda _: True
