"""Which server takes a file, from which root, with which command, and why."""
