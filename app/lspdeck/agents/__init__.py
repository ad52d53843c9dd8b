"""MCP, hooks and set-up for coding agents."""
