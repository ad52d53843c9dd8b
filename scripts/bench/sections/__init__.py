"""One module a section. Each has `TITLE`, `measure(plan, sheet)` and `judge(sheet)`."""
