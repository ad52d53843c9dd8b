"""The scratch folder: what is installed there, and the environment that each program runs in."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
SERVERS = REPOSITORY / ".tools" / "bin"
PROGRAMS = Path(__file__).with_name("programs")
SCRATCH = Path(
    os.environ.get("LSPDECK_BENCH_DIR") or Path(tempfile.gettempdir(), f"lspdeck-bench-{os.getuid()}")
).resolve()

FROM_PYPI = {"serena": "serena-agent==2.1.0", "agent-lsp": "agent-lsp==0.23.5", "posting": "posting==2.11.1"}
FROM_NPM = {"cclsp": "cclsp@0.7.0", "cli-lsp-client": "cli-lsp-client-linux-x64@1.24.0"}


def made_once(folder: Path, make: Callable[[Path], object], version: str) -> Path:
    """A folder that is kept between runs, and made anew for another version or after an interruption."""
    stamp = folder.with_name(f"{folder.name}.made")
    if not stamp.exists() or stamp.read_text() != version:
        print(f"preparing {folder}", file=sys.stderr)
        stamp.unlink(missing_ok=True)
        make(emptied(folder))
        stamp.write_text(version)
    return folder


def claim() -> None:
    """Until this process ends. Two runs would spoil each other's sessions, and each other's figures."""
    SCRATCH.mkdir(parents=True, exist_ok=True)
    try:
        fcntl.flock(os.open(SCRATCH, os.O_RDONLY), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        sys.exit(f"another run is using {SCRATCH}")


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def run(*command: str | Path, cwd: Path | None = None) -> str:
    """A preparing step, which keeps the caller's settings for reaching the registries."""
    variables = os.environ | {"PATH": f"{SERVERS}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(
        command, cwd=cwd, env=variables, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def committed(folder: Path) -> None:
    """Make it a clean git checkout, as the folders that agents work in are."""
    identity = ("-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0")
    for step in (("init", "--quiet"), ("add", "."), ("commit", "--quiet", "--no-gpg-sign", "-m", "Start")):
        run("git", *identity, *step, cwd=folder)


def pip(*arguments: str | Path) -> None:
    run(sys.executable, "-m", "pip", "-qq", *arguments)


def environment(home: Path) -> dict[str, str]:
    """The same for every contender, but for its home. Go's caches are shared, as on a developer's machine."""
    return {
        "HOME": str(home),
        "PATH": os.pathsep.join([str(SERVERS), str(Path(sys.executable).resolve().parent), os.defpath]),
        "LANG": "C.UTF-8",
        "TERM": "xterm-256color",
        "COLORTERM": "truecolor",
        "GOPROXY": "off",
        "GOTOOLCHAIN": "local",
        "GOCACHE": str(SCRATCH / "cache" / "go"),
        "GOPLSCACHE": str(SCRATCH / "cache" / "gopls"),
        "NPM_CONFIG_OFFLINE": "true",
        "SERENA_USAGE_REPORTING": "false",
        "LSPDECK_SOCKET_DIR": str(SCRATCH / "sockets"),
    }


def peer(name: str) -> Path:
    """The folder of a peer's own environment."""

    def install(folder: Path) -> None:
        if name in FROM_NPM:
            run("npm", "install", "--prefix", folder, "--no-audit", "--no-fund", "--silent", FROM_NPM[name])
        else:
            _virtualenv(folder, FROM_PYPI[name])

    return made_once(SCRATCH / "tools" / name, install, (FROM_PYPI | FROM_NPM)[name])


@cache
def lspdeck() -> Path:
    """The command, from a wheel of the work tree as it is now."""
    constraints = REPOSITORY / "constraints.txt"
    manifest = hashlib.sha256(constraints.read_bytes() + (REPOSITORY / "pyproject.toml").read_bytes())
    folder = made_once(
        SCRATCH / "tools" / "lspdeck",
        lambda folder: _virtualenv(folder, "--constraint", constraints, REPOSITORY),
        manifest.hexdigest(),
    )
    pip("--python", folder / "bin" / "python", "install", "--force-reinstall", "--no-deps", REPOSITORY)
    return folder / "bin" / "lspdeck"


def _virtualenv(folder: Path, *requirements: str | Path) -> None:
    # Without pip and setuptools, as pipx and uv make them: a .pth file of setuptools slows every start.
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    pip("--python", folder / "bin" / "python", "install", *requirements)
