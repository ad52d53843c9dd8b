"""`lspdeck mcp`, driven by a client that shares no code with it: the TypeScript SDK."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.support.command import PROGRAM
from tests.support.deck import use_server
from tests.support.files import commit_all, write
from tests.support.languages import TYPESCRIPT
from tests.support.servers import TOOLS

SDK = TOOLS / "mcp-client"
USED = "src/user0.ts:4:total"
CASES = [
    ("lsp_definition", {"target": USED}, "src/library.ts:1:17"),
    ("lsp_references", {"target": USED}, "5 in 3 files"),
    ("lsp_hover", {"target": USED}, "total(a: number, b: number): number"),
    ("lsp_symbols", {"file": "src/library.ts"}, "class Box"),
    ("lsp_workspace_symbols", {"query": "Box"}, "src/library.ts"),
    ("lsp_diagnostics", {"file": "src"}, "no errors or warnings"),
    ("lsp", {"operation": "goToDefinition", "file_path": "src/user0.ts", "line": 3, "character": 9}, ":1:17"),
    ("lsp_rename", {"target": USED, "new_name": "add"}, "modified src/user1.ts"),
    (
        "edit_file",
        {"file": "src/library.ts", "old_text": "b: number)", "new_text": "b: number, c: number)"},
        '<diagnostics file="src/user1.ts">',
    ),
    ("write_file", {"file": "src/new.ts", "content": "export const x = nothing;\n"}, "ERROR [1:18]"),
]


def test_every_tool_answers(lspdeck, root):
    if not SDK.exists():
        pytest.skip("the TypeScript SDK is not installed; `make servers` installs it")
    use_server("typescript-language-server")
    commit_all(write(root, TYPESCRIPT.project(root, users=2)))
    calls = json.dumps([case[:2] for case in CASES])
    command = ["node", Path(__file__).with_name("client.mjs"), SDK, calls, PROGRAM, "mcp", "--edit-tools"]
    seen = json.loads(subprocess.run(command, cwd=root, check=True, stdout=subprocess.PIPE).stdout)

    assert {tool["name"] for tool in seen["tools"]} == {name for name, _, _ in CASES}
    for (name, _, expected), result in zip(CASES, seen["results"], strict=True):
        assert expected in result["content"][0]["text"], name
        assert not result["isError"]
    assert "starting typescript-language-server" in seen["progress"]
    assert seen["resourceTemplates"][0]["uriTemplate"].startswith("artifact://")
