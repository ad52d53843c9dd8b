import tomllib

from lspdeck.client.causes import explain
from lspdeck.config.keys import SERVER_KEYS, check_table
from lspdeck.model.server import ServerSpec
from tests.support.manual import examples, page


def test_the_example_is_an_entry_whose_cause_works():
    (example,) = examples("adding-a-server.md", "toml")
    spec = ServerSpec("widget-ls", **check_table(tomllib.loads(example), SERVER_KEYS, "the example"))
    assert spec.language_id("src/WIDGETFILE") == "widget"
    assert explain(spec, "fatal: no SDK for arm", 1).cure == "run `widget sdk add arm`"


def test_every_key_is_explained():
    pages = page("adding-a-server.md") + page("settings.md")
    assert [key for key in SERVER_KEYS if f"`{key}`" not in pages] == []
