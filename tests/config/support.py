"""Writing the user's settings, and reading what is then in force."""

from pathlib import Path

from lspdeck.config.settings import SettingsSource, user_file
from tests.support.files import write

CUSTOM = '[servers.mine]\ncommand = "mine-ls"\nfile_types = ["mine"]\n'


def configure(content):
    write("/", {user_file(): content})
    return Path(user_file())


def settings_of(root):
    return SettingsSource(str(root)).current()
