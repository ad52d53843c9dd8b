from tests.support.command import lspdeck

__all__ = ["lspdeck"]
