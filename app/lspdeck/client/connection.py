"""JSON-RPC with one server, on pygls.

Payloads stay plain JSON. lsprotocol's converter drops a whole reply over one value outside the
specification, and it costs more per location than everything else that we do with one.
"""

import asyncio
import itertools
import json
import logging
import time
from collections.abc import Callable, Mapping
from typing import Any, cast

import attrs
import cattrs
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcMethodNotFound
from pygls.protocol import JsonRPCProtocol

from lspdeck.client.framing import BrokenStream, frame, read_frames
from lspdeck.client.output import Output
from lspdeck.client.traffic import Entry, Recorder
from lspdeck.model.errors import Failed, Refused, Unsupported
from lspdeck.model.limits import SERVER_MESSAGE_BYTES

Handler = Callable[[Any], Any]

_WORTH_RETRYING = {
    types.LSPErrorCodes.ContentModified,
    types.LSPErrorCodes.ServerCancelled,
    types.LSPErrorCodes.RequestCancelled,
}
_LONGEST_PAUSE_SECS = 0.25

# Otherwise pygls's warnings reach stderr, which may be the dashboard's screen.
logging.getLogger("pygls").addHandler(logging.NullHandler())
logging.getLogger("pygls").propagate = False


class _Endpoint(JsonRPCProtocol):
    """pygls's bookkeeping for the requests of one direction.

    A connection has two, because pygls files both sides' request ids in one table, where they collide.
    """

    def __init__(
        self, handlers: Mapping[str, Handler], send: Callable[[dict[str, Any], bytes], None]
    ) -> None:
        super().__init__(cast(Any, self), cattrs.Converter())
        self._handlers = handlers
        self._send = send

    def receive_request(self, message: dict[str, Any]) -> None:
        self._handle_request(message["id"], str(message["method"]), message.get("params"))

    def receive_reply(self, message: dict[str, Any], error: types.ResponseError | None) -> None:
        self._handle_response(message["id"], message.get("result"), error)

    def fail_all(self, error: Exception) -> None:
        for future in list(self._request_futures.values()):
            if not future.done():
                future.set_exception(error)

    def _get_handler(self, feature_name: str) -> Handler:
        if feature_name not in self._handlers:
            raise JsonRpcMethodNotFound.of(feature_name)

        def handle(params: Any) -> Any:
            try:
                return self._handlers[feature_name](params)
            except Refused as refusal:
                raise JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed) from None

        return handle

    def _send_data(self, data: Any) -> None:
        # Strict servers reject `"params": null`, while a reply needs its `"result": null`.
        message = attrs.asdict(
            data, recurse=False, filter=lambda key, value: value is not None or key.name == "result"
        )
        self._send(message, json.dumps(message, default=attrs.asdict).encode())

    def _report_server_error(self, error: Exception, source: object) -> None:
        """pygls has already told the server, and the reply is in the traffic."""


class Connection:
    def __init__(
        self,
        name: str,
        writer: asyncio.StreamWriter,
        handlers: Mapping[str, Handler],
        traffic: Recorder,
        output: Output,
    ) -> None:
        self._name = name
        self._writer = writer
        self._handlers = handlers
        self._traffic = traffic
        self._output = output
        self._ours = _Endpoint({}, self._write)
        self._theirs = _Endpoint(handlers, self._write)
        self._ids = itertools.count(1)
        self._waiting: dict[int, Entry] = {}
        self._answering: Entry | None = None
        self._closed: Failed | None = None
        self.last_message_at = time.monotonic()
        self.owes_reply_since: float | None = None
        """When the oldest request was sent that no reply of any kind has followed."""

    async def request(self, method: str, params: Any = None) -> Any:
        """The result, asking again for as long as the server says that the content changed under it."""
        pause = 0.002
        while True:
            try:
                return await self._ask(method, params)
            except JsonRpcMethodNotFound:
                raise Unsupported(f"{self._name} does not support {method}") from None
            except JsonRpcException as error:
                if error.code not in _WORTH_RETRYING:
                    reason = self._output.redact(error.message).strip().split("\n    at ")[0][:600]
                    raise Failed(f"{self._name} answered {method} with an error: {reason}") from None
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECS)

    def notify(self, method: str, params: Any = None) -> None:
        self._ours.notify(method, params)

    async def listen(self, reader: asyncio.StreamReader) -> None:
        """Dispatch messages until the stream ends. Raises BrokenStream."""
        async for body in read_frames(reader, self._output.add_stray):
            self.last_message_at = time.monotonic()
            try:
                message = json.loads(body.decode(errors="replace"))
            except (ValueError, RecursionError):
                # It may have been a reply or a diagnostic, so nothing after it can be trusted.
                self._output.add_stray(body[:200])
                raise BrokenStream("sent a message that is not valid JSON") from None
            self._dispatch(message, body)

    def close(self, reason: Failed) -> None:
        """Fail every request, now and from now on."""
        self._closed = reason
        for entry in self._waiting.values():
            self._traffic.settle(entry, "failed", error=str(reason))
        self._waiting.clear()
        self._ours.fail_all(reason)
        self._writer.close()

    @property
    def is_clogged(self) -> bool:
        return self._writer.transport.get_write_buffer_size() > SERVER_MESSAGE_BYTES

    async def _ask(self, method: str, params: Any) -> Any:
        if self._closed:
            raise self._closed
        number = next(self._ids)
        self.owes_reply_since = self.owes_reply_since or time.monotonic()
        try:
            return await asyncio.wrap_future(self._ours.send_request(method, params, msg_id=number))
        except asyncio.CancelledError:
            if entry := self._waiting.pop(number, None):
                self._traffic.settle(entry, "cancelled")
                self.notify(types.CANCEL_REQUEST, {"id": number})
            raise

    def _write(self, message: dict[str, Any], body: bytes) -> None:
        if "method" in message:
            entry = self._traffic.record("sent", message, body)
            if "id" in message:
                self._waiting[message["id"]] = entry
        elif self._answering:
            self._traffic.settle(self._answering, "failed" if "error" in message else "answered", body)
        if not self._writer.is_closing() and not self.is_clogged:
            self._writer.write(frame(body))

    def _dispatch(self, message: Any, body: bytes) -> None:
        match message:
            case {"method": str(), "id": int() | str()}:
                self._answering = self._traffic.record("received", message, body)
                self._theirs.receive_request(message)
            case {"method": str(method)}:
                self._traffic.record("received", message, body)
                self._notice(method, message.get("params"))
            case {"id": int(number)}:
                self.owes_reply_since = time.monotonic() if self._waiting.keys() - {number} else None
                if entry := self._waiting.pop(number, None):
                    error = _error_of(message)
                    self._traffic.settle(
                        entry, "failed" if error else "answered", body, error.message if error else None
                    )
                    self._ours.receive_reply(message, error)
            case _:
                self._output.add_stray(body[:200])

    def _notice(self, method: str, params: Any) -> None:
        # Not through pygls, which spends a UUID and a future on each notification of a flood.
        if handler := self._handlers.get(method):
            try:
                handler(params)
            except (LookupError, TypeError, ValueError, AttributeError):
                self._output.add_log_message(f"lspdeck could not read a {method} notification")


def _error_of(reply: dict[str, Any]) -> types.ResponseError | None:
    match reply.get("error"):
        case None:
            return None
        case {"code": int(code), "message": str(message)} if abs(code) < 2**31:
            return types.ResponseError(code, message)
        case other:
            return types.ResponseError(types.ErrorCodes.UnknownErrorCode, json.dumps(other))
