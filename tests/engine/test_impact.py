"""Which files an edit can reach, and which diagnostics are the same ones moved."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lspdeck.engine.changes.history import Revision
from lspdeck.engine.changes.impact import affected_files
from lspdeck.engine.changes.matching import compare
from lspdeck.engine.languages.surface import surface
from lspdeck.engine.parts.disk import Disk
from lspdeck.engine.parts.importers import Importers
from lspdeck.model.answer import Diagnostic
from lspdeck.workspace.text import Source
from tests.support.files import write


@pytest.mark.parametrize(
    ("name", "template", "shows"),
    [
        ("a.py", "def f(\n    a,\n) -> int:\n    return @\n", False),
        ("a.py", "class A:\n    def f(self):\n        print(@)\n", False),
        ("a.py", "x = 0  \n# @\n", False),
        ("a.py", "def f():\n    return @\n", True),
        ("a.py", "def f(a=@) -> int:\n    return 0\n", True),
        ("a.py", "class A:\n    def f(self) -> None:\n        b = @\n        self.b = b\n", True),
        ("a.py", "class A:\n    b = @\n", True),
        ("a.ts", "export function f(): number {\n  return @;\n}\n", False),
        ("a.ts", "export const f = async (\n  a: A,\n): Promise<A> => {\n  return @;\n};\n", False),
        ("a.ts", "class A {\n  private f<T>(a: T): T[] {\n    return [@];\n  }\n}\n", False),
        ("a.ts", "function f(a: A): a is (b: B) => C {\n  return @;\n}\n", False),
        ("a.ts", "function f(a = (b): B => b) {\n  return @;\n}\n", True),
        ("a.ts", "function f(): () => {\n  a: @;\n};\n", True),
        ("a.ts", "export const f = () => {\n  return @;\n};\n", True),
        ("a.ts", "export function f(): {\n  a: @;\n} {\n  return g();\n}\n", True),
        ("a.ts", "export const f = (a: A): Promise<{\n  a: @;\n}> => g();\n", True),
        ("a.ts", "export const a = (b) || {\n  c: @,\n};\n", True),
        ("a.ts", "interface A {\n  f(a: A): {\n    b: @;\n  };\n}\n", True),
        ("a.ts", "/** @param {@} a */\nexport function f(a) {}\n", False),
        ("a.js", "/**\n * @param {A@} a\n */\nexport function f(a) {}\n", True),
        ("a.go", "func (a *A) f() (int, error) {\n\treturn @, nil\n}\n", False),
        ("a.go", "const (\n\tA = @\n)\n", True),
        ("a.h", "static int f(void)\n{\n  return @;\n}\n", False),
        ("a.h", "template <class T>\nint f() {\n  return @;\n}\n", True),
        ("a.h", "#define A @\n", True),
    ],
)
def test_whether_an_edit_shows_from_outside(name, template, shows):
    before, after = (surface(Source(name, re.sub("@(?!param)", digit, template).encode())) for digit in "12")
    assert (before != after) == shows


async def ask_nobody(doubts):
    return [{} for _ in doubts]


def test_an_unclosed_bracket_in_a_body_shows():
    before, after = (f"function f(): void {{\n  {body}\n}}\n".encode() for body in ("g();", "if (a) {"))
    assert surface(Source("a.ts", before)) != surface(Source("a.ts", after))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        pytest.param(
            {
                "lib.py": "def f(a=@) -> int: ...\ndef g(): ...\n",
                "uses.py": "from lib import f\ndef sealed() -> int:\n    return f()\n",
                "other_name.py": "from lib import g\n",
                "behind_a_signature.py": "from uses import sealed\n",
                "no_import.py": "def f(): ...\n",
            },
            ["uses.py"],
            id="only the users of what changed",
        ),
        pytest.param(
            {
                "lib.py": "def f(a=@) -> int:\n    return 0\n",
                "calls.py": "from lib import f\ndef g():\n    return f()\nalias = f\n",
                "beyond_a_call.py": "from calls import g\n",
                "beyond_an_alias.py": "from calls import alias\n",
            },
            ["beyond_an_alias.py", "calls.py"],
            id="new parameters stop at a call",
        ),
        pytest.param(
            {
                "lib.py": "if True:\n    LIMIT = @\n",
                "a.py": "from lib import LIMIT\nclass A:\n    def most(self):\n        return LIMIT\n",
                "uses_the_member.py": "from a import A\nA().most()\n",
                "uses_the_rest.py": "from a import A\n",
            },
            ["a.py", "uses_the_member.py"],
            id="one member of a class",
        ),
        pytest.param(
            {
                "p/lib.py": "class A:\n    b = @\n",
                "p/__init__.py": "from .lib import *\n",
                "p/maker.py": "from . import A\ndef make():\n    return A()\n",
                "far.py": "from p.maker import make as build\nx = build()\n",
                "farther.py": "import far\nfar.x.b\n",
            },
            ["far.py", "farther.py", "p/maker.py"],
            id="inferred through wrappers",
        ),
        pytest.param(
            {
                "lib/index.ts": "export default function (a: @) {}\n",
                "a.ts": 'import anyName from "./lib";\nexport const b = anyName;\n',
                "c.ts": 'import { b } from "@/a";\n',
            },
            ["a.ts", "c.ts"],
            id="default export",
        ),
        pytest.param(
            {
                "one/src/main.ts": "export const a = @;\n",
                "one/package.json": '{"name": "@shop/core", "types": "./src/main.ts"}',
                "two/b.ts": 'import { a } from "@shop/core";\n',
            },
            ["two/b.ts"],
            id="package name",
        ),
        pytest.param(
            {"env.d.ts": "declare const A: @;\n", "b.ts": "export const b = A;\n", "c.ts": "export {};\n"},
            ["b.ts"],
            id="global script",
        ),
        pytest.param(
            {
                "lib.ts": "export const a = @;\n",
                "b.ts": 'import * as all from "./lib";\nexport const b: { [name: string]: 1 } = all;\n',
            },
            ["b.ts"],
            id="a module as a value",
        ),
        pytest.param(
            {
                "lib/a.go": "package lib\nvar Scale = @\n",
                "lib/b.go": "package lib\nvar b = Scale\n",
                "use/qualified.go": 'package use\nimport m "x/lib"\nvar Kept = m.\n\tScale\n',
                "use/unqualified.go": 'package use\nimport . "x/lib"\nvar c = Scale\n',
                "use/namesake.go": 'package use\nimport "x/lib"\ntype T struct {\n\tScale lib.Other\n}\n',
                "far/far.go": 'package far\nimport "x/use"\nvar d = use.Kept\n',
            },
            ["far/far.go", "lib/b.go", "use/qualified.go", "use/unqualified.go"],
            id="another package's name needs its dot",
        ),
    ],
)
async def test_reach(root, files, expected):
    write(
        root,
        {
            name: text.replace(" @;", " 2;").replace("@)", "2)").replace("@\n", "2\n")
            for name, text in files.items()
        },
    )
    disk = Disk(str(root))
    await disk.catch_up()
    name = next(iter(files))
    path = str(root / name)
    edit = Revision(path, Source(path, files[name].replace("@", "1").encode()), disk.read(path))
    reached = await affected_files(disk, Importers(disk), [edit], ask_nobody)
    disk.close()
    assert sorted(found.removeprefix(f"{root}/") for found in reached if found != path) == expected


def diagnose(lines):
    return [
        Diagnostic("a", number, 1, "error", "bad") for number, line in enumerate(lines, 1) if "bad" in line
    ]


@given(st.lists(st.sampled_from(["", "ok", "bad", "bad too"])), st.data())
def test_inserted_lines_make_nothing_old_new(old, data):
    new = list(old)
    inserted = data.draw(st.lists(st.sampled_from(["", "ok", "fresh", "bad and fresh"])))
    for line in inserted:
        new.insert(data.draw(st.integers(0, len(new))), line)
    added, gone = compare(diagnose(old), diagnose(new), old, new)
    assert [new[found.line - 1] for found in added] == [line for line in inserted if "bad" in line]
    assert gone == []
