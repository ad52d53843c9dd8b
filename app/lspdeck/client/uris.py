"""File URIs."""

import os
from functools import lru_cache
from urllib.parse import quote, unquote_to_bytes


@lru_cache(maxsize=4096)
def to_uri(path: str) -> str:
    return "file://" + quote(os.fsencode(path))


@lru_cache(maxsize=4096)
def to_path(uri: str) -> str:
    """Any other scheme, such as a Java server's `jdt:`, stays as it is."""
    if not uri.startswith("file:"):
        return uri
    # Not urlparse: some servers leave `#` and `?` in file names unescaped.
    path = uri.removeprefix("file:").removeprefix("//localhost").removeprefix("//")
    return os.fsdecode(unquote_to_bytes(path))
