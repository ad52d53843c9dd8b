"""Putting a question to every server that should hear it, and knowing what is missing."""
