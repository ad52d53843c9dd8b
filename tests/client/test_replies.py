"""The protocol's older forms of a reply, which the servers of the other tests do not send."""

from lspdeck.client.positions import Positions
from lspdeck.client.replies import Replies, hover_text
from lspdeck.model.server import ServerSpec
from lspdeck.workspace.text import Source

SOURCE = Source("/w/a.py", b"class A:\n    def f(self):\n        pass\ndef g():\n    pass\n")


def flat(name, kind, first, last, container=None):
    span = {"start": {"line": first, "character": 0}, "end": {"line": last, "character": 4}}
    location = {"uri": "file:///w/a.py", "range": span}
    return {"name": name, "kind": kind, "containerName": container, "location": location}


def test_a_flat_list_of_symbols_becomes_an_outline_that_points_at_the_names():
    spec = ServerSpec("any")
    replies = Replies(spec, Positions(spec, "utf-16"), {SOURCE.path: SOURCE}.get)
    reply = [flat("g", 12, 3, 4), flat("f", 6, 1, 2, "A"), flat("A", 5, 0, 2)]
    outline = replies.outline("file:///w/a.py", reply)
    assert [(one.name, one.depth, one.line, one.column) for one in outline] == [
        ("A", 0, 1, 7),
        ("f", 1, 2, 9),
        ("g", 0, 4, 5),
    ]


def test_marked_strings_become_markdown():
    reply = {"contents": [{"language": "go", "value": "func F()"}, "", "Does it."]}
    assert hover_text(reply) == "```go\nfunc F()\n```\n\nDoes it."
