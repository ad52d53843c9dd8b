"""Git's ignore rules, and the folders that never hold a project's own sources."""

import os
import re
from dataclasses import dataclass
from functools import lru_cache

from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern
from platformdirs.unix import Unix

from lspdeck.config.checkouts import repository_top
from lspdeck.model.errors import DeckError
from lspdeck.workspace.text import LINE_BREAK, read_source

NEVER_ENTERED = frozenset(
    {
        *(".git", ".hg", ".svn", ".jj"),
        *("node_modules", ".pnpm-store", ".tox", ".nox", ".direnv", ".terraform", ".gradle"),
        *("__pycache__", ".cache", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".hypothesis"),
        *(".turbo", ".parcel-cache", ".zig-cache"),
    }
)

# These are passed over only when git ignores them, since a source package may be called `build`.
BUILD_OUTPUT = re.compile(
    r"_?build|dist|target|out|bin|obj|coverage|htmlcov|logs?|te?mp|zig-out|DerivedData"
    r"|\.build|\.next|\.output|(cmake-build|bazel)-.*"
)

# `/**/name` and `**/name` mean the same as `name`.
_AT_ANY_DEPTH = re.compile(r"/?(?:\*\*/)+([^/]+)")
# In a pattern's expression: a star, and what stands between it and the next star of the same name.
_BETWEEN_STARS = re.compile(r"\[\^/\]\*((?:\\.|\[[^\]]+\]|[^/(\[\\])+?)(?=\[\^/\]\*)")


@dataclass(frozen=True, slots=True)
class _Pattern:
    regex: re.Pattern[str]
    ignores: bool
    by_name: bool
    folders_only: bool


class _IgnoreFile:
    """One file's patterns. Each is matched against an entry itself, never against its parents."""

    def __init__(self, text: str) -> None:
        self._last_first = [pattern for line in reversed(LINE_BREAK.split(text)) if (pattern := _parse(line))]
        # Nearly every file matches nothing, which two joined expressions can tell in one step.
        for_files = [pattern for pattern in self._last_first if not pattern.folders_only]
        self._any_name = _joined([pattern for pattern in for_files if pattern.by_name])
        self._any_path = _joined([pattern for pattern in for_files if not pattern.by_name])

    def verdict(self, relative: str, name: str, is_folder: bool) -> bool | None:
        if is_folder or self._any_name.fullmatch(name) or self._any_path.fullmatch(relative):
            for pattern in self._last_first:
                applies = is_folder or not pattern.folders_only
                if applies and pattern.regex.fullmatch(name if pattern.by_name else relative):
                    return pattern.ignores
        return None


@dataclass(frozen=True, slots=True)
class Rules:
    """The ignore files in force in one folder, the strongest first, each with the length of its base."""

    _layers: tuple[tuple[int, _IgnoreFile], ...] = ()
    tracked: frozenset[str] = frozenset()
    """Files that git tracks in spite of the rules, and the folders that lead to them."""

    def ignores(self, path: str, is_folder: bool = False) -> bool:
        """Whether this entry of the folder is left out."""
        return path not in self.tracked and self._names(path, is_folder)

    def within(self, folder: str) -> "Rules":
        """In an ignored folder that holds tracked files, everything else is still ignored."""
        is_ignored = folder in self.tracked and self._names(folder, is_folder=True)
        return Rules(((0, _compiled("*")),), self.tracked) if is_ignored else self

    def _names(self, path: str, is_folder: bool) -> bool:
        name = path.rpartition("/")[2]
        for base_length, file in self._layers:
            verdict = file.verdict(path[base_length:], name, is_folder)
            if verdict is not None:
                return verdict
        return False

    def adding(self, folder: str, file: str = ".gitignore") -> "Rules":
        try:
            text = read_source(os.path.join(folder, file)).text
        except DeckError:
            return self
        return Rules(((len(os.path.join(folder, "")), _compiled(text)), *self._layers), self.tracked)


def repository_rules(top: str) -> Rules:
    """What applies in a repository before its own `.gitignore` files."""
    users_own = os.path.join(Unix("git").user_config_dir, "ignore")  # On macOS too.
    return Rules().adding(top, users_own).adding(top, ".git/info/exclude")


def inherited_rules(folder: str) -> Rules:
    """What a repository around the folder says of its content: nothing, if it ignores the folder itself."""
    top = repository_top(folder)
    if top is None or top == folder:
        return Rules()
    rules, current = repository_rules(top), top
    for name in os.path.relpath(folder, top).split("/"):
        rules, current = rules.adding(current), os.path.join(current, name)
        if rules.ignores(current, is_folder=True):
            return Rules()
    return rules


_compiled = lru_cache(maxsize=1024)(_IgnoreFile)


def _parse(line: str) -> _Pattern | None:
    glob = line if line.endswith("\\ ") else line.rstrip(" ")
    ignores, folders_only = not glob.startswith("!"), glob.endswith("/")
    glob = glob.removeprefix("!").removesuffix("/")
    if not glob or line.startswith("#"):
        return None
    if glob.endswith("/**"):
        glob += "/*"
    if anywhere := _AT_ANY_DEPTH.fullmatch(glob):
        glob = anywhere[1]
    by_name = "/" not in glob
    try:
        regex, _ = GitIgnoreBasicPattern.pattern_to_regex(
            "/" + re.sub(r"\*+", "*", glob) if by_name else glob
        )
        # The first place where such a piece fits is as good as any, and trying all takes exponential time.
        regex = regex and _BETWEEN_STARS.sub(r"(?>[^/]*?\1)", regex)
        return _Pattern(re.compile(regex), ignores, by_name, folders_only) if regex else None
    except (ValueError, re.error):
        return None  # Git passes over a malformed pattern too.


def _joined(patterns: list[_Pattern]) -> re.Pattern[str]:
    return re.compile("|".join(pattern.regex.pattern for pattern in patterns))
