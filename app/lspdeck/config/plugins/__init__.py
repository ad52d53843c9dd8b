"""Servers that come from plugins, and the marketplaces that list those."""
