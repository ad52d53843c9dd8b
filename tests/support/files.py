"""Small projects on disk."""

import subprocess
from pathlib import Path

from lspdeck.config.settings import user_file


def write(root, files):
    """Write `{relative path: text or bytes}` below root, byte for byte, and return root."""
    for name, content in files.items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def git(root, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, *arguments]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, text=True).stdout


def commit_all(root):
    git(root, "init", "--quiet", "--initial-branch=main")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--allow-empty", "--message", "Test")


def write_settings(content):
    write("/", {user_file(): content})
    return Path(user_file())
