"""The least that a Textual program with a table can be."""

from textual.app import App, ComposeResult
from textual.widgets import DataTable


class Table(App[None]):
    def compose(self) -> ComposeResult:
        table: DataTable[str] = DataTable()
        table.add_columns("server", "state")
        table.add_rows((f"server-{number}", "idle") for number in range(10))
        yield table


Table().run()
