"""A contender at work, with a home of its own."""

import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

from scripts.bench import processes
from scripts.bench.channel import NoAnswer, read_all
from scripts.bench.scratch import SCRATCH, emptied, environment


class Session:
    """Leaving its `with` ends every process that it started, daemons too."""

    def __init__(self, name: str, root: Path | None = None) -> None:
        """Without a `root`, it works in an empty folder of its own."""
        self.name = name
        folder = emptied(SCRATCH / "sessions" / name)
        self.home = emptied(folder / "home")
        self.root = root or emptied(folder / "project")
        self.variables = environment(self.home) | {"TMPDIR": str(emptied(folder / "tmp"))}
        self.exits = ExitStack()
        self._log = self.exits.enter_context((folder / "stderr.log").open("wb"))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.end_processes()
        self.exits.close()

    def end_processes(self) -> None:
        while living := processes.living_in(self.home):
            processes.end(living)

    def copy_in(self, folder: Path) -> None:
        shutil.copytree(folder, self.root, dirs_exist_ok=True)

    def configure(self, path: str | Path, text: str) -> None:
        """Write a file, by a path relative to the home."""
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)

    def spawn(self, *command: str | Path, **options: Any) -> "subprocess.Popen[bytes]":
        usual: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": self._log}
        process = subprocess.Popen(command, cwd=self.root, env=self.variables, **usual | options)
        return self.exits.enter_context(process)

    def run(self, *command: str | Path, given: str = "", statuses: tuple[int, ...] = (0,)) -> str:
        """A whole process, and all that it printed."""
        process = self.spawn(*command, stderr=subprocess.STDOUT)
        # `communicate` with a timeout polls for the exit, in steps of a millisecond and more.
        assert process.stdin and process.stdout
        with process.stdin:
            process.stdin.write(given.encode())
        with process.stdout:
            output = read_all(process.stdout.fileno()).decode()
        if process.wait() not in statuses:
            raise NoAnswer(f"exit status {process.returncode}: {output}")
        return output
