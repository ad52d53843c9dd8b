"""JSON-RPC with a child process, blocking and with nothing between the pipe and the stopwatch."""

import json
import os
import select
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import count
from typing import Any

PATIENCE_SECS = 90


class NoAnswer(Exception):
    """A contender failed, hung or died."""


def read_some(descriptor: int, deadline: float) -> bytes:
    if not select.select([descriptor], [], [], max(0, deadline - time.monotonic()))[0]:
        raise NoAnswer("no answer in time")
    return os.read(descriptor, 1 << 16)


def read_all(descriptor: int) -> bytes:
    deadline = time.monotonic() + PATIENCE_SECS
    return b"".join(iter(lambda: read_some(descriptor, deadline), b""))


class Channel(ABC):
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout
        self._buffer = bytearray()
        self._ids = count(1)

    def notify(self, method: str, params: Any) -> None:
        self._send({"method": method, "params": params})

    def request(self, method: str, params: Any) -> Any:
        return self.request_all([(method, params)])[0]

    def request_all(self, requests: Sequence[tuple[str, Any]]) -> list[Any]:
        """All are sent before any reply is read."""
        ids = [next(self._ids) for _ in requests]
        for number, (method, params) in zip(ids, requests, strict=True):
            self._send({"id": number, "method": method, "params": params})
        results: dict[int, Any] = {}
        while len(results) < len(ids):
            message = self.receive()
            if "method" not in message and message["id"] in ids:
                if "error" in message:
                    raise NoAnswer(str(message["error"]))
                results[message["id"]] = message.get("result")
        return [results[number] for number in ids]

    def receive(self) -> Any:
        """The next message. A request of the other side's has had an empty reply by then."""
        deadline = time.monotonic() + PATIENCE_SECS
        while (body := self._take()) is None:
            if not (data := read_some(self._output.fileno(), deadline)):
                raise NoAnswer("it closed its output")
            self._buffer += data
        message = json.loads(body)
        if "method" in message and "id" in message:
            asked = message["params"]["items"] if message["method"] == "workspace/configuration" else None
            self._send({"id": message["id"], "result": asked and [{} for _ in asked]})
        return message

    def _send(self, message: dict[str, Any]) -> None:
        self._input.write(self._framed(json.dumps({"jsonrpc": "2.0", **message}).encode()))
        self._input.flush()

    @abstractmethod
    def _framed(self, body: bytes) -> bytes: ...

    @abstractmethod
    def _take(self) -> bytearray | None:
        """Remove one whole message from the buffer."""


class LspChannel(Channel):
    def _framed(self, body: bytes) -> bytes:
        return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)

    def _take(self) -> bytearray | None:
        start = self._buffer.find(b"\r\n\r\n") + 4
        if start < 4 or len(self._buffer) < (end := start + int(self._buffer[:start].split()[1])):
            return None
        body = self._buffer[start:end]
        del self._buffer[:end]
        return body


class LineChannel(Channel):
    def _framed(self, body: bytes) -> bytes:
        return body + b"\n"

    def _take(self) -> bytearray | None:
        body, found, rest = self._buffer.partition(b"\n")
        if not found:
            return None
        self._buffer = rest
        return body


class McpChannel(LineChannel):
    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        super().__init__(process)
        client = {"name": "bench", "version": "1"}
        self.request(
            "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        )
        self.notify("notifications/initialized", {})

    def call(self, tool: str, /, **arguments: Any) -> str:
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        text = "\n".join(part["text"] for part in result["content"])
        if result.get("isError"):
            raise NoAnswer(text)
        return text
