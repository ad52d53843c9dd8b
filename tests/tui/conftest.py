from tests.install.conftest import machine  # noqa: F401
