"""Positions, URIs, globs and frames, over generated input."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lsprotocol import converters, types

from lspdeck.client.framing import frame, read_frames
from lspdeck.client.offer import initialize_params
from lspdeck.client.positions import Positions
from lspdeck.client.uris import to_path, to_uri
from lspdeck.client.watchers import parse_watchers
from lspdeck.model.server import Launch, ServerSpec
from lspdeck.workspace.globs import matches_glob
from lspdeck.workspace.text import Source

PIECES = ["a", "é", "漢", "😀", "\t", " ", "\f", "\u2028", "\x85", "\n", "\r\n", "\r"]
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@given(
    st.lists(st.sampled_from(PIECES)).map("".join),
    st.sampled_from(list(CODECS)),
    st.booleans(),
    st.booleans(),
    st.sampled_from(["", "\u2028"]),
)
def test_positions_agree_with_a_server_that_counts_its_own_way(text, encoding, has_mark, counts_mark, breaks):
    source = Source("/a", ("\ufeff" * has_mark + text).encode())
    spec = ServerSpec("any", counts_byte_order_mark=counts_mark, extra_line_breaks=breaks)
    positions = Positions(spec, encoding)
    codec, width = CODECS[encoding]
    for line, content in enumerate(source.lines):
        for index in range(len(content) + 1):
            before = "\ufeff" * (has_mark and counts_mark) + "\n".join(
                [*source.lines[:line], content[:index]]
            )
            its_lines = (before.replace(breaks, "\n") if breaks else before).split("\n")
            expected = {"line": len(its_lines) - 1, "character": len(its_lines[-1].encode(codec)) // width}
            assert positions.to_server(source, line, index) == expected
            assert positions.from_server(source, expected) == (line, index)


@given(st.lists(st.text(" #%?&+:é😀[]a\udcff", min_size=1), min_size=1))
def test_paths_survive_a_uri(names):
    path = "/" + "/".join(names)
    assert to_uri(path).isascii()
    assert to_path(to_uri(path)) == path


@pytest.mark.parametrize(
    ("glob", "matching", "other"),
    [
        ("**/*.{go,mod}", "/w/a/b.mod", "/w/a/b.sum"),
        ("**/*.{ts}", "/w/.a/b.ts", "/w/b.js"),
        ("/w/*.py", "/w/a.py", "/w/a/b.py"),
        ("/w [1]/**/*", "/w [1]/a/b", "/v/a"),
        ("**/v[!0-4].?s", "/w/v7.ts", "/w/v3.ts"),
    ],
)
def test_globs(glob, matching, other):
    assert matches_glob(glob, matching)
    assert not matches_glob(glob, other)


def test_a_glob_of_too_many_choices_takes_everything():
    assert matches_glob("{a,b}" * 20, "/w/c")


def test_a_watcher_wants_only_its_folder_and_kinds():
    pattern = {"baseUri": {"uri": "file:///w%20x", "name": "w"}, "pattern": "*.json"}
    [watcher] = parse_watchers({"watchers": [{"globPattern": pattern, "kind": 5}]})
    assert watcher.wants("/w x/a.json", "created")
    assert not watcher.wants("/w x/a.json", "modified")
    assert not watcher.wants("/w xy/a.json", "created")


@given(
    st.lists(st.tuples(st.sampled_from([b"", b"noise\n", b"no line end", b"\r\n"]), st.binary(max_size=50)))
)
def test_frames_survive_noise_between_them(pieces):
    async def read():
        reader = asyncio.StreamReader()
        reader.feed_data(b"".join(noise + frame(body) for noise, body in pieces))
        reader.feed_eof()
        return [body async for body in read_frames(reader, lambda _: None)]

    assert asyncio.run(read()) == [body for _, body in pieces]


def test_the_offer_is_valid_by_the_specification():
    params = initialize_params(Launch(ServerSpec("any"), "/w", ()))
    converter = converters.get_converter()
    typed = converter.structure(params, types.InitializeParams)
    # A misspelled key would not come back.
    assert converter.unstructure(typed)["capabilities"] == params["capabilities"]
