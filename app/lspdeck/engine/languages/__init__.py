"""The little that lspdeck itself knows of languages and their projects."""
