"""Getting a file's current diagnostics, by the fastest reliable way that each server has."""
