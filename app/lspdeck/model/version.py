"""The release, which a host and its callers must share."""

VERSION = "0.2.0"
