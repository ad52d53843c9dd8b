"""All the servers of a workspace: one for each id and root, started on demand and kept up to date."""

import asyncio
import time
from collections.abc import Mapping

from lspdeck.config.settings import Settings
from lspdeck.engine.parts.bus import Bus
from lspdeck.engine.parts.disk import Disk
from lspdeck.engine.parts.slot import Slot
from lspdeck.model.errors import TRUST_CURE, Refused
from lspdeck.model.events import ServerChanged
from lspdeck.model.limits import SERVERS_AT_ONCE
from lspdeck.model.server import TOOLCHAIN_VARIABLES, Launch
from lspdeck.routing.binaries import binary_of
from lspdeck.routing.facts import Facts
from lspdeck.routing.launch import plan_launch
from lspdeck.routing.plan import Assignment
from lspdeck.workspace.feed import Batch


class Pool:
    def __init__(self, workspace: str, disk: Disk, bus: Bus) -> None:
        self.slots: dict[tuple[str, str], Slot] = {}
        self._workspace = workspace
        self._disk = disk
        self._bus = bus
        self._closed = False
        disk.listeners.append(self._note)

    @property
    def live(self) -> list[Slot]:
        return [slot for slot in self.slots.values() if slot.is_live]

    def facts(self, settings: Settings, environment: Mapping[str, str]) -> Facts:
        """What routing should know for one request. A failed server whose launch changed is forgiven."""
        running = {slot.launch.spec.id: slot.assignment.binary for slot in self.live}
        facts = Facts(self._workspace, settings, environment, running)
        for slot in self.slots.values():
            if slot.state in ("failed", "broken") and self._replan(slot, facts) != slot.launch:
                slot.forgive("its binary or settings changed")
        broken = {key for key, slot in self.slots.items() if slot.state == "broken"}
        return Facts(self._workspace, settings, environment, running, broken)

    def provide(self, facts: Facts, assignment: Assignment, notes: list[str]) -> Slot:
        """The slot, with an up-to-date server running or starting in it. The disk must have caught up."""
        spec, root, _ = assignment
        if facts.needs_trust(spec):
            raise Refused(
                f"{spec.id} runs the project's own code, and this workspace is not trusted; {TRUST_CURE}"
            )
        launch = plan_launch(facts, assignment)
        slot = self.slots.get((spec.id, root))
        if slot and slot.server and slot.is_live:
            kept = launch if _same_toolchain(slot, facts) else self._replan(slot, facts)
            if kept == slot.launch and not slot.server.is_outdated:
                if launch != kept:
                    notes.append(
                        f"{spec.id} was started in another environment, where the toolchain differs; "
                        f"`lspdeck restart {spec.id}` adopts this one"
                    )
                return slot
        elif slot and launch == slot.launch:
            slot.raise_if_resting()
        return self.start(facts, assignment, launch)

    def start(self, facts: Facts, assignment: Assignment, launch: Launch) -> Slot:
        if self._closed:
            raise Refused("the host is shutting down")
        key = assignment.spec.id, assignment.root
        if key not in self.slots:
            self.slots[key] = Slot(
                self._workspace,
                assignment,
                launch,
                self._disk.feed.covers,
                lambda row: self._bus.publish(ServerChanged(row)),
            )
        slot = self.slots[key]
        if not slot.is_live:
            self._make_room()
        for folder in launch.package_folders:
            self._disk.feed.watch_packages(folder)
        slot.start(assignment, launch, facts.environment)
        return slot

    def follow(self, settings: Settings) -> None:
        """Apply new settings, to the servers that they touch and no others."""
        for slot in self.live:
            facts = Facts(self._workspace, settings, slot.environment)
            assignment = _reassign(slot, facts)
            if assignment is None:
                slot.stop("stopped", "the settings no longer allow it")
            elif (launch := plan_launch(facts, assignment)) != slot.launch:
                self.start(facts, assignment, launch)

    def stop_idle(self, idle_secs: float) -> None:
        for slot in self.live:
            if _is_busy(slot):
                slot.used_at = time.monotonic()
            elif idle_secs and time.monotonic() - slot.used_at > idle_secs:
                slot.stop("idle", f"unused for {idle_secs:g} s")

    async def close(self) -> None:
        self._closed = True
        for slot in self.live:
            slot.stop("stopped", "the host is leaving")
        await asyncio.gather(*(slot.stopped() for slot in self.slots.values()))

    def _replan(self, slot: Slot, facts: Facts) -> Launch | None:
        """How the slot's server would be launched now, in the environment that it was started in."""
        if not _same_toolchain(slot, facts):
            facts = Facts(self._workspace, facts.settings, slot.environment)
        assignment = _reassign(slot, facts)
        return plan_launch(facts, assignment) if assignment else None

    def _make_room(self) -> None:
        if len(self.live) >= SERVERS_AT_ONCE:
            resting = [slot for slot in self.live if not _is_busy(slot)]
            if not resting:
                raise Refused(f"{SERVERS_AT_ONCE} servers are busy, which is the limit")
            min(resting, key=lambda slot: slot.used_at).stop("idle", "it made room for another server")

    def _note(self, batch: Batch) -> None:
        for slot in self.slots.values():
            slot.note(batch)


def _reassign(slot: Slot, facts: Facts) -> Assignment | None:
    spec = facts.settings.servers.get(slot.launch.spec.id)
    if spec is None or spec.disabled or not facts.settings.enabled or facts.needs_trust(spec):
        return None
    binary = binary_of(facts, spec, slot.launch.root)
    return Assignment(spec, slot.launch.root, binary) if binary else None


def _same_toolchain(slot: Slot, facts: Facts) -> bool:
    return all(slot.environment.get(name) == facts.environment.get(name) for name in TOOLCHAIN_VARIABLES)


def _is_busy(slot: Slot) -> bool:
    return slot.state == "starting" or (slot.server is not None and slot.server.access.in_use)
