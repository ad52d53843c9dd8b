"""A small Python project, served by ty alone because it starts at once."""

import pytest

from tests.support.files import commit_all, write, write_settings

FILES = {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
    "src/cart.py": """\
class Cart:
    def add(self, price: int) -> None:
        print(price)


def total(prices: list[int]) -> int:
    return sum(prices)
""",
    "src/app.py": """\
from cart import Cart, total

Cart().add(total([1]) + total([2]))
""",
}
MANY_FILES = {f"many/m{number}.py": "x = 1\n" for number in range(100)}


def configure(*lines):
    write_settings("\n".join(['disabled = ["pyright-langserver", "ruff"]', *lines]))


@pytest.fixture
def shop(root):
    configure()
    commit_all(write(root, FILES))
    return root
