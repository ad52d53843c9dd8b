"""Breaking edits on third-party projects: does `changed` name the same files as the batch checker?"""

import argparse
import asyncio
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lspdeck import Engine
from lspdeck.config.catalog import load_catalog
from lspdeck.config.settings import user_file
from lspdeck.engine.changes import verdict
from scripts.bench.projects import PROJECTS, Language, Project
from scripts.bench.scratch import SERVERS, environment

Errors = Counter[tuple[str, str]]

TYPESCRIPT_7 = SERVERS.parent / "typescript-7/node_modules/.bin/tsc"
TYPESCRIPT_6 = SERVERS.parent / "typescript-6/node_modules/.bin/tsc"
TY = Path(sys.executable).with_name("ty")
_TSC = r"^(?P<file>\S+)\(\d+,\d+\): error (?P<message>.*)"
# By server: its language, its batch checker, and the form of one of that checker's errors.
CHECKERS = {
    "pyright-langserver": ("python", ["pyright"], r"^ +(?P<file>/\S+?):\d+:\d+ - error: (?P<message>.*)"),
    "ty": (
        "python",
        [TY, "check", "--output-format", "concise"],
        r"^(?P<file>\S+?):\d+:\d+: error(?P<message>.*)",
    ),
    "typescript-language-server": ("typescript", [TYPESCRIPT_6, "--pretty", "false"], _TSC),
    "typescript-native": ("typescript", [TYPESCRIPT_7, "--pretty", "false"], _TSC),
    "gopls": (
        "go",
        ["go", "build", "-gcflags=all=-e", "./..."],
        r"^(?P<file>\S+?\.go):\d+:\d+: (?P<message>.*)",
    ),
}
# By language: a function's result, and another one for it.
RESULTS = {
    "python": (r"\) -> [^:\n]+:\n", ") -> memoryview:\n"),
    "typescript": (r"\): [^{\n]+ \{\n", "): symbol {\n"),
    "go": (r"\) [^{\n]+ \{\n", ") chan int {\n"),
}


def batch_errors(server: str, root: Path) -> Errors:
    _, command, form = CHECKERS[server]
    ran = subprocess.run(command, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    found = re.finditer(form, ran.stdout, re.MULTILINE)
    errors = ((os.path.relpath(root / one["file"], root), one["message"]) for one in found)
    return Counter(error for error in errors if "not used" not in error[1])


def edits(
    project: Project, root: Path, count: int, chance: random.Random
) -> Iterator[tuple[str, Path, str | None]]:
    """Each kind of edit in turn, to randomly chosen top-level names that other files mention."""
    language = project.language
    texts = {path: path.read_text() for path in sorted(root.rglob(f"*.{language.extension}"))}
    files_with = Counter(word for text in texts.values() for word in set(re.findall(r"\w+", text)))
    start = rf"^{language.function_keyword} (\w+)(?:<.*?>)?\("
    functions = [
        (path, found)
        for path, text in texts.items()
        for found in re.finditer(start, text, re.MULTILINE)
        if 2 <= files_with[found[1]] <= 40
    ]
    kinds = ["signature", "renamed export", "return type", "renamed member", "deleted file"]
    for number in range(count):
        kind = kinds[number % len(kinds)]
        for path, found in chance.sample(functions, len(functions)):
            if (edited := _edit(kind, language, texts[path], found, files_with)) != "":
                yield f"{kind}: {found[1]}", path, edited
                break


def _edit(
    kind: str, language: Language, text: str, found: re.Match[str], files_with: Counter[str]
) -> str | None:
    """The new text, None to delete the file, or empty where this kind does not fit."""
    before, after = text[: found.end()], text[found.end() :]
    if kind == "signature":
        return before + language.parameter.format("added") + ", " + after
    if kind == "renamed export":
        return re.sub(rf"\b{found[1]}\b", f"{found[1]}Renamed", text)
    if kind == "return type":
        result = re.search(RESULTS[language.name][0], after)
        fits = result and after.count("\n\n", 0, result.start()) == 0
        return (
            before + after[: result.start()] + RESULTS[language.name][1] + after[result.end() :]
            if result and fits
            else ""
        )
    if kind == "renamed member":
        members = re.findall(
            r"^(?:    def |(?:  )+|func \(.*?\) )([A-Za-z]\w{5,})\(.*[:{]$", text, re.MULTILINE
        )
        used = [
            member
            for member in members
            if files_with[member] > 1
            and member not in ("constructor", *re.findall(r"^package (\w+)", text, re.M))
        ]
        return re.sub(rf"\b{used[0]}\b", f"{used[0]}Renamed", text) if used else ""
    return None


def _unreached(root: Path, failing: set[str]) -> set[str]:
    """The folders of the Go packages that the compiler skips, because one that they import has errors."""
    listing = subprocess.run(
        ["go", "list", "-e", "-json=Dir,ImportPath,Deps", "./..."], cwd=root, capture_output=True
    )
    packages = json.loads(b"[" + listing.stdout.replace(b"}\n{", b"},{") + b"]")
    folders = {package["ImportPath"]: os.path.relpath(package["Dir"], root) for package in packages}
    broken = {name for name, folder in folders.items() if folder in set(map(os.path.dirname, failing))}
    return {folders[package["ImportPath"]] for package in packages if broken & set(package.get("Deps", ()))}


async def try_project(project: Project, server: str, scratch: Path, count: int, seed: int) -> None:
    root = Path(shutil.copytree(project.folder(), scratch / f"{project.name}-{server}"))
    command = f'[servers.{server}]\ncommand = "{TYPESCRIPT_7}"\n' if server == "typescript-native" else ""
    Path(user_file()).parent.mkdir(parents=True, exist_ok=True)
    Path(user_file()).write_text(f"disabled = {json.dumps([*load_catalog().keys() - {server}])}\n{command}")
    before, totals = batch_errors(server, root), Counter[str]()
    async with Engine(root, private=True, timeout=600) as engine:
        for title, path, text in list(edits(project, root, count, random.Random(seed))):
            original = path.read_text()
            path.unlink() if text is None else path.write_text(text)
            began = time.monotonic()
            answer = await engine.changed()
            seconds = time.monotonic() - began
            after = batch_errors(server, root)
            expected = {file for file, _ in after - before}
            named = {found.path for found in answer.diagnostics or () if found.severity == "error"}
            if server == "gopls":
                unreached = _unreached(root, {file for file, _ in after})
                named = {file for file in named if os.path.dirname(file) not in unreached}
            missed, false = expected - named, named - expected
            totals.update(edits=1, broken=len(expected), missed=len(missed), false=len(false))
            totals[answer.outcome] += 1
            print(f"  {title}: {len(expected)} broken, {answer.checked} checked in {seconds:.1f} s", end="")
            print(
                *(
                    f"\n    {word} {file}"
                    for word, files in (("MISSED", missed), ("FALSE", false))
                    for file in files
                )
            )
            path.write_text(original)
            await engine.changed()
    print(f"{project.name}, {server}: {dict(totals)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("servers", nargs="*", default=list(CHECKERS))
    parser.add_argument("--projects", choices=PROJECTS, default="main")
    parser.add_argument("--edits", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    pairs = [
        (project, server)
        for server in options.servers
        for project in PROJECTS[options.projects]
        if project.language.name == CHECKERS[server][0] and project.folder()
    ]
    # The comparison needs every file, where a reader needs only the first few.
    verdict.MOST_LISTED = sys.maxsize
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.clear()
        os.environ.update(environment(Path(scratch, "home")))
        for project, server in pairs:
            asyncio.run(try_project(project, server, Path(scratch).resolve(), options.edits, options.seed))


if __name__ == "__main__":
    main()
