from tests.install.conftest import machine  # noqa: F401
from tests.support.command import lspdeck  # noqa: F401
from tests.support.shop import shop  # noqa: F401
