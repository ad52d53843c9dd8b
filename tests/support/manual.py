"""The manual's pages, for the tests that hold it to the product."""

import re

from scripts.reference import DOCS


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def examples(name, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", page(name), re.MULTILINE | re.DOTALL)
    assert found
    return found
