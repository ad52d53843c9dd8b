"""The workspace's socket, its callers, and starting or finding a host."""
