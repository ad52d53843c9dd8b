"""A server's recent messages and latencies. Recording keeps bytes; all formatting waits for a reader."""

import statistics
import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from lspdeck.client.uris import to_path
from lspdeck.model.inspection import Exchange, Latency, Traffic
from lspdeck.model.limits import MEGABYTE, TRAFFIC_ENTRIES

_BODY_BYTES = 32 * 1024
_TOTAL_BYTES = 2 * MEGABYTE
_LATENCY_SAMPLES = 200


@dataclass(slots=True)
class Entry:
    exchange: Exchange
    revision: int
    message: bytes
    reply: bytes = b""
    kept: bool = True


class Recorder:
    def __init__(self) -> None:
        self._entries: deque[Entry] = deque()
        self._bytes = 0
        self._revision = 0
        self._durations: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=_LATENCY_SAMPLES))
        self._counts: dict[str, int] = defaultdict(int)

    def record(self, direction: Literal["sent", "received"], message: dict[str, Any], body: bytes) -> Entry:
        self._revision += 1
        state: Literal["waiting", "notification"] = "waiting" if "id" in message else "notification"
        exchange = Exchange(self._revision, time.time(), direction, str(message["method"]), state)
        exchange.subject = _subject(message.get("params"))
        entry = Entry(exchange, self._revision, body[:_BODY_BYTES])
        self._entries.append(entry)
        self._grow(len(entry.message))
        return entry

    def settle(
        self,
        entry: Entry,
        state: Literal["answered", "failed", "cancelled"],
        reply: bytes = b"",
        error: str | None = None,
    ) -> None:
        exchange = entry.exchange
        self._revision += 1
        entry.revision = self._revision
        exchange.state = state
        exchange.subject = error[:300] if error else exchange.subject
        exchange.duration_ms = (time.time() - exchange.at) * 1000
        if state == "answered" and exchange.direction == "sent":
            self._durations[exchange.method].append(exchange.duration_ms)
            self._counts[exchange.method] += 1
        if entry.kept:
            entry.reply = reply[:_BODY_BYTES]
            self._grow(len(entry.reply))

    def read(self, redact: Callable[[str], str], after: int, only: int | None, bodies: bool) -> Traffic:
        exchanges = []
        for entry in self._entries:
            if entry.exchange.number == only or (only is None and entry.revision > after):
                exchange = replace(entry.exchange)
                exchange.subject = exchange.subject and redact(exchange.subject)
                if bodies or only is not None:
                    exchange.message = redact(entry.message.decode(errors="replace"))
                    exchange.reply = redact(entry.reply.decode(errors="replace")) or None
                exchanges.append(exchange)
        return Traffic(self._revision, exchanges)

    def latencies(self) -> list[Latency]:
        ordered = {method: sorted(durations) for method, durations in self._durations.items()}
        return [
            Latency(method, self._counts[method], statistics.median(times), times[len(times) * 95 // 100])
            for method, times in sorted(ordered.items())
        ]

    def _grow(self, size: int) -> None:
        self._bytes += size
        while len(self._entries) > TRAFFIC_ENTRIES or self._bytes > _TOTAL_BYTES:
            oldest = self._entries.popleft()
            oldest.kept = False
            self._bytes -= len(oldest.message) + len(oldest.reply)


def _subject(params: object) -> str | None:
    match params:
        case {"textDocument": {"uri": str(uri)}} | {"uri": str(uri)}:
            return to_path(uri)
        case {"message": str(text)} | {"value": {"title": str(text)} | {"message": str(text)}}:
            return text[:300]
    return None
