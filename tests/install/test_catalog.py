"""What must hold for the entries of the catalog, beyond their schema."""

import os
import re
from collections import Counter

import pytest

from lspdeck.config.catalog import load_catalog
from lspdeck.routing.choice import choose
from scripts.conformance.samples import SAMPLES
from tests.support.files import write

CATALOG = load_catalog()


@pytest.mark.parametrize("spec", CATALOG.values(), ids=CATALOG)
def test_an_entry_is_complete(spec):
    assert spec.name
    assert spec.homepage.startswith("https://")
    assert spec.install_hint
    assert spec.root_markers
    assert set(spec.language_ids) <= set(spec.file_types)
    for cause in spec.causes:
        assert not re.search(cause.pattern, ""), "it would explain every failure"


def test_no_name_stands_for_two_servers():
    names = Counter(name.lower() for spec in CATALOG.values() for name in (spec.id, *spec.aliases))
    assert [name for name, uses in names.items() if uses > 1] == []


def test_servers_agree_on_the_language_of_a_script():
    for file_type in ("py", "ts", "tsx", "js", "jsx", "cs", "rb", "rs", "kt"):
        path = f"file.{file_type}"
        languages = {spec.language_id(path) for spec in CATALOG.values() if spec.file_type(path)}
        assert len(languages) == 1 and file_type not in languages, path


@pytest.mark.parametrize("server_id", ["biome", "lua-language-server"])
def test_a_server_whose_json_settings_can_name_code_needs_trust(server_id):
    assert CATALOG[server_id].runs_project_code


def test_the_conformance_run_has_a_sample_for_every_server_that_it_installs():
    for spec in CATALOG.values():
        if any(recipe.via in ("npm", "pip", "conda") for recipe in spec.install):
            sample = SAMPLES[spec.id]
            assert spec.file_type(sample.file)
            assert sample.fault is None or sample.files[sample.file].count(sample.fault[0]) >= 1


@pytest.mark.parametrize(
    ("marker", "file", "winner"),
    [
        ("package.json", "a.tsx", "typescript-language-server"),
        ("package.json", "a.vue", "vue-language-server"),
        ("package.json", "a.svelte", "svelte"),
        ("tailwind.config.js", "a.css", "vscode-css-language-server"),
        ("tailwind.config.js", "a.HTML", "vscode-html-language-server"),
        ("deno.json", "a.ts", "denols"),
        ("pyproject.toml", "a.py", "pyright-langserver"),
        ("Cargo.toml", "a.rs", "rust-glancer"),
        ("Gemfile", "a.rb", "ruby-lsp"),
        ("Chart.yaml", "a.yaml", "helm-ls"),
        ("README.md", "a.yaml", "yamlls"),
        ("README.md", "a.cs", "roslyn-language-server"),
        ("composer.json", "a.php", "phpactor"),
        ("flake.nix", "a.nix", "nixd"),
        ("build.gradle.kts", "a.kt", "kotlin-lsp"),
        (".dockerignore", "Dockerfile", "docker-language-server"),
    ],
)
def test_the_preferred_server_wins_when_all_are_installed(machine, root, marker, file, winner):
    for spec in CATALOG.values():
        machine.script(spec.command, "exit 1")
    write(root, {marker: "", file: "", ".git/HEAD": ""})
    assert choose(machine.facts(), os.path.join(root, file)).main.spec.id == winner
