"""What opens over a pane, and closes with Escape."""
