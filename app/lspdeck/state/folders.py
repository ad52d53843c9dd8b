"""Where lspdeck keeps the user's settings, installs and state. Nothing here lies in a workspace."""

import hashlib
import os

import platformdirs


def config_folder() -> str:
    return platformdirs.user_config_dir("lspdeck")


def data_folder() -> str:
    return platformdirs.user_data_dir("lspdeck")


def managed_prefix(server_id: str) -> str:
    """A managed install. Its programs are in `bin` below it."""
    return os.path.join(data_folder(), "servers", server_id)


def state_folder(workspace: str) -> str:
    """One workspace's journal, transcript, failures and callers. It may not exist yet."""
    digest = hashlib.sha256(os.fsencode(workspace)).hexdigest()[:16]
    return os.path.join(platformdirs.user_state_dir("lspdeck"), "workspaces", digest)
