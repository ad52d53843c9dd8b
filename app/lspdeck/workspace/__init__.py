"""Text on disk, the feed of changes, earlier versions and all-or-nothing edits."""
