import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from lspdeck.config import trust
from lspdeck.config.settings import SettingsSource
from lspdeck.model.errors import Invalid
from tests.config.support import CUSTOM, settings_of
from tests.support.files import commit_all, git, write, write_settings


def test_trust_covers_the_folders_below_and_no_others(root):
    trust.grant(root)
    assert trust.is_trusted(f"{root}/a/b")
    assert not trust.is_trusted(f"{root}-copy")
    assert not trust.is_trusted(str(root.parent))


def test_the_settings_file_is_trusted_by_its_content(root):
    source = SettingsSource(str(write(root, {".lspdeck.toml": CUSTOM})))
    assert "mine" not in source.current().servers
    assert "the workspace is not trusted" in source.current().notes[0]

    trust.grant(root)
    assert (source.current().server("mine").command, source.current().notes) == ("mine-ls", ())

    write(root, {".lspdeck.toml": CUSTOM.replace("mine-ls", "else-ls")})
    assert "mine" not in source.current().servers
    assert "has changed" in source.current().notes[0]
    assert source.current().trusted
    assert not trust.is_trusted(str(root))


def test_an_untrusted_settings_file_cannot_break_anything(root):
    os.mkfifo(root / ".lspdeck.toml")
    assert settings_of(root).error is None


def test_revoking_takes_effect_even_while_the_settings_have_a_mistake(root):
    trust.grant(write(root, {".lspdeck.toml": CUSTOM}))
    source = SettingsSource(str(root))
    assert source.current().trusted
    write_settings("nonsense")
    assert "mine" in source.current().servers
    trust.revoke(root)
    assert not source.current().trusted
    assert "mine" not in source.current().servers


def test_revoking_names_the_folder_that_the_trust_comes_from(root):
    trust.grant(root.parent)
    with pytest.raises(Invalid, match=f"trusted through {root.parent};"):
        trust.revoke(root)


def test_trust_covers_a_worktree_but_not_a_folder_that_poses_as_one(root):
    commit_all(write(root, {".lspdeck.toml": CUSTOM}))
    tree, copied, linked = (root.parent / name for name in ("tree", "copied", "linked"))
    git(root, "worktree", "add", "--quiet", str(tree))
    write(copied, {".git": (tree / ".git").read_text()})
    linked.mkdir()
    (linked / ".git").symlink_to(tree / ".git")
    trust.grant(root)
    assert "mine" in settings_of(tree).servers
    assert not trust.is_trusted(str(copied))
    assert not trust.is_trusted(str(linked))


def test_a_symlink_in_a_trusted_folder_lends_its_target_no_trust(root, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (root / "link").symlink_to(tmp_path / "elsewhere")
    trust.grant(root)
    assert not trust.is_trusted(os.path.realpath(root / "link"))


def test_grants_made_at_once_are_all_kept(root):
    folders = [f"{root}/{number:02}" for number in range(20)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(trust.grant, folders))
    assert trust.trusted_folders() == folders
