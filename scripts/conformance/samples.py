"""A tiny project for each server, with a place to ask about and an edit that breaks it."""

from dataclasses import replace
from pathlib import PurePosixPath

from scripts.conformance.sample import Sample

_CROWD = 40


def _with(sample: Sample, files: dict[str, str], **changes) -> Sample:
    return replace(sample, files={**sample.files, **files}, **changes)


def _crowded(sample: Sample, text: str) -> Sample:
    """With enough files that use the symbol to show a server that searches only some."""
    file = PurePosixPath(sample.file)
    users = {str(file.with_stem(f"user{n}")): text.replace("$NUMBER", str(n)) for n in range(_CROWD)}
    return _with(sample, users, users=tuple(users))


PYTHON = Sample(
    {
        "pyproject.toml": '[project]\nname = "sample"\nversion = "1"\n',
        "shapes.py": "def area(side: int) -> int:\n    return side * side\n",
        "main.py": "from shapes import area\n\n\ndef report() -> int:\n    return area(2)\n"
        "\n\nclass Shape: ...\n",
    },
    "main.py",
    ("area(2)", "area(missing)"),
    "5:area",
    "shapes.py:1",
    "report",
    "8:Shape",
)
_TYPESCRIPT_SERVER = "typescript-language-server"
_AREA = "export function area(side: number): number {\n  return side * side;\n}\n"
_TSCONFIG = '{"compilerOptions": {"strict": true, "module": "preserve", "noEmit": true}}\n'
_PACKAGE = {"package.json": '{"name": "sample", "type": "module"}\n'}
TYPESCRIPT = Sample(
    {
        **_PACKAGE,
        "tsconfig.json": _TSCONFIG,
        "shapes.ts": _AREA,
        "main.ts": 'import { area } from "./shapes";\n\nexport function report() {\n  return area(2);\n}\n'
        "export class Shape {}\n",
    },
    "main.ts",
    ("area(2)", "area(missing)"),
    "4:area",
    "shapes.ts:1",
    "report",
    "6:Shape",
)
DENO = replace(
    TYPESCRIPT,
    files={
        "deno.json": "{}\n",
        "shapes.ts": _AREA,
        "main.ts": TYPESCRIPT.files["main.ts"].replace("./shapes", "./shapes.ts"),
    },
)
LINTED = Sample(
    {**_PACKAGE, "main.js": "export function report() {\n\treturn 2;\n}\n"},
    "main.js",
    ("return 2;", "debugger;\n\treturn 2;"),
    beside=_TYPESCRIPT_SERVER,
)
_ESLINT_CONFIG = 'export default [{ rules: { "no-debugger": "error" } }];\n'


def _component(file: str, text: str, *packages: str) -> Sample:
    files = {**_PACKAGE, "tsconfig.json": _TSCONFIG, "shapes.ts": _AREA, file: text}
    fault = ("area(2)", "area(missing)")
    return Sample(
        files, file, fault, "3:area", "shapes.ts:1", "size", packages=packages, beside=_TYPESCRIPT_SERVER
    )


_SCRIPT = 'import { area } from "./shapes";\nconst size = area(2);\n'
VUE = _component(
    "App.vue",
    f'<script setup lang="ts">\n{_SCRIPT}</script>\n\n<template>\n  <p>{{{{ size }}}}</p>\n</template>\n',
    "vue@3",
)
SVELTE = _component("App.svelte", f'<script lang="ts">\n{_SCRIPT}</script>\n\n<p>{{size}}</p>\n', "svelte@5")
ASTRO = _component("page.astro", f"---\n{_SCRIPT}---\n\n<p>{{size}}</p>\n")
GO = Sample(
    {
        "go.mod": "module sample\n\ngo 1.22\n",
        "shapes.go": "package sample\n\nfunc area(side int) int { return side * side }\n",
        "main.go": "package sample\n\nfunc Report() int {\n\treturn area(2)\n}\n"
        "\ntype Shape interface{ Sides() }\n",
    },
    "main.go",
    ("area(2)", "area(missing)"),
    "4:area",
    "shapes.go:3",
    "Report",
    "7:Shape",
)
RUST = Sample(
    {
        "Cargo.toml": '[package]\nname = "sample"\nversion = "0.1.0"\nedition = "2021"\n',
        "src/shapes.rs": "pub fn area(side: i32) -> i32 {\n    side * side\n}\n",
        "src/lib.rs": "mod shapes;\n\npub fn report() -> i32 {\n    shapes::area(2)\n}\n"
        "\npub trait Shape {}\n",
    },
    "src/lib.rs",
    ("area(2)", "area(missing)"),
    "4:area",
    "src/shapes.rs:1",
    "report",
    "7:Shape",
)
C = Sample(
    {
        "compile_commands.json": '[{"directory": "$ROOT", "file": "main.c", "command": "cc -c main.c"}]\n',
        "shapes.h": "static inline int area(int side) { return side * side; }\n",
        "main.c": '#include "shapes.h"\n\nint report(void) { return area(2); }\n'
        "struct Shape { int side; };\n",
    },
    "main.c",
    ("area(2)", "area(missing)"),
    "3:area",
    "shapes.h:1",
    "report",
    "4:Shape",
)
JAVA = Sample(
    {
        "Shapes.java": "class Shapes {\n    static int area(int side) { return side * side; }\n}\n",
        "Main.java": "class Main {\n    int report() {\n        return Shapes.area(2);\n    }\n}\n",
    },
    "Main.java",
    ("area(2)", "area(missing)"),
    "3:area",
    "Shapes.java:2",
    "report",
    "1:Main",
)
PHP = Sample(
    {
        "composer.json": "{}\n",
        "shapes.php": "<?php\nfunction area(int $side): int\n{\n    return $side * $side;\n}\n",
        "main.php": "<?php\nfunction report(): int\n{\n    return area(2);\n}\n",
    },
    "main.php",
    ("area(2)", "missing(2)"),
    "4:area",
    "shapes.php:2",
    "report",
)
LUA = Sample(
    {
        ".luarc.json": "{}\n",
        "shapes.lua": "local M = {}\nfunction M.area(side)\n    return side * side\nend\nreturn M\n",
        "main.lua": 'local shapes = require("shapes")\nfunction Report()\n    return shapes.area(2)\nend\n',
    },
    "main.lua",
    ("area(2)", "area(missing)"),
    "3:area",
    "shapes.lua:2",
    "Report",
)
GLEAM = Sample(
    {
        "gleam.toml": 'name = "sample"\nversion = "1.0.0"\n',
        "manifest.toml": "packages = []\n\n[requirements]\n",
        "src/shapes.gleam": "pub fn area(side: Int) -> Int {\n  side * side\n}\n",
        "src/sample.gleam": "import shapes\n\npub fn report() -> Int {\n  shapes.area(2)\n}\n",
    },
    "src/sample.gleam",
    ("area(2)", "area(missing)"),
    "4:area",
    "src/shapes.gleam:1",
    "report",
)
DART = Sample(
    {
        "pubspec.yaml": "name: sample\nenvironment:\n  sdk: ^3.0.0\n",
        "shapes.dart": "int area(int side) => side * side;\n",
        "main.dart": "import 'shapes.dart';\n\nint report() {\n  return area(2);\n}\n\nclass Shape {}\n",
    },
    "main.dart",
    ("area(2)", "area(missing)"),
    "4:area",
    "shapes.dart:1",
    "report",
    "7:Shape",
)
KOTLIN = Sample(
    {
        "shapes.kt": "fun area(side: Int): Int = side * side\n",
        "main.kt": "fun report(): Int {\n    return area(2)\n}\n\nclass Shape\n",
    },
    "main.kt",
    ("area(2)", "area(missing)"),
    "2:area",
    "shapes.kt:1",
    "report",
    "5:Shape",
)
_FSHARP_FILES = ("Shapes", *(f"user{number}" for number in range(_CROWD)), "Main")
_FSHARP_PROJECT = (
    '<Project Sdk="Microsoft.NET.Sdk">\n'
    "<PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>\n<ItemGroup>\n"
    + "".join(f'<Compile Include="{name}.fs" />\n' for name in _FSHARP_FILES)
    + "</ItemGroup>\n</Project>\n"
)
FSHARP = Sample(
    {
        "sample.fsproj": _FSHARP_PROJECT,
        "Shapes.fs": "module Shapes\n\nlet area side = side * side\n",
        "Main.fs": "module Main\n\nlet report () = Shapes.area 2\n\ntype Shape = { Side: int }\n",
    },
    "Main.fs",
    ("area 2", "area missing"),
    "3:area",
    "Shapes.fs:3",
    "report",
    "5:Shape",
    formats=False,
)
_FROZEN = "# frozen_string_literal: true\n\n"
RUBY = Sample(
    {
        "shapes.rb": f"{_FROZEN}class Square\nend\n",
        "main.rb": f"{_FROZEN}require_relative 'shapes'\n\ndef report\n  Square.new(2)\nend\n",
    },
    "main.rb",
    ("new(2)", "new(2"),
    "6:Square",
    "shapes.rb:3",
    "report",
    checks_imports=False,
)
SWIFT = Sample(
    {
        "Package.swift": "// swift-tools-version:5.9\nimport PackageDescription\n\n"
        'let package = Package(name: "sample", targets: [.target(name: "sample", path: "Sources")])\n',
        "Sources/shapes.swift": "func area(_ side: Int) -> Int { side * side }\n",
        "Sources/report.swift": "func report() -> Int {\n    area(2)\n}\n\nprotocol Shape {}\n",
    },
    "Sources/report.swift",
    ("area(2)", "area(missing)"),
    "2:area",
    "Sources/shapes.swift:1",
    "report",
    "5:Shape",
)
GRAPHQL = Sample(
    {
        ".graphqlrc.yml": "schema: schema.graphql\ndocuments: report.graphql\n",
        "schema.graphql": "type Query {\n  area: Int\n}\n",
        "report.graphql": "query Report {\n  area\n}\n",
    },
    "report.graphql",
    ("area", "missing"),
    "2:area",
    "schema.graphql:2",
    "Report",
)
MARKDOWN = Sample(
    {".marksman.toml": "", "other.md": "# shapes\n", "main.md": "# Report\n\nSee [[shapes]].\n"},
    "main.md",
    ("[[shapes]]", "[[missing]]"),
    "3:shapes",
    "other.md:1",
    "Report",
)


def _single(file: str, text: str, fault=None, use=None, line=None, symbol=None, hovers=True) -> Sample:
    return Sample({file: text}, file, fault, use, line and f"{file}:{line}", symbol, hovers=hovers)


_BASH = '#!/bin/bash\narea() {\n  echo "$1"\n}\narea 2\n'
_DOCKERFILE = "FROM scratch AS shapes\nFROM scratch\nCOPY --from=shapes /a /a\n"
_PRISMA = (
    'datasource db {\n  provider = "postgresql"\n}\n\nenum Kind {\n  SQUARE\n}\n\n'
    "model Shape {\n  id   Int  @id\n  kind Kind\n}\n"
)
_VIM = "function! Area(side)\n  return a:side * a:side\nendfunction\ncall Area(2)\n"
_CSS = ":root {\n  --side: 2px;\n}\n\n.report {\n  width: var(--side);\n}\n"
_HTML = '<html>\n<style>\n.a { width: 2px; }\n</style>\n<body>\n<p id="report">2</p>\n</body>\n</html>\n'
_YAML = "square: &shape 2\nside: 2\nreport: *shape\n"
BASH = _single("main.sh", _BASH, ("area 2", "area 2\nif"), "5:area", 2, "area")
VIM = _single("main.vim", _VIM, ("endfunction", "endif"), "4:Area", 1, "Area", hovers=False)
HTML = _single("index.html", _HTML, ("width: 2px;", "width 2px;"), "6:p", symbol="report")
TAILWIND = Sample(
    {
        **_PACKAGE,
        "tailwind.config.cjs": 'module.exports = { content: ["*.html"] };\n',
        "index.html": '<p class="flex">2</p>\n',
    },
    "index.html",
    ('"flex"', '"flex block"'),
    "1:flex",
    beside=_TYPESCRIPT_SERVER,
)

SAMPLES = {
    "astro": _with(ASTRO, {"astro.config.mjs": "export default {};\n"}),
    "basedpyright-langserver": PYTHON,
    "bashls": replace(_crowded(BASH, "source ./main.sh\narea 3\n"), helpers=("shellcheck",)),
    "biome": _with(LINTED, {"biome.json": "{}\n"}),
    "clangd": C,
    "dartls": _crowded(DART, "import 'shapes.dart';\n\nfinal size = area(3);\n"),
    "denols": _crowded(DENO, 'import { area } from "./shapes.ts";\narea(3);\n'),
    "dockerls": _single("Dockerfile", _DOCKERFILE, ("COPY", "COPIED"), "3:shapes", 1, "FROM", hovers=False),
    "emmet-language-server": replace(HTML, fault=None),
    "eslint": _with(LINTED, {"eslint.config.js": _ESLINT_CONFIG}, packages=("eslint",)),
    "fsharp": _crowded(FSHARP, "module User$NUMBER\n\nlet size = Shapes.area 3\n"),
    "gleam": GLEAM,
    "gopls": GO,
    "graphql": GRAPHQL,
    "intelephense": _crowded(PHP, "<?php\narea(3);\n"),
    "jdtls": JAVA,
    "kotlin-language-server": _crowded(KOTLIN, "val size$NUMBER = area(3)\n"),
    "lua-language-server": _crowded(LUA, 'require("shapes").area(3)\n'),
    "marksman": MARKDOWN,
    "oxlint": _with(LINTED, {".oxlintrc.json": "{}\n"}),
    "prismals": _single("schema.prisma", _PRISMA, ("Int ", "Missing "), "11:Kind", 5, "Shape"),
    "pylsp": replace(_crowded(PYTHON, "from shapes import area\n\narea(3)\n"), checks_imports=False),
    "pyright-langserver": PYTHON,
    "rubocop": _with(
        RUBY, {".rubocop.yml": ""}, fault=("  Square", "  unused = 2\n  Square"), beside="ruby-lsp"
    ),
    "ruby-lsp": _crowded(RUBY, "Square.new(3)\n"),
    "ruff": replace(
        PYTHON, fault=("from shapes", "import os\nfrom shapes"), beside="ty", checks_imports=False
    ),
    "rust-analyzer": RUST,
    "sourcekit-lsp": _crowded(SWIFT, "let size$NUMBER = area(3)\n"),
    "svelte": SVELTE,
    "tailwindcss": TAILWIND,
    "ty": PYTHON,
    "typescript-language-server": TYPESCRIPT,
    "typescript-native": TYPESCRIPT,
    "vimls": _crowded(VIM, "call Area(3)\n"),
    "vscode-css-language-server": _single("main.css", _CSS, ("width:", "width"), "6:side", 2, "report"),
    "vscode-html-language-server": HTML,
    "vscode-json-language-server": _single(
        "main.json", '{\n  "side": 2\n}\n', (": 2", " 2"), symbol="side", hovers=False
    ),
    "vue-language-server": VUE,
    "yamlls": _single("main.yaml", _YAML, ("side: 2", "side: [2"), "3:shape", 1, "report", hovers=False),
}
