"""The host's side of an exchange: reading a request with suspicion, and writing answers and events."""

import asyncio
import json
import logging
import time
from contextlib import suppress
from typing import Any

from lspdeck.engine.local import LocalEngine
from lspdeck.host import wire
from lspdeck.host.replies import error_fields, reply_fields
from lspdeck.model.errors import DeckError, Invalid
from lspdeck.model.events import Event, Progress, StatusStale
from lspdeck.model.plain import to_plain
from lspdeck.model.request import Request
from lspdeck.present.answers import render
from lspdeck.present.ink import coloured, plain

_FIELDS: dict[str, Any] = {
    "operation": str,
    "arguments": dict,
    "caller": str,
    "via": str,
    "timeout": int | float,
    "cwd": str | None,
    "environment": dict | None,
    "read_only": bool,
    "edit_id": str | None,
}
_SHORTEST_TIMEOUT = 0.1


def read_message(line: bytes) -> dict[str, Any]:
    try:
        message = json.loads(line)
    except (ValueError, RecursionError):
        message = None
    if not isinstance(message, dict):
        raise Invalid("a message to the host must be one JSON object on one line")
    return message


def read_request(message: dict[str, Any]) -> Request:
    """The request, with the time that it has spent waiting for this host taken off its timeout."""
    fields, sent = message.get("request"), message.get("sent")
    if not (isinstance(fields, dict) and "operation" in fields and isinstance(message.get("wants"), list)):
        raise Invalid("the message holds no request")
    for name, value in fields.items():
        if not isinstance(value, _FIELDS.get(name, ())):
            raise Invalid(f"a request cannot have this value for {name!r}")
    request = Request(**fields)
    if not all(isinstance(value, str) for value in (request.environment or {}).values()):
        raise Invalid("a request's environment must hold only text")
    if not 0 < request.timeout <= wire.LONGEST_TIMEOUT_SECS:
        raise Invalid("a timeout must be above 0 seconds and up to a day")
    if isinstance(sent, float) and (waited := time.monotonic() - sent) > _SHORTEST_TIMEOUT:
        request.timeout = max(round(request.timeout - waited, 1), _SHORTEST_TIMEOUT)
    return request


async def answer_request(
    engine: LocalEngine, request: Request, wants: list[Any], writer: asyncio.StreamWriter
) -> None:
    def report(progress: Progress) -> None:
        # A caller that is behind with its reading can do without.
        if not writer.is_closing() and not writer.transport.get_write_buffer_size():
            writer.write(wire.encode({"progress": to_plain(progress)}))

    try:
        answer, text = await engine.respond(request, report if "progress" in wants else None)
        if "colour" in wants or "everything" in wants:
            text = render(
                request.operation, answer, coloured if "colour" in wants else plain, "everything" in wants
            )
        reply = reply_fields(request.operation, answer, text, "answer" in wants)
    except Exception as error:
        logging.getLogger(__name__).exception("%s failed", request.operation)
        send_error(DeckError(f"a fault in lspdeck itself: {error!r}"), writer)
    else:
        writer.write(wire.encode(reply))


def send_error(error: DeckError, writer: asyncio.StreamWriter) -> None:
    writer.write(wire.encode(error_fields(error)))


async def send_events(engine: LocalEngine, writer: asyncio.StreamWriter) -> None:
    def send(event: Event) -> None:
        writer.write(wire.encode({"event": type(event).__name__, "fields": to_plain(event)}))

    # The watcher cannot know what it missed before this moment.
    send(StatusStale())
    with suppress(ConnectionError):
        async for event in engine.events():
            send(event)
            await writer.drain()
