"""The after-edit report: what was edited, how far that reaches, and which problems are new."""
