"""What reaches the socket may be anything."""

import json
import os
import socket
import stat
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lspdeck.host import wire
from lspdeck.host.address import FOLDER_VARIABLE, Address
from lspdeck.host.exchanges import read_request
from lspdeck.host.link import Link
from lspdeck.model.errors import Failed, Refused
from lspdeck.model.limits import REQUEST_BYTES
from lspdeck.model.operations import OPERATIONS

anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner, max_size=3),
    max_leaves=5,
)
FIELDS = ["arguments", "caller", "via", "timeout", "cwd", "environment", "read_only", "edit_id", "other"]
PARAMETERS = sorted({row.name for operation in OPERATIONS.values() for row in operation.parameters})
QUESTIONS = [name for name, row in OPERATIONS.items() if row.kind == "question"]
requests = st.fixed_dictionaries(
    {
        "operation": st.sampled_from(QUESTIONS) | anything,
        "arguments": st.dictionaries(st.sampled_from(PARAMETERS), anything, max_size=2),
    }
).flatmap(
    lambda sound: st.dictionaries(st.sampled_from(FIELDS), anything, max_size=1).map(lambda odd: sound | odd)
)
messages = st.fixed_dictionaries(
    {"request": requests | anything, "wants": st.just([]) | anything, "sent": anything}
)


@pytest.fixture
def address(lspdeck, root):
    assert Link(str(root)).call("files", {}).outcome == "complete"
    return Address(str(root))


def send(address, data):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address.socket)
        connection.sendall(data)
        with connection.makefile("rb") as replies:
            return json.loads(replies.readline())


def test_any_line_gets_an_outcome_and_the_host_stays_sound(lspdeck, address):
    host = lspdeck.host()

    @settings(max_examples=300, suppress_health_check=[HealthCheck.too_slow])
    @given(st.binary().map(lambda data: data.replace(b"\n", b"")) | messages.map(json.dumps).map(str.encode))
    def check(line):
        reply = send(address, line + b"\n")
        assert reply["outcome"] != "failed", reply["text"]

    check()
    assert send(address, b"[" * 100_000 + b"\n")["outcome"] == "invalid"
    assert Link(address.workspace).call("files", {}).outcome == "complete"
    assert lspdeck.host() == host
    assert os.path.getsize(address.log) == 0


def test_half_a_request_holds_nobody_up(address):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address.socket)
        connection.sendall(b'{"request": {"oper')
        assert Link(address.workspace).call("files", {}).outcome == "complete"


def test_a_request_past_the_limit_is_refused_at_both_ends(address):
    with pytest.raises(Refused, match="over the limit of 32 MB"):
        Link(address.workspace).call("search", {"query": "x" * REQUEST_BYTES})
    assert send(address, b"x" * (REQUEST_BYTES + 1))["text"] == f"refused: {wire.TOO_LARGE}"


def test_the_socket_is_for_its_user_alone(address):
    assert [stat.S_IMODE(os.stat(path).st_mode) for path in (address.folder, address.socket)] == [
        0o700,
        0o600,
    ]


@pytest.mark.parametrize("kind", ["open to others", "symlink"])
def test_a_folder_that_others_could_tamper_with_is_refused(root, tmp_path, monkeypatch, kind):
    folder = tmp_path / "sockets"
    if kind == "symlink":
        folder.symlink_to(tmp_path)
    else:
        folder.mkdir()
        folder.chmod(0o777)
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
    with pytest.raises(Refused, match="only you can open"):
        Link(str(root)).call("files", {})


def test_a_host_that_cannot_start_is_reported_in_its_own_words(lspdeck, root, tmp_path, monkeypatch):
    python = tmp_path / "python"
    python.write_text("#!/bin/sh\necho 'libpython is gone' >&2\n")
    python.chmod(0o755)
    monkeypatch.setattr("sys.executable", str(python))
    with pytest.raises(Failed, match="ended 3 times before it answered: libpython is gone"):
        Link(str(root)).call("files", {})


def test_time_spent_waiting_for_a_host_counts_against_the_timeout():
    message = {"request": {"operation": "files", "timeout": 1000}, "wants": []}
    assert read_request(message).timeout == 1000
    assert read_request(message | {"sent": time.monotonic() - 400}).timeout <= 600
