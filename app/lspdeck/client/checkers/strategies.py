"""The strategies, by the names that the catalog gives them."""

import asyncio

from lspdeck.client.checkers.base import Checker, Items
from lspdeck.client.checkers.cargo import CargoCheck
from lspdeck.client.checkers.push import PushChecker, Reopen, Silence
from lspdeck.client.documents import Habits
from lspdeck.client.tsserver import ask_tsserver, to_diagnostic
from lspdeck.client.uris import to_uri
from lspdeck.model.errors import Failed


class _Tsserver(Checker):
    """`tsserver`: typescript-language-server pushes late and in waves, so ask the compiler behind it."""

    async def check(self, path: str) -> Items:
        commands = ("syntacticDiagnosticsSync", "semanticDiagnosticsSync")
        asked = (ask_tsserver(self._server, command, {"file": to_uri(path)}) for command in commands)
        syntactic, semantic = await asyncio.gather(*asked)
        if syntactic is None or semantic is None:
            raise Failed(f"{self._server.id} got no diagnostics from tsserver")
        return [to_diagnostic(item) for item in (*syntactic, *semantic)]


class _Auto(PushChecker):
    """`auto`: pull where the server offers it, else push."""

    async def check(self, path: str) -> Items:
        if not self._server.capabilities.offers("pull diagnostics"):
            try:
                return await super().check(path)
            except Silence:
                if not self._server.capabilities.offers("pull diagnostics"):
                    raise
        return await Checker.check(self, path)


class _Pull(PushChecker):
    """`pull`: always, apart from the file types that the server can only push."""

    habits = Habits(spreads_only_changes=True)

    async def check(self, path: str) -> Items:
        spec = self._server.spec
        if spec.keeps_old_findings:
            self._documents.send_again(path)
            # Each text resets the server's types, so those of a batch all go before its first question.
            await asyncio.sleep(0)
        return await (PushChecker if spec.file_type(path) in spec.push_only_types else Checker).check(
            self, path
        )


CHECKERS: dict[str, type[Checker]] = {
    "auto": _Auto,
    "pull": _Pull,
    "push": PushChecker,
    "reopen": Reopen,
    "tsserver": _Tsserver,
    "cargo-check": CargoCheck,
}
