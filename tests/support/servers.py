"""The real language servers that `make servers` and `.ci/servers` install."""

import os
import shutil
from pathlib import Path

import pytest

TOOLS = Path(__file__).parents[2] / ".tools"
TEST_PATH = os.pathsep.join([str(TOOLS / "bin"), "/usr/bin", "/bin"])


def require(*programs):
    """Skip the test, with the reason, unless these programs are on the tests' PATH."""
    for program in programs:
        if shutil.which(program, path=TEST_PATH) is None:
            pytest.skip(f"{program} is not installed; .ci/servers installs it")
