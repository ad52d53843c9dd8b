"""A language server that commits one fault on demand: `python scripted_server.py FAULT`.

Otherwise it is healthy: a hover is `fine`, and each line that holds `bad` is an error.
"""

import json
import os
import signal
import socket
import subprocess
import sys
import threading
import time

FAULT = sys.argv[1]
SLEEPER = [sys.executable, "-c", "import time; time.sleep(600)"]
ASKS = {
    "workspace/configuration": {"items": [{"section": "a.b"}, {"section": "absent"}, {}]},
    "client/registerCapability": {"registrations": [{"id": "1", "method": "textDocument/references"}]},
    "window/workDoneProgress/create": {"token": "t"},
    "workspace/workspaceFolders": None,
    "window/showMessageRequest": {"type": 3, "message": "Run it?", "actions": [{"title": "Yes"}]},
    "workspace/applyEdit": {"edit": {"changes": {}}},
    "unheard/of": {},
}
reader, writer = sys.stdin.buffer, sys.stdout.buffer
sending = threading.Lock()
texts, replies, hovers, indexed = {}, {}, [], []


def raw(data):
    with sending:
        writer.write(data)
        writer.flush()


def send(**message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    name = b"content-length" if FAULT == "lower-case-header" else b"Content-Length"
    raw(b"%b: %d\r\n\r\n%b" % (name, len(body), body))


def receive():
    length = 0
    while line := reader.readline().strip():
        length = int(line.split(b":")[1])
    return json.loads(reader.read(length)) if length else None


def span(line, start=0, end=1):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def die():
    print(f"fatal: the script says so {os.environ.get('TOKEN', '')}", file=sys.stderr, flush=True)
    os._exit(7)


def forever(action):
    def repeat():
        while True:
            action()

    threading.Thread(target=repeat, daemon=True).start()


def initialize(number):
    if FAULT == "exit-during-initialize":
        die()
    if FAULT == "refuses-initialize":
        return send(id=number, error={"code": -32603, "message": "no licence"})
    if FAULT == "never-initializes":
        return None
    offered = ("hoverProvider", "documentSymbolProvider", "definitionProvider")
    capabilities = dict.fromkeys(offered, True) | {"textDocumentSync": 1}
    if FAULT == "indexes-late":
        capabilities["referencesProvider"] = True
    if FAULT == "utf-32":
        capabilities["positionEncoding"] = "utf-32"
    return send(id=number, result={"capabilities": capabilities})


def initialized():
    if FAULT == "exit-after-initialize":
        die()
    if FAULT == "stops-reading":
        time.sleep(600)
    if FAULT == "floods-stderr":
        forever(lambda: sys.stderr.write("noise " * 200 + "\n"))
    if FAULT == "floods-notifications":
        forever(lambda: send(method="window/logMessage", params={"type": 4, "message": "noise " * 50}))
    if FAULT == "endless-progress":
        value = {"kind": "begin", "title": "Indexing", "percentage": 40}
        send(method="$/progress", params={"token": "index", "value": value})


def hover(number):
    fine = {"contents": "fine"}
    hovers.append(number)
    if FAULT == "asks-everything":
        # With the id of our own request, which a careless client files in the same table.
        for offset, (method, params) in enumerate(ASKS.items()):
            send(id=number + offset, method=method, params=params)
            reply = receive()
            replies[method] = reply.get("result", reply.get("error"))
        fine = {"contents": json.dumps(replies)}
    match FAULT:
        case "crashes":
            die()
        case "never-answers":
            return
        case "bad-json":
            raw(b"Content-Length: 5\r\n\r\n{oops")
        case "half-a-frame":
            raw(b'Content-Length: 500\r\n\r\n{"id"')
            return
        case "absurd-length":
            raw(b"Content-Length: 99999999999\r\n\r\n")
        case "drops-whole-text-changes":
            fine = {"contents": "".join(texts.values())}
        case "wrong-shape":
            fine = {"contents": 7}
        case "errs":
            send(id=number, error={"code": -32603, "message": "the index is corrupt"})
            return
        case "content-modified" if len(hovers) < 4:
            send(id=number, error={"code": -32801, "message": "content modified"})
            return
        case "replies-twice":
            send(id=9999, result=None)
            send(id=number, result=fine)
            fine = {"contents": "second"}
        case "replies-late" if len(hovers) == 1:
            return
        case "replies-late":
            send(id=hovers[0], result={"contents": "late"})
        case "drops":
            sys.exit()
    send(id=number, result=fine)


def publish(uri, version):
    found = [
        {"range": span(number), "message": "bad line", "severity": 1}
        for number, line in enumerate(texts[uri].split("\n"))
        if "bad" in line
    ]
    if FAULT == "odd-values":
        found = [{"range": span(-1, 4294967295), "message": "odd", "severity": 0}] if found else None
    if FAULT == "waves":
        send(method="textDocument/publishDiagnostics", params={"uri": uri, "diagnostics": []})
        version = None
    if found or FAULT != "silent-when-clean":
        params = {"uri": uri, "diagnostics": found, "version": version}
        send(method="textDocument/publishDiagnostics", params=params)


def index(changes):
    send(method="$/progress", params={"token": "index", "value": {"kind": "begin", "title": "Indexing"}})
    indexed.extend({"uri": change["uri"], "range": span(0)} for change in changes)
    send(method="$/progress", params={"token": "index", "value": {"kind": "end"}})


def serve():
    while message := receive():
        number, params = message.get("id"), message.get("params")
        match message.get("method"):
            case "initialize":
                initialize(number)
            case "initialized":
                initialized()
            case "workspace/didChangeWatchedFiles" if FAULT == "indexes-late":
                threading.Timer(0.02, index, [params["changes"]]).start()
            case "textDocument/references":
                send(id=number, result=indexed)
            case "textDocument/didChange" if FAULT == "drops-whole-text-changes":
                pass
            case "textDocument/didOpen" | "textDocument/didChange":
                document = params["textDocument"]
                texts[document["uri"]] = params.get("contentChanges", [document])[0]["text"]
                publish(document["uri"], document["version"])
            case "textDocument/hover":
                hover(number)
            case "textDocument/definition":
                place = params["position"]
                send(id=number, result={**params["textDocument"], "range": {"start": place, "end": place}})
            case "textDocument/documentSymbol":
                send(id=number, result=[{"name": "a", "kind": 255, "range": span(0, 0, 4294967295)}])
            case "shutdown" | "exit" if FAULT == "will-not-leave":
                pass
            case "exit":
                return
            case _ if number is not None:
                send(id=number, result=None)


if FAULT == "exit-before-initialize":
    die()
if FAULT == "banner":
    raw(b"Welcome!\nServer 1.0 ready")
if FAULT == "not-lsp":
    raw(b"Hello. I am a chat program.\n")
    time.sleep(600)
if FAULT == "drops":
    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(listener.getsockname()[1], flush=True)
        reader = writer = listener.accept()[0].makefile("rwb")
if FAULT == "will-not-leave":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    subprocess.Popen(SLEEPER)
    subprocess.Popen(SLEEPER, start_new_session=True)
serve()
if FAULT == "will-not-leave":
    time.sleep(600)
