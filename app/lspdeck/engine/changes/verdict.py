"""Weighing each file's diagnostics against what the caller knew of it before."""

import os
from dataclasses import replace

from lspdeck.client.checkers.strategies import CHECKERS
from lspdeck.engine.asking.checking import FileCheck
from lspdeck.engine.changes.history import Revision
from lspdeck.engine.changes.matching import compare, find_moves
from lspdeck.engine.job import Job
from lspdeck.engine.languages.imports import imports_of
from lspdeck.engine.parts.callers import Caller
from lspdeck.model.answer import Answer, Diagnostic
from lspdeck.workspace.text import WORD, Source

MOST_LISTED = 50


class Verdict:
    def __init__(self, job: Job, caller: Caller, edits: dict[str, Revision]) -> None:
        self.unknown: list[str] = []
        """Files with problems whose earlier state could not be had."""
        self._job = job
        self._caller = caller
        self._edits = edits
        self._moved_from = find_moves(edits.values())
        self._replays: dict[str, FileCheck] = {}
        self._is_past_known = all(edit.is_before_known for edit in edits.values())

    def replay_for(self, check: FileCheck) -> FileCheck | None:
        """The check that would give the file's earlier state, where that is missing and can be had."""
        path = self._moved_from.get(check.path, check.path)
        if self._is_new(path) or not self._is_past_known or not self._caller.older_texts:
            return None
        known = self._caller.known.get(path, {})
        servers = [
            server
            for server in check.servers
            if server.spec.id not in known and CHECKERS[server.spec.diagnostics_strategy].can_replay
        ]
        return FileCheck(path, servers) if servers else None

    def learn(self, replay: FileCheck) -> None:
        if replay.source:
            blind = self._unreliable_lines(replay.source)
            replay.found = {
                name: [one for one in found if one.line not in blind] for name, found in replay.found.items()
            }
            self._replays[replay.path] = replay

    def fill(self, answer: Answer, checks: list[FileCheck]) -> None:
        """Put the new problems and the counts into the answer, and take the present as known from now on."""
        everything = self._job.settings.after_edit == "all"
        listed: list[Diagnostic] = []
        fixed = older = 0
        for check in checks:
            new, gone = self._compare(check)
            present = [found for found in check.diagnostics if everything or not found.unused]
            fresh = [found for found in present if id(found) in new]
            listed += present if everything else fresh
            fixed += sum(everything or not found.unused for found in gone)
            older += len(present) - len(fresh)
            still_true = {} if check.path in self._edits else self._caller.known.get(check.path, {})
            self._caller.known[check.path] = still_true | check.found

        listed.sort(key=lambda found: (found.severity != "error", found.path not in self._edits))
        answer.diagnostics, answer.omitted = listed[:MOST_LISTED], max(len(listed) - MOST_LISTED, 0)
        answer.fixed, answer.older, answer.checked = fixed, older, len(checks)
        answer.lists_older = everything or None

    def forget(self, edit: Revision) -> None:
        """What was known of an unchecked file's old text does not fit its new one; a replay stands in."""
        known = self._caller.known.pop(edit.path, {})
        # Being clean fits any text.
        if edit.now and (clean := {server: found for server, found in known.items() if not found}):
            self._caller.known[edit.path] = clean

    def _compare(self, check: FileCheck) -> tuple[set[int], list[Diagnostic]]:
        """The identities of the new diagnostics, and the earlier ones that are gone."""
        assert check.source
        new, gone = set[int](), list[Diagnostic]()
        for name, found in check.found.items():
            earlier = self._earlier(check, name)
            if earlier is None and any(not one.unused for one in found) and check.path not in self.unknown:
                self.unknown.append(check.path)
            before, old_source = earlier or ([], check.source)
            if renamed := self._job.renamed:
                before = [_respelled(one, *renamed, found) for one in before]
            added, removed = compare(before, found, old_source.lines, check.source.lines)
            new.update(map(id, added))
            gone += removed
        return new, gone

    def _earlier(self, check: FileCheck, server: str) -> tuple[list[Diagnostic], Source] | None:
        assert check.source
        path = self._moved_from.get(check.path, check.path)
        edit, replay = self._edits.get(path), self._replays.get(path)
        if (known := self._caller.known.get(path, {}).get(server)) is not None:
            return known, (edit and edit.before) or check.source
        if replay and replay.source and server in replay.found:
            return replay.found[server], replay.source
        if self._is_new(path):
            return [], check.source
        if self._is_past_known and not self._caller.older_texts:
            return [replace(one) for one in check.found[server]], check.source
        return None

    def _is_new(self, path: str) -> bool:
        edit = self._edits.get(path)
        has_returned = edit is not None and edit.is_before_known and edit.before is None
        return has_returned or self._caller.older_texts.get(path, "") is None

    def _unreliable_lines(self, source: Source) -> set[int]:
        """Some servers resolve imports on the disk alone, so a replay faults those of a deleted file."""
        deleted = [
            path for path, digest in self._caller.older_texts.items() if digest and not os.path.exists(path)
        ]
        names = {name for path in deleted for name in self._job.parts.importers.names_of(path)}
        lines: set[int] = set()
        for modules, statement in imports_of(source) if names else ():
            if modules & names or source.path in deleted:
                first = source.text.count("\n", 0, source.text.find(statement)) + 1
                lines.update(range(first, first + statement.count("\n") + 1))
        return lines


def _respelled(old: Diagnostic, name: str, new_name: str, present: list[Diagnostic]) -> Diagnostic:
    message = WORD.sub(lambda word: new_name if word[0] == name else word[0], old.message)
    return replace(old, message=message) if any(found.message == message for found in present) else old
