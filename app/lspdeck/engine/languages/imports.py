"""What a file imports, by the last name of each module."""

import os
import re
from collections.abc import Iterator

from lspdeck.engine.languages.dialects import dialect_of
from lspdeck.workspace.text import WORD, Source


def imports_of(source: Source) -> Iterator[tuple[set[str], str]]:
    """For each import statement: the module names that it may mean, and its text."""
    dialect = dialect_of(source.path)
    for statement in dialect.imports.finditer(source.text) if dialect.imports else ():
        parts = statement.groupdict("")
        if "modules" in parts:
            yield _python_modules(source.path, parts), statement[0]
        else:
            module = parts["module"]
            if module.startswith("."):
                module = os.path.normpath(os.path.join(os.path.dirname(source.path), module))
            yield {last_name(module)}, statement[0]


def _python_modules(path: str, parts: dict[str, str]) -> set[str]:
    # Any imported name may be a submodule, and `import a.b` binds `a` too.
    names = set(WORD.findall(parts["modules"] + parts["names"]))
    module = parts["module"]
    if module.strip("."):
        names.add(module.rpartition(".")[2])
    elif module:
        names.add(os.path.basename(os.path.normpath(os.path.join(path, *[".."] * len(module)))))
    return {name.lower() for name in names}


def last_name(module: str) -> str:
    # A Go module's path ends in its major version.
    name = os.path.basename(re.sub(r"/v\d+$", "", module.rstrip("/")))
    return (name.partition(".")[0] or name).lower()
