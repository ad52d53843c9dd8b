"""Eight callers ask through a real host while files change and servers and hosts are killed."""

import asyncio
import random
from collections import Counter
from contextlib import suppress

import psutil

from lspdeck.client.access import Access
from lspdeck.host.dismiss import shut_down
from lspdeck.host.proxy import Proxy
from lspdeck.model.request import Request
from tests.soak.world import PROJECTS, USERS, World
from tests.support.command import Runner
from tests.support.deck import configure
from tests.support.waiting import eventually, family, is_gone

CALLERS = 8


class Soak:
    def __init__(self, root, seed, servers):
        configure(only=servers)
        self.world = World(root)
        self.outcomes = Counter()
        self.events = Counter()
        self.wrong = []
        self.gauges = []
        self._runner = Runner(root)
        self._chance = random.Random(seed)
        self._gate = Access()
        self._seen = set()
        self._sound_at_last_report = {}

    async def run(self, operations, kills_per_operation):
        """The host is spared in the second half, so that any growth in it has time to show."""
        numbers = iter(range(operations))

        async def caller(name):
            async with Proxy(str(self.world.root)) as proxy:
                for number in numbers:
                    await self._disturb(proxy, kills_per_operation, may_kill_host=number < operations // 2)
                    await self._ask(proxy, name)
                    if number > operations // 2 and number % (operations // 20) == 0:
                        await self._gauge(proxy)

        try:
            await asyncio.gather(*(caller(f"caller-{number}") for number in range(CALLERS)))
        finally:
            self._note_processes()
            await asyncio.to_thread(shut_down, str(self.world.root), 60)
        await eventually(lambda: all(map(is_gone, self._seen)))

    async def _disturb(self, proxy, kills_per_operation, may_kill_host):
        chance = self._chance
        if chance.random() < 0.3:
            self.events["edits"] += 1
            self.world.edit(chance)
        if chance.random() < 0.01:
            async with self._gate.exclusive():
                self.events["branch switches"] += 1
                self.world.switch_branch()
        if chance.random() < kills_per_operation and (host := self._note_processes()):
            rows = (await proxy.call(Request("status"))).status
            pids = [row.pid for row in (rows.servers if rows else ()) if row.pid]
            kills_host = may_kill_host and chance.random() < 0.3
            if kills_host or pids:
                self.events["host kills" if kills_host else "server kills"] += 1
                if kills_host:
                    # A host that dies between its reply and its saving falls back to the report before.
                    self._sound_at_last_report = {}
                with suppress(psutil.NoSuchProcess):
                    (host if kills_host else psutil.Process(chance.choice(pids))).kill()

    async def _ask(self, proxy, caller):
        chance = self._chance
        (folder, language), number = chance.choice(list(PROJECTS.items())), chance.choice(USERS)
        user, library = f"{folder}/{language.user(number)}", f"{folder}/{language.library}"
        operation, arguments = chance.choices(
            [
                ("diagnostics", {"paths": [user]}),
                ("references", {"target": f"{library}::total"}),
                ("hover", {"target": f"{library}::total"}),
                ("changed", {}),
            ],
            (10, 5, 4, 1),
        )[0]
        async with self._gate.shared():
            window, host_kills = self.world.open_window(), self.events["host kills"]
            answer = await proxy.call(Request(operation, arguments, caller, timeout=60))
            self.world.close_window(window)
        self.outcomes[answer.outcome] += 1
        said = " ".join(answer.notes)
        if answer.outcome == "complete":
            is_right = _is_right(operation, answer, window, folder, number)
        elif "broken" in said:
            # Two kills in a row, with no answer between them.
            is_right = bool(await proxy.call(Request("restart", timeout=60)))
        else:
            was_gone = None in window.verdicts(folder, number) and "no such file" in said
            is_right = was_gone or any(
                cause in said
                for cause in ("SIGKILL", "chang", "no such file", "the host ended", "was stopped")
            )
        if operation == "changed" and host_kills == self.events["host kills"]:
            is_right &= not self._misses_a_breakage(caller, answer, window)
        if not is_right:
            self.wrong.append(
                (
                    operation,
                    arguments,
                    answer,
                    {
                        key: states
                        for key, states in window.states.items()
                        if key[0] == folder or operation == "changed"
                    },
                )
            )

    def _misses_a_breakage(self, caller, answer, window):
        """Whether a file that was sound at the caller's last report, and is broken now, goes unmentioned."""
        verdicts = window.verdicts_by_path()
        sound = {path for path in window.steady_paths() if True not in verdicts[path]}
        was_sound = self._sound_at_last_report.get(caller, set())
        if answer.outcome != "complete":
            self._sound_at_last_report[caller] = was_sound & sound
            return False
        self._sound_at_last_report[caller] = sound
        due = {path for path in was_sound if verdicts[path] == {True}}
        self.events["breakages due in a report"] += len(due)
        return not due <= _files_in_error(answer)

    async def _gauge(self, proxy):
        async with self._gate.exclusive():
            await proxy.call(Request("search", {"query": "total"}, timeout=60))
            host = self._note_processes()
            self.gauges.append((host.memory_info().rss // 2**20, host.num_fds(), len(host.children())))

    def _note_processes(self):
        host = self._runner.host()
        with suppress(psutil.NoSuchProcess):
            self._seen.update(family(host.pid) if host else ())
        return host


def _is_right(operation, answer, window, folder, number):
    language = PROJECTS[folder]
    errors = _files_in_error(answer)
    if operation == "diagnostics":
        return bool(errors) in window.verdicts(folder, number)
    if operation == "hover":
        is_wider = any(parameter in answer.text for parameter in ("c: ", "c int"))
        return "total" in answer.text and ("wider" if is_wider else "good") in window.of(folder, "library")
    if operation == "references":
        paths = {found.path for found in answer.locations}
        on_the_name = all(found.text[found.column - 1 :].startswith("total") for found in answer.locations)
        return on_the_name and all(
            (f"{folder}/{language.user(n)}" in paths) in window.uses(folder, n) for n in USERS
        )
    return errors <= {path for path, possible in window.verdicts_by_path().items() if True in possible}


def _files_in_error(answer):
    return {found.path for found in answer.diagnostics or () if found.severity == "error"}
