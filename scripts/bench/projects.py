"""The third-party projects, and the functions in each that the benchmark asks about."""

import json
import shutil
import tarfile
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from scripts.bench.scratch import SCRATCH, committed, made_once, pip, run


@dataclass(frozen=True)
class Language:
    name: str
    extension: str
    server: tuple[str, ...]
    marker: str
    function_keyword: str
    comment: str
    parameter: str
    """The declaration of a parameter, with `{}` for its name."""


PYTHON = Language("python", "py", ("pyright-langserver", "--stdio"), "pyproject.toml", "def", "#", "{}: int")
TYPESCRIPT = Language(
    "typescript",
    "ts",
    ("typescript-language-server", "--stdio"),
    "tsconfig.json",
    "export function",
    "//",
    "{}: symbol",
)
GO = Language("go", "go", ("gopls", "serve"), "go.mod", "func", "//", "{} int")


@dataclass(frozen=True)
class Project:
    name: str
    language: Language
    fetch: Callable[["Project", Path], None]
    source: str
    functions: dict[str, str]
    """Three, so that a median falls among one function's times and not between two. Each has its file.

    The first has about ten calling files, and is the one whose signature is edited.
    """

    def folder(self) -> Path:
        """The pristine copy, which contenders copy in turn."""

        def make(folder: Path) -> None:
            self.fetch(self, folder)
            committed(folder)

        return made_once(SCRATCH / "projects" / self.name, make, self.source)


def _from_pypi(project: Project, folder: Path) -> None:
    pip("install", "--no-deps", "--no-compile", "--target", folder, project.source)
    (folder / "pyproject.toml").write_text(f'[project]\nname = "{project.name}"\nversion = "0"\n')


def _from_npm(project: Project, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as download:
        packed = run("npm", "pack", "--silent", project.source, cwd=Path(download)).strip()
        with tarfile.open(Path(download, packed)) as archive:
            archive.extractall(download, filter="data")
        own_settings = shutil.ignore_patterns("tsconfig*", "*.js")
        shutil.copytree(Path(download, "package", "src"), folder / "src", ignore=own_settings)
    options = {
        "target": "es2022",
        "module": "preserve",
        "strict": True,
        "noImplicitAny": False,
        "noEmit": True,
    }
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options, "include": ["src"]}))
    (folder / "package.json").write_text(json.dumps({"name": project.name, "private": True}))


def _from_go_toolchain(project: Project, folder: Path) -> None:
    """Modules that the toolchain vendors, as one module, so that their imports resolve with no download."""
    prefix, *modules = project.source.split()
    vendor = Path(run("go", "env", "GOROOT").strip(), "src", "cmd", "vendor", prefix)
    for module in modules:
        shutil.copytree(vendor / module, folder / module)
    run("go", "mod", "init", prefix, cwd=folder)


PROJECTS = {
    "main": (
        Project(
            "rich",
            PYTHON,
            _from_pypi,
            "rich==14.0.0",
            {
                "loop_last": "rich/_loop.py",
                "cell_len": "rich/cells.py",
                "blend_rgb": "rich/color.py",
            },
        ),
        Project(
            "rxjs",
            TYPESCRIPT,
            _from_npm,
            "rxjs@7.8.2",
            {
                "popScheduler": "src/internal/util/args.ts",
                "isFunction": "src/internal/util/isFunction.ts",
                "createOperatorSubscriber": "src/internal/operators/OperatorSubscriber.ts",
            },
        ),
        Project(
            "x-tools",
            GO,
            _from_go_toolchain,
            "golang.org/x tools mod sync",
            {
                "EqualSyntax": "tools/internal/astutil/equal.go",
                "Callee": "tools/go/types/typeutil/callee.go",
                "EnclosingFile": "tools/internal/astutil/util.go",
            },
        ),
    ),
    "held-out": (
        Project(
            "scrapy",
            PYTHON,
            _from_pypi,
            "scrapy==2.11.2",
            {
                "failure_to_exc_info": "scrapy/utils/log.py",
                "create_instance": "scrapy/utils/misc.py",
                "urlparse_cached": "scrapy/utils/httpobj.py",
            },
        ),
        Project(
            "mobx",
            TYPESCRIPT,
            _from_npm,
            "mobx@6.13.7",
            {
                "getNextId": "src/utils/utils.ts",
                "isSpyEnabled": "src/core/spy.ts",
                "reportObserved": "src/core/observable.ts",
            },
        ),
        Project(
            "pprof",
            GO,
            _from_go_toolchain,
            "github.com google/pprof ianlancetaylor/demangle",
            {
                "Scale": "google/pprof/internal/measurement/measurement.go",
                "Parse": "google/pprof/profile/profile.go",
                "ProfileLabels": "google/pprof/internal/report/report.go",
            },
        ),
    ),
}
