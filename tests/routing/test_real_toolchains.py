"""Each toolchain against its real server: the answer is right only in the project's own environment."""

import json
import shutil
import sysconfig
import venv

import pytest

from lspdeck.config import trust
from tests.support.files import write, write_settings
from tests.support.servers import TOOLS, require

TYPESCRIPT = "typescript-language-server"
WRONG_TYPE = {"package.json": "{}", "tsconfig.json": "{}", "a.ts": 'export const a: number = "one";\n'}


async def running(deck):
    return [row for row in (await deck.complete("status")).status.servers if row.pid]


def link_packages(folder, prefix, *names):
    (folder / "node_modules").mkdir(exist_ok=True)
    for name in names:
        (folder / "node_modules" / name).symlink_to(TOOLS / prefix / "node_modules" / name)


@pytest.mark.parametrize("server", ["pyright-langserver", "ty"])
async def test_each_python_subproject_sees_its_own_virtualenv(root, deck, server):
    if server != "ty":
        require(server)
    write_settings(f'disabled = ["ruff"]\n[servers.{server}]\nweight = 50')
    source = "from only_here import VALUE\n\nprint(VALUE)\n"
    write(root, {"pyproject.toml": "", "top.py": source, "apps/api/main.py": source})
    venv.create(environment := root / "apps/api/.venv", symlinks=True)
    write(sysconfig.get_path("purelib", "venv", {"base": environment}), {"only_here.py": "VALUE = 1\n"})

    trust.revoke(root)
    untrusted = await deck.complete("diagnostics", paths=["apps/api/main.py"])
    assert any("apps/api/.venv is passed over" in note for note in untrusted.notes)

    trust.grant(root)
    answer = await deck.complete("diagnostics", paths=["top.py", "apps/api/main.py"])
    assert (answer.servers, [found.path for found in answer.diagnostics]) == ([server], ["top.py"])
    definition = await deck.complete("definition", target="apps/api/main.py:3:VALUE")
    assert definition.locations[0].path.endswith("site-packages/only_here.py")


async def test_typescript_7_is_served_by_its_own_server_once_trusted(root, deck):
    require(TYPESCRIPT)
    link_packages(write(root, WRONG_TYPE), "typescript-7", "typescript", ".bin")
    trust.revoke(root)
    untrusted = await deck.complete("diagnostics", paths=["a.ts"])
    assert (untrusted.servers, [found.code for found in untrusted.diagnostics]) == ([TYPESCRIPT], ["2322"])
    assert any("lspdeck trust" in note for note in untrusted.notes)

    trust.grant(root)
    trusted = await deck.complete("diagnostics", paths=["a.ts"])
    assert (trusted.servers, [found.code for found in trusted.diagnostics]) == (
        ["typescript-native"],
        ["2322"],
    )


@pytest.mark.parametrize(
    ("place", "source"), [("node_modules/typescript", "workspace"), (".yarn/sdks/typescript", "yarn-sdk")]
)
async def test_the_projects_typescript_takes_over_when_it_appears(root, deck, place, source):
    require(TYPESCRIPT)
    write(root, {"web/package.json": "{}", "web/a.ts": "export const a = Math.PI;\n"})
    if source == "yarn-sdk":
        write(root, {".pnp.cjs": ""})
    before = await deck.complete("definition", target="web/a.ts:1:PI")
    assert before.locations[0].path.startswith(str(TOOLS.resolve()))
    assert any("@yarnpkg/sdks base" in note for note in before.notes) == (source == "yarn-sdk")

    shutil.copytree(TOOLS / "typescript-6/node_modules/typescript", root / place)
    after = await deck.complete("definition", target="web/a.ts:1:PI")
    assert (after.locations[0].path, after.notes) == (f"{place}/lib/lib.es5.d.ts", [])
    assert [row.facts["typescript_source"] for row in await running(deck)] == [source]


async def test_a_real_plug_n_play_install_resolves_its_packages_and_stays_fresh(root, deck):
    require(TYPESCRIPT)
    shutil.copytree(TOOLS / "plug-n-play", root, dirs_exist_ok=True)
    own = "export const n = 1;\n"
    user = 'import { z } from "zod";\nimport { n } from "./own";\nz.string().min(n);\n'
    settings = '{"compilerOptions": {"module": "preserve", "strict": true, "target": "es2022"}}'
    write(root, {"tsconfig.json": settings, "own.ts": own, "a.ts": user})
    assert await deck.errors("a.ts") == []
    found = await deck.places("definition", "a.ts:3:min")
    assert found and all("node_modules/zod/" in path for path, _, _ in found)
    for _ in range(3):
        for text, line in ((own.replace("1", '"1"'), 3), (None, 2)):
            write(root, {"own.ts": text}) if text else (root / "own.ts").unlink()
            assert [error.line for error in await deck.errors("a.ts")] == [line]
            write(root, {"own.ts": own})
            assert await deck.errors("a.ts") == []


async def test_with_no_typescript_anywhere_the_answer_says_what_to_do(root, deck, tmp_path, monkeypatch):
    require(TYPESCRIPT)
    alone = tmp_path / "alone/node_modules" / TYPESCRIPT
    shutil.copytree(TOOLS / "typescript-6/node_modules" / TYPESCRIPT, alone)
    write_settings(f'[servers.typescript]\ncommand = "{alone}/lib/cli.mjs"')
    monkeypatch.setenv("PATH", str(tmp_path))
    write(root, WRONG_TYPE)
    answer = await deck.ask("diagnostics", paths=["a.ts"])
    assert answer.outcome == "failed"
    assert "npm install --save-dev typescript@6" in " ".join(answer.notes)


async def test_vue_checks_and_navigates_templates(root, deck):
    require("vue-language-server", TYPESCRIPT)
    component = """\
<script setup lang="ts">
import { double } from "./math";
</script>
<template>{{ double("two") }}</template>
"""
    options = {
        "compilerOptions": {"moduleResolution": "bundler", "module": "esnext"},
        "include": ["*.ts", "*.vue"],
    }
    write(root, {"package.json": "{}", "tsconfig.json": json.dumps(options), "App.vue": component})
    write(root, {"math.ts": "export function double(n: number) {\n  return n * 2;\n}\n"})
    link_packages(root, "vue", "vue")
    answer = await deck.complete("diagnostics", paths=["App.vue"])
    assert [(found.line, found.code) for found in answer.diagnostics] == [(4, "2345")]
    definition = await deck.complete("definition", target="App.vue:4:double")
    assert (definition.locations[0].path, definition.locations[0].line) == ("math.ts", 1)


WORKSPACES = {
    "gopls": {
        "go.work": "go 1.22\n\nuse (\n\t./core\n\t./app\n)\n",
        "core/go.mod": "module example.test/core\n\ngo 1.22\n",
        "app/go.mod": "module example.test/app\n\ngo 1.22\n",
        "core/lib.go": "package core; func Total() int { return 1 }\n",
        "app/lib.go": 'package app; import "example.test/core"; var Sum = core.Total()\n',
    },
    "rust-analyzer": {
        "Cargo.toml": '[workspace]\nmembers = ["core", "app"]\nresolver = "2"\n',
        "core/Cargo.toml": '[package]\nname = "base"\nedition = "2021"\n',
        "app/Cargo.toml": '[package]\nname = "app"\nedition="2021"\n[dependencies.base]\npath = "../core"\n',
        "core/src/lib.rs": "pub struct Total;\n",
        "app/src/lib.rs": "pub type Sum = base::Total;\n",
    },
    TYPESCRIPT: {
        "package.json": '{"workspaces": ["core", "app"]}',
        "tsconfig.json": "{}",
        "core/package.json": "{}",
        "app/package.json": "{}",
        "core/lib.ts": "export type Total = number;\n",
        "app/lib.ts": 'export type Sum = import("../core/lib").Total;\n',
    },
}


@pytest.mark.parametrize("server", WORKSPACES)
async def test_one_server_answers_for_all_members_of_a_workspace(root, deck, server):
    require(server)
    write(root / "mono", WORKSPACES[server])
    defining, using = (f"mono/{name}" for name in WORKSPACES[server] if "/lib." in name)
    answer = await deck.complete("references", target=f"{defining}:1:Total")
    assert {found.path for found in answer.locations} == {defining, using}
    assert [(row.id, row.root) for row in await running(deck)] == [(server, "mono")]


async def test_rust_knows_its_standard_library_offline_with_an_empty_cache(root, deck):
    require("rust-analyzer", "cargo")
    source = "pub fn first() -> Option<String> {\n    None\n}\n"
    write(root, {"Cargo.toml": '[package]\nname = "one"\nedition = "2021"\n', "src/lib.rs": source})
    for name, file in (("Option", "core/src/option.rs"), ("String", "alloc/src/string.rs")):
        [(path, _, _)] = await deck.places("definition", f"src/lib.rs:1:{name}")
        assert path.endswith(f"/library/{file}")
