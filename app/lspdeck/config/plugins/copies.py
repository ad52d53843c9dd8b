"""The folders in which lspdeck keeps its own copies of plugins and marketplaces."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from lspdeck.model.errors import Failed
from lspdeck.state.folders import data_folder


@contextmanager
def new_folder(kind: str) -> Iterator[str]:
    """An unused path in the data folder. If the block fails, whatever it put there is removed."""
    folder = os.path.join(data_folder(), kind, os.urandom(6).hex())
    try:
        yield folder
    except BaseException as error:
        discard(folder, kind)
        if isinstance(error, OSError):
            raise Failed(f"cannot write {folder}: {error}") from None
        raise


def discard(folder: str, kind: str) -> None:
    """Delete a folder that `new_folder` gave out. Any other is the user's, and stays."""
    if os.path.dirname(folder) == os.path.join(data_folder(), kind):
        shutil.rmtree(folder, ignore_errors=True)
