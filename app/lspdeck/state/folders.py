"""Where lspdeck keeps the user's settings, installs and state. Nothing here lies in a workspace.

A warm call imports this module for `workspace_key`, so platformdirs loads only when it is needed.
"""

import os

# This is `hashlib.blake2b`, without the time that hashlib takes to load OpenSSL.
from _blake2 import blake2b


def workspace_key(workspace: str) -> str:
    """A short name for a workspace, however long or odd its path."""
    return blake2b(os.fsencode(workspace), digest_size=12).hexdigest()


def config_folder() -> str:
    from platformdirs import user_config_dir

    return user_config_dir("lspdeck")


def data_folder() -> str:
    from platformdirs import user_data_dir

    return user_data_dir("lspdeck")


def cache_folder() -> str:
    from platformdirs import user_cache_dir

    return user_cache_dir("lspdeck")


def managed_prefix(server_id: str) -> str:
    """A managed install. Its programs are in `bin` below it."""
    # The same layout on macOS, because conda's launchers break on the space in "Application Support".
    from platformdirs.unix import Unix

    return os.path.join(Unix("lspdeck").user_data_dir, "servers", server_id)


def state_folder(workspace: str) -> str:
    """One workspace's journal, transcript, failures and callers. It may not exist yet."""
    from platformdirs import user_state_dir

    return os.path.join(user_state_dir("lspdeck"), "workspaces", workspace_key(workspace))
