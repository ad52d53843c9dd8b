from tests.support.command import lspdeck
from tests.support.shop import shop

__all__ = ["lspdeck", "shop"]
