"""A language server that finds a problem on every line, and logs a thousand lines a second."""

import json
import os
import sys
import threading
import time
from itertools import count
from pathlib import Path
from typing import Any

_LINES_A_SECOND = 1000
_writing = threading.Lock()


def send(message: dict[str, Any]) -> None:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    with _writing:
        sys.stdout.buffer.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        sys.stdout.buffer.flush()


def flood() -> None:
    """Servers log in two ways, so half of the lines go each way."""
    began = time.monotonic()
    for number in count():
        time.sleep(max(0, began + number / _LINES_A_SECOND - time.monotonic()))
        line = f"indexed item {number} of the workspace, with nothing in it to report"
        if number % 2:
            print(line, file=sys.stderr, flush=True)
        else:
            send({"method": "window/logMessage", "params": {"type": 3, "message": line}})


def problems(uri: str) -> list[dict[str, Any]]:
    """The file's lines are their own messages."""
    lines = Path(uri.removeprefix("file://")).read_text().splitlines()
    return [
        {
            "range": {"start": {"line": number, "character": 0}, "end": {"line": number, "character": 1}},
            "severity": 1,
            "message": f"problem {line}",
        }
        for number, line in enumerate(lines)
    ]


def answer(method: str, params: Any) -> Any:
    if method == "initialize":
        threading.Thread(target=flood, daemon=True).start()
        pull = {"interFileDependencies": False, "workspaceDiagnostics": False}
        return {"capabilities": {"textDocumentSync": 1, "diagnosticProvider": pull}}
    if method == "textDocument/diagnostic":
        return {"kind": "full", "items": problems(params["textDocument"]["uri"])}
    return None


while header := sys.stdin.buffer.readline():
    while sys.stdin.buffer.readline().strip():
        pass
    message = json.loads(sys.stdin.buffer.read(int(header.split()[1])))
    if "id" in message:
        send({"id": message["id"], "result": answer(message["method"], message.get("params"))})
os._exit(0)
