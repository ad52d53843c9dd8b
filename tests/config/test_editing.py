import os
from pathlib import Path

import pytest

from lspdeck.config.editing import set_enabled, set_server_disabled
from lspdeck.config.settings import user_file
from lspdeck.model.errors import Invalid
from tests.config.support import settings_of
from tests.support.files import write_settings

COMMENTED = """\
# My settings
disabled = [
    "pyright",  # too slow
    "eslint",  # too loud
]

[servers.rust]  # work
disabled = true  # for now
"""


def test_writes_keep_comments_line_ends_and_the_byte_order_mark(root):
    file = write_settings("\ufeff" + COMMENTED.replace("\n", "\r\n"))
    set_server_disabled("gopls", True)
    set_server_disabled("pyright-langserver", False)
    set_server_disabled("rust-analyzer", False)
    set_enabled(False)
    settings, text = settings_of(root), file.read_bytes().decode()
    assert [spec.id for spec in settings.servers.values() if spec.disabled] == ["eslint", "gopls"]
    assert not settings.enabled
    assert text.startswith("\ufeff# My settings\r\n")
    assert text.count("\n") == text.count("\r\n")
    assert all(comment in text for comment in ("# too loud", "# work", "# for now"))


def test_the_first_write_makes_the_file():
    set_server_disabled("ruff", True)
    set_server_disabled("ruff", True)
    assert Path(user_file()).read_text() == 'disabled = ["ruff"]\n'


def test_a_linked_file_stays_linked_and_keeps_its_permissions(home):
    kept = write_settings("# dotfiles\n").rename(home / "kept.toml")
    kept.chmod(0o640)
    os.symlink(kept, user_file())
    set_enabled(False)
    assert os.path.islink(user_file())
    assert (kept.read_text(), kept.stat().st_mode & 0o777) == ("# dotfiles\nenabled = false\n", 0o640)


def test_a_file_with_a_mistake_is_left_alone():
    file = write_settings("enabld = true")
    with pytest.raises(Invalid, match="did you mean enabled"):
        set_enabled(False)
    assert file.read_text() == "enabld = true"
