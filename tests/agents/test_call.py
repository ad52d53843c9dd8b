"""The `lsp` tool's payloads through `lspdeck call`, and the commands that read what calls leave behind."""

import json
import os
import stat
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lspdeck.agents import results
from lspdeck.agents.calls import to_request
from lspdeck.agents.tools import LSP
from lspdeck.model.errors import Invalid
from lspdeck.model.operations import OPERATIONS, PUBLIC_OPERATIONS
from lspdeck.state import artifacts
from tests.support.deck import use_server
from tests.support.files import write
from tests.support.shop import configure
from tests.support.waiting import until


def test_the_payloads_of_other_agents_work_as_written(lspdeck, root):
    use_server("typescript-language-server", "ruff")
    shapes = (
        "export interface Shape { area(): number }\n"
        "export class Square implements Shape { area() { return side(); } }\n"
        "export function side() {\n  return 2;\n}\n"
        'const text = "é😀"; side();\n'
    )
    write(root, {"tsconfig.json": '{"compilerOptions": {"lib": ["es5"]}}', "shapes.ts": shapes})

    def call(operation, **arguments):
        run = lspdeck(
            "call", json.dumps({"operation": operation, "file_path": f"{root}/shapes.ts", **arguments})
        )
        assert run.returncode == 0, run.stdout
        return run.stdout

    side = {"line": 2, "character": 16}
    assert "shapes.ts:3:17" in call("goToDefinition", line=5, character=20)
    assert "shapes.ts:3:17" in call("goToDefinition", line=5, byte_column=23)
    assert "6:20" in call("findReferences", **side)
    assert "side(): number" in call("hover", **side)
    assert "shapes.ts:2:14" in call("goToImplementation", line=0, character=17)
    assert "class Square" in call("documentSymbol", line=0, character=0)
    assert "Square" in call("workspaceSymbol", query="Squ")
    assert "side" in call("prepareCallHierarchy", **side)
    assert "area" in call("incomingCalls", **side)
    assert "side" in call("outgoingCalls", target="shapes.ts::Square.area")
    assert "return 2" in call("context", range="3-5")
    assert "rename to squares.ts" in call("rename_file", new_file="squares.ts")
    assert (root / "shapes.ts").exists()


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "must be a JSON object"),
        ("{}", "lsp needs operation"),
        ('{"operation": "hover", "file_path": "a.py", "line": 0}', "one of character and byte_column"),
        ('{"operation": "hover", "line": true}', "line must be of type integer"),
        ('{"operation": "status", "timeout": -100}', "above 0"),
        ('{"operation": "hover", "traget": "x"}', "did you mean target?"),
        ('{"operation": "actions", "target": "x", "apply": true}', "actions needs action"),
        ('{"operation": "artifact", "artifact": "artifact://000000000000"}', "keeps no artifact://"),
    ],
)
def test_a_bad_payload_names_its_cause(lspdeck, payload, cause):
    run = lspdeck("call", "-", input=payload)
    assert run.returncode == 2
    assert cause in run.stderr


def test_only_questions_edits_and_a_few_controls_are_reached():
    given = {"target": "x", "file_path": "a.py", "range": "1-2"}
    for name in (
        "trust",
        "install",
        "plugin",
        "config",
        "shutdown",
        "start",
        "write-file",
        "baseline",
        "traffic",
    ):
        with pytest.raises(Invalid, match="no operation"):
            to_request(LSP, {"operation": name, **given})
    for row in PUBLIC_OPERATIONS.values():
        if row.kind == "edit":
            assert to_request(LSP, {"operation": row.name, **given}).arguments["dry_run"] is True
    action = to_request(
        LSP, {"operation": "codeActions", "target": "x", "action": 2, "apply": True, "id": None}
    )
    assert (action.operation, action.arguments) == ("actions", {"target": "x", "apply": 2})


_VALUES = st.none() | st.booleans() | st.integers() | st.text(max_size=5) | st.lists(st.none(), max_size=1)


@given(
    st.sampled_from([*OPERATIONS]), st.dictionaries(st.sampled_from([*LSP.schema()["properties"]]), _VALUES)
)
def test_any_arguments_are_a_request_or_invalid(operation, arguments):
    try:
        request = to_request(LSP, arguments | {"operation": operation})
    except Invalid as error:
        assert str(error)
    else:
        assert request.arguments.keys() <= {row.name for row in OPERATIONS[operation].parameters}


def test_text_is_cut_and_json_never_is(lspdeck, shop):
    write(shop, {"src/many.py": "".join(f"def function_{n}(): ...\n" for n in range(1000))})
    payload = '{"operation": "documentSymbol", "file_path": "src/many.py"}'
    assert len(lspdeck.json("call", payload)["symbols"]) == 1000
    preview = lspdeck("call", payload).stdout
    (kept,) = lspdeck.json("artifact")
    assert f"outputPath: {kept['path']}" in preview
    assert stat.S_IMODE(os.stat(kept["path"]).st_mode) == 0o600
    assert len(lspdeck("artifact", kept["uri"]).stdout.splitlines()) == 1000
    assert "function_998" in lspdeck("artifact", kept["uri"], "--range", "999").stdout
    assert lspdeck("artifact", kept["uri"], "--query", "_999").stdout.startswith("1000: ")
    assert "ends at line 1000" in lspdeck("artifact", kept["uri"], "--range", "1001-1002").stderr


def test_artifacts_are_pruned_by_number_age_and_size(root, monkeypatch):
    def kept():
        return [artifacts.read_artifact(str(root), one.uri) for one in artifacts.list_artifacts(str(root))]

    def save(text, age):
        os.utime(artifacts.save_artifact(str(root), text).path, (time.time() - age,) * 2)

    monkeypatch.setattr(artifacts, "KEPT_COUNT", 3)
    save("stale", age=artifacts.KEPT_SECS + 60)
    save("a", age=50)
    assert kept() == ["a"]
    for age, text in ((40, "b"), (30, "c"), (20, "d")):
        save(text, age)
    assert kept() == ["d", "c", "b"]
    monkeypatch.setattr(artifacts, "KEPT_BYTES", 4)
    save("larger", age=0)
    assert kept() == ["larger"]


def test_a_state_folder_that_cannot_be_written_still_gives_the_preview(root, home):
    (home / "state").write_text("a file where the folder should be")
    text, facts = results.bounded(str(root), "x" * 100_000)
    assert facts == {"truncated": True}
    assert len(text) < results.INLINE_CHARACTERS
    assert "could not be kept" in text


def test_the_transcript_names_callers_servers_and_files(lspdeck, shop):
    assert lspdeck("transcript").stdout == "No calls yet.\n"
    lspdeck("call", '{"operation": "hover", "target": "src/app.py:3:total"}', "--caller", "review\x1b[2J")
    lspdeck("symbols", "src/cart.py")
    hover, symbols = until(lambda: len(calls := lspdeck.json("transcript")) == 2 and calls)
    assert (hover["operation"], hover["servers"], hover["files"]) == (
        "hover",
        {"ty": "builtin"},
        ["src/app.py"],
    )
    assert lspdeck.json("transcript", "--limit", "1") == [symbols]
    text = lspdeck("transcript", "--only", "review", "--answers").stdout
    assert "def total" in text
    assert "\x1b" not in text
    assert text.endswith("ty (builtin) served 1 file: src/app.py\n")


def test_tools_prints_the_list(lspdeck):
    assert len(lspdeck.json("tools")) == 8
    assert lspdeck("tools", "--tools", "single").stdout.startswith("lsp operation [target]")
    configure("enabled = false")
    assert lspdeck.json("tools") == []
    assert lspdeck.host() is None
