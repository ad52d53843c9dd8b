"""Getting one commit of a git repository."""

import os
import re
import subprocess
from collections.abc import Mapping

from lspdeck.model.errors import Failed, Invalid

_FETCH_SECONDS = 300
_GIT_URL = re.compile(r"(https?|ssh|git|file)://.+|[\w.-]+@[\w.-]+:.+")
_GITHUB_REPOSITORY = re.compile(r"\w[\w-]*/[\w.-]+")


def fetch(source: str, revision: str | None, folder: str, environment: Mapping[str, str]) -> None:
    """Check out one commit of a git repository into a folder that does not exist yet."""
    url = f"https://github.com/{source}" if _GITHUB_REPOSITORY.fullmatch(source) else source
    if not (_GIT_URL.fullmatch(url) or os.path.isabs(url)) or "\0" in f"{url}{revision}":
        raise Invalid(f"{source} is neither a folder nor a git URL")
    # These would point git at the repository that lspdeck was called from, as in a git hook.
    local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    env = {name: value for name, value in environment.items() if name not in local}
    os.makedirs(folder)
    for step in (["init"], ["fetch", "--depth=1", "--", url, revision or "HEAD"], ["checkout", "FETCH_HEAD"]):
        try:
            command = ["git", step[0], "--quiet", *step[1:]]
            subprocess.run(
                command, cwd=folder, env=env, check=True, capture_output=True, timeout=_FETCH_SECONDS
            )
        except FileNotFoundError:
            raise Failed("git is not on PATH; install it, or give a folder") from None
        except subprocess.TimeoutExpired:
            raise Failed(f"git did not fetch {without_credentials(url)} within {_FETCH_SECONDS} s") from None
        except subprocess.CalledProcessError as error:
            words = error.stderr.decode(errors="replace").strip()
            raise Failed(without_credentials(f"git could not fetch {url}: {words}")) from None


def without_credentials(text: str) -> str:
    return re.sub(r"(https?://)[^/\s]*@", r"\1", text)
