import re
import tomllib
from pathlib import Path

from lspdeck.client.causes import explain
from lspdeck.config.keys import SERVER_KEYS, check_table
from lspdeck.model.server import ServerSpec

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "adding-a-server.md").read_text(encoding="utf-8")


def test_the_example_is_an_entry_whose_cause_works():
    (example,) = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)
    spec = ServerSpec("widget-ls", **check_table(tomllib.loads(example), SERVER_KEYS, "the example"))
    assert spec.language_id("src/WIDGETFILE") == "widget"
    assert explain(spec, "fatal: no SDK for arm", 1).cure == "run `widget sdk add arm`"


def test_every_key_is_explained():
    pages = PAGE + (DOCS / "settings.md").read_text(encoding="utf-8")
    assert [key for key in SERVER_KEYS if f"`{key}`" not in pages] == []
