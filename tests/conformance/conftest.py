import pytest

from tests.support.deck import use_server
from tests.support.languages import LANGUAGES


@pytest.fixture(params=LANGUAGES)
def server(request):
    use_server(request.param)
    return request.param


@pytest.fixture
def language(server):
    return LANGUAGES[server]


@pytest.fixture
def root(root):
    """Every case runs below a name that URIs must escape and globs must not misread."""
    folder = root / "my #1 café [100%]"
    folder.mkdir()
    return folder
