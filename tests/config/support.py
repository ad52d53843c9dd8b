"""Reading the settings that are in force."""

from lspdeck.config.settings import SettingsSource

CUSTOM = '[servers.mine]\ncommand = "mine-ls"\nfile_types = ["mine"]\n'


def settings_of(root):
    return SettingsSource(str(root)).current()
