"""The long-lived parts of one workspace's engine."""
