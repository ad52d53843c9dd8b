import re

import pytest

from lspdeck.config.catalog import load_catalog
from lspdeck.config.keys import SETTINGS_KEYS
from lspdeck.config.plugins.installed import install_folder
from tests.config.support import settings_of
from tests.support.files import write, write_settings
from tests.support.manual import examples, page


@pytest.mark.parametrize(
    "example", examples("settings.md", "toml"), ids=lambda example: example.split("\n")[0]
)
def test_the_examples_of_settings_take_effect(root, example):
    write_settings(example)
    touched = {spec.id for spec in settings_of(root).servers.values() if spec.sources}
    assert touched >= set(re.findall(r"\[servers\.(.*)\]", example))


def test_every_general_key_is_documented():
    text = page("settings.md")
    assert [key for key in SETTINGS_KEYS if f"| `{key}` |" not in text] == ["servers"]


def test_the_example_plugin_installs(root):
    write(root, {".lsp.json": examples("plugins.md", "json")[0]})
    assert list(install_folder(str(root)).servers) == ["fortran"]


def test_the_security_page_lists_the_servers_that_need_trust():
    section = page("security.md").split("## Servers that need trust")[1].split("\n\n")[2]
    needing = [spec.id for spec in load_catalog().values() if spec.runs_project_code]
    assert sorted(re.findall(r"`(.*?)`", section)) == needing
