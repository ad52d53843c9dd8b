"""One running server: its process, connection, documents, readiness and diagnostics."""
