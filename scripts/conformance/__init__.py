"""Installs every recipe, takes each server through its operations, and writes docs/support.md."""
