import os
from pathlib import Path

from lspdeck.model.status import Failure, ServerRow
from lspdeck.routing import survey
from lspdeck.routing.card import build_status, detected
from lspdeck.routing.exposure import would_run
from lspdeck.routing.listing import list_servers
from lspdeck.state.failures import load_failures, save_failure
from lspdeck.state.folders import state_folder
from tests.support.files import write, write_settings
from tests.support.waiting import until

TYPESCRIPT = "typescript-language-server"


def rows(machine, *live):
    return {row.id: row for row in build_status(machine.facts(), list(live)).servers}


def test_the_card_lists_active_then_installed_then_missing(machine):
    machine.install("pyright-langserver", "ty", "ruff", "rust-analyzer", "gopls")
    machine.files("pyproject.toml", "a/rust-analyzer.toml", "z/crate/Cargo.toml", "x/y/z/go.mod")
    card = rows(machine, ServerRow("ruff", "failed", "ruff", failure=Failure("died")))
    assert [(row.id, row.state, row.root) for row in card.values()] == [
        ("ruff", "failed", "."),
        ("pyright-langserver", "idle", "."),
        ("rust-analyzer", "idle", "z/crate"),
        ("ty", "superseded", "."),
        ("basedpyright-langserver", "missing", "."),
        ("pylsp", "missing", "."),
        ("rust-glancer", "missing", "z/crate"),
    ]
    assert (card["ty"].superseded_by, card["rust-analyzer"].needs_trust) == ("pyright-langserver", True)


def test_superseding_is_by_root_on_the_card_and_by_binary_in_the_listing(machine):
    machine.install("deno", TYPESCRIPT, "biome")
    machine.files("web/package.json", "web/deno.json", "web/biome.json")
    assert (rows(machine)["denols"].state, rows(machine)["biome"].state) == ("superseded", "idle")
    machine.files("edge/deno.json")
    assert rows(machine)["denols"].state == "idle"
    listed = {row.spec.id: row.superseded_by for row in list_servers(machine.facts()) if row.binary}
    assert listed == {"biome": None, "denols": TYPESCRIPT, TYPESCRIPT: None}
    write_settings('disabled = ["typescript"]')
    assert not any(row.superseded_by for row in list_servers(machine.facts()))


def test_a_missing_server_is_incidental_until_a_file_needs_it(machine):
    machine.files(".git/HEAD", "node_modules/x/a.sh")
    assert rows(machine)["bashls"].incidental
    machine.files("a/b/c/d/run.SH")
    assert not rows(machine)["bashls"].incidental


def test_without_markers_the_card_shows_who_would_serve_the_files(machine):
    machine.install("ty")
    machine.files("script.py", "main.go", "main.rs")
    assert {row.id: row.state for row in rows(machine).values()} == {"ty": "idle", "gopls": "missing"}


def test_odd_folders_do_not_stop_the_scan(machine):
    machine.files("go/go.mod")
    (machine.root / "loop").symlink_to(machine.root)
    os.mkfifo(machine.root / "package.json")
    assert rows(machine)["gopls"].root == "go"


def test_the_scan_is_bounded_and_says_when_it_was_cut_short(machine, monkeypatch):
    monkeypatch.setattr(survey, "_NAMES_PER_FOLDER", 3)
    machine.files("a/go.mod", *(f"a/{number}.txt" for number in range(50)), "b/Cargo.toml")
    assert (rows(machine)["gopls"].root, build_status(machine.facts(), []).notes) == ("a", [])
    monkeypatch.setattr(survey, "_BUDGET_FOR_MARKERS", 15)
    assert "rust-analyzer" not in rows(machine)
    assert "too large to scan" in build_status(machine.facts(), []).notes[0]


def test_start_finds_roots_beyond_the_cards_reach(machine):
    machine.files("x/y/z/go.mod", "x/y/z/main.go")
    assert detected(machine.facts(), machine.facts().settings.server("gopls")) == []
    machine.install("gopls")
    facts = machine.facts()
    assert [facts.shown(found.root) for found in detected(facts, facts.settings.server("gopls"))] == ["x/y/z"]


def test_a_last_failure_outlasts_the_host(machine):
    machine.install("gopls")
    machine.files("go/go.mod")
    save_failure(str(machine.root), "gopls", "go", Failure("first", at=1))
    save_failure(str(machine.root), "gopls", "go", Failure("second", exit_code=2, at=2, retry_in_secs=10))
    row = rows(machine)["gopls"]
    assert (row.state, row.last_failure) == ("idle", Failure("second", exit_code=2, at=2))


def test_a_state_folder_that_cannot_be_written_loses_only_the_failure(root):
    blocked = Path(state_folder(str(root)))
    write(blocked.parent, {blocked.name: "a file in the folder's place"})
    save_failure(str(root), "gopls", ".", Failure("lost"))
    assert load_failures(str(root)) == {}


def test_the_confirmation_says_what_trust_would_run(machine, monkeypatch):
    monkeypatch.setenv("PATH", machine.facts().environment["PATH"])
    machine.install("rust-analyzer", "pyright-langserver")
    machine.files("Cargo.toml", "setup.py", ".venv/pyvenv.cfg", "package.json")
    machine.package(machine.root, "typescript", "5.9.0")
    machine.package(machine.root, TYPESCRIPT, program=TYPESCRIPT)
    entry = '[servers.gopls]\ncommand = "sh"\nargs = ["-c", "make all"]\nenv = { TOKEN = "secret" }'
    write(machine.root, {".lspdeck.toml": entry})
    assert would_run(str(machine.root)) == [
        ".lspdeck.toml, for gopls: sh -c 'make all'; env = {'TOKEN': '<redacted>'}",
        ".venv/bin/python, the project's Python interpreter",
        f"node_modules/.bin/{TYPESCRIPT}, as {TYPESCRIPT}",
        "node_modules/typescript/lib, the project's TypeScript",
        "rust-analyzer, which runs the project's build scripts, plugins or configuration",
    ]


def test_a_survey_is_kept_only_while_no_folder_has_changed(machine, monkeypatch):
    monkeypatch.setattr(survey, "_COARSEST_CLOCK_SECS", 0.02)
    machine.files("a/b/one.py")
    until(lambda: survey.survey(machine.facts()) is survey.survey(machine.facts()))
    machine.files("a/b/go.mod")
    assert survey.marked_folders(machine.facts(), "go.mod") == [f"{machine.root}/a/b"]
