"""The catalog, settings, foreign formats, plugins and trust."""
