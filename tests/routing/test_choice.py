from pathlib import Path

import pytest

from lspdeck.config import trust
from lspdeck.routing.choice import explain
from lspdeck.state.folders import managed_prefix
from tests.support.files import write, write_settings

PYRIGHT, TYPESCRIPT = "pyright-langserver", "typescript-language-server"


@pytest.mark.parametrize(
    ("programs", "files", "asked", "expected"),
    [
        ("rust-analyzer", "rs/Cargo.toml", "rs/src/a.rs", ("rust-analyzer", "rs")),
        ("rust-analyzer", "Cargo.toml rs/Cargo.toml", "rs/src/a.rs", ("rust-analyzer", ".")),
        ("gopls", "a/go.mod a/b/go.mod", "a/b/c/d.go", ("gopls", "a/b")),
        ("rust-analyzer rust-glancer", "Cargo.toml", "A.RS", ("rust-glancer", ".")),
        ("rust-analyzer", "../Cargo.toml", "a.rs", None),
        ("pylsp basedpyright-langserver", "setup.py", "a.py", ("basedpyright-langserver", ".")),
        (f"pylsp {PYRIGHT} ty", "", "deep/a.py", (PYRIGHT, ".")),
        (f"{PYRIGHT} ty", "ty.toml", "a.py", ("ty", ".")),
        (f"deno {TYPESCRIPT}", "deno.json", "a.ts", ("denols", ".")),
        (f"deno {TYPESCRIPT}", "deno.json package.json", "a.ts", (TYPESCRIPT, ".")),
        ("helm_ls yaml-language-server", ".git chart/Chart.yaml", "chart/a.yaml", ("helm-ls", "chart")),
        ("helm_ls yaml-language-server", ".git chart/Chart.yaml", "a.yaml", ("yamlls", ".")),
        ("prisma-language-server", "api/prisma/schema.prisma", "api/a.prisma", ("prismals", "api")),
        ("docker-langserver", "Dockerfile", "Dockerfile", ("dockerls", ".")),
        ("vim-language-server", ".git", ".vimrc", ("vimls", ".")),
        ("ruff", "pyproject.toml", "a.py", None),
        (PYRIGHT, "setup.py api/.venv/pyvenv.cfg", "api/src/a.py", (PYRIGHT, "api")),
        (PYRIGHT, "setup.py api/setup.py .venv/pyvenv.cfg", "api/src/a.py", (PYRIGHT, ".")),
        (
            TYPESCRIPT,
            "w/package.json w/node_modules/x/package.json",
            "w/node_modules/x/a.ts",
            (TYPESCRIPT, "w"),
        ),
    ],
)
def test_routes(machine, programs, files, asked, expected):
    machine.install(*programs.split())
    machine.files(*files.split())
    assert machine.route(asked) == expected


@pytest.mark.parametrize(
    ("program", "marker", "source", "definition"),
    [
        (
            "rust-analyzer",
            "Cargo.toml",
            "a.rs",
            {"Cargo.toml": '[workspace]\nmembers = ["in/*"]\nexclude = ["out"]'},
        ),
        ("gopls", "go.mod", "a.go", {"go.work": "go 1.22\r\nuse (\r\n\t./in/one // ./out/two\r\n)\r\n"}),
        (TYPESCRIPT, "package.json", "a.ts", {"package.json": '\ufeff{"workspaces": ["in/*"]}'}),
        (
            TYPESCRIPT,
            "package.json",
            "a.ts",
            {"package.json": '{"workspaces": {"packages": ["**", "!out/*"]}}'},
        ),
        (TYPESCRIPT, "package.json", "a.ts", {"pnpm-workspace.yaml": "packages:\n  - 'in/*'\n"}),
    ],
)
def test_members_share_their_workspace_as_root(machine, program, marker, source, definition):
    machine.install(program)
    machine.files(f"mono/in/one/{marker}", f"mono/out/two/{marker}")
    write(machine.root / "mono", definition)
    assert machine.route(f"mono/in/one/{source}") == (program, "mono")
    assert machine.route(f"mono/out/two/{source}") == (program, "mono/out/two")


def test_custom_entries_follow_the_catalog_unless_they_have_a_weight(machine):
    machine.install("ty", "aaa")
    machine.files("pyproject.toml")
    entry = '[servers.aaa]\ncommand = "aaa"\nfile_types = ["py", "d.mine"]\n'
    write_settings(entry)
    assert (machine.route("a.py"), machine.route("deep/a.d.mine")) == (("ty", "."), ("aaa", "."))
    write_settings(entry + "weight = 1")
    assert machine.route("a.py") == ("aaa", ".")
    write_settings(entry + 'root_markers = ["*.proj"]')
    machine.files("sub/my.proj")
    assert (machine.route("a.d.mine"), machine.route("sub/a.d.mine")) == (None, ("aaa", "sub"))


def test_a_broken_or_disabled_winner_yields_and_linters_come_along(machine):
    machine.install(PYRIGHT, "ty", "ruff")
    choice = machine.choice("a.py", broken={(PYRIGHT, str(machine.root))})
    assert [found.spec.id for found in (choice.main, *choice.broken, *choice.linters)] == [
        "ty",
        PYRIGHT,
        "ruff",
    ]
    write_settings('disabled = ["pyright"]\n[servers.ruff]\ndiagnostics = false')
    assert (machine.route("a.py"), machine.choice("a.py").linters) == (("ty", "."), [])


def test_the_three_refusals(machine):
    assert machine.choice("a.zzz").refusal() == "no known language server exists for .zzz"

    unmarked = machine.choice("a.rs")
    assert (
        "rust-analyzer: no project marker found (looked for Cargo.toml, rust-analyzer.toml)"
        in unmarked.refusal()
    )
    assert "operator" not in unmarked.refusal()
    assert unmarked.missing is None

    machine.files("Cargo.toml")
    assert machine.choice("a.rs").missing.id == "rust-glancer"
    assert machine.choice("a.rs").refusal() == (
        "no language server available for .rs: rust-glancer: command rust-glancer not found on PATH; "
        "rust-analyzer: command rust-analyzer not found on PATH. "
        "if the operator has not provided guidance, ask the operator whether to install it"
    )


def test_why_gives_every_candidate_a_reason(machine):
    machine.install(PYRIGHT, "ty", "ruff")
    machine.files("pyproject.toml")
    write(machine.bin, {"pylsp": ""})
    route = explain(machine.facts(), str(machine.root / "a.py"))
    assert (route.server, route.root, route.diagnostics_servers) == (PYRIGHT, ".", ["ruff"])
    assert {candidate.id: candidate.reason for candidate in route.candidates} == {
        PYRIGHT: "chosen (marker pyproject.toml, weight 10)",
        "basedpyright-langserver": "command basedpyright-langserver not found on PATH",
        "pylsp": f"{machine.bin}/pylsp has no execute permission",
        "ruff": "diagnostics only (marker pyproject.toml, weight 0)",
        "ty": f"behind {PYRIGHT}, which weighs 10 against -10",
    }


def test_the_order_of_the_places_for_a_binary(machine):
    machine.files(".venv/pyvenv.cfg")
    trust.grant(machine.root)
    machine.install("ty", into=(elsewhere := machine.root.parent / "elsewhere"))
    assert machine.choice("a.py", running={"ty": f"{elsewhere}/ty"}).main.binary == f"{elsewhere}/ty"
    managed = Path(managed_prefix("ty"), "bin")
    for folder in (machine.root.parent / "own", managed, machine.bin, machine.root / ".venv/bin"):
        machine.install("ty", into=folder)
        assert machine.choice("a.py").main.binary == str(folder / "ty")
    machine.install("mine", into=machine.root / "tools")
    write_settings('[servers.ty]\ncommand = "./tools/mine"')
    assert machine.choice("a.py").main.binary == str(machine.root / "tools/mine")


@pytest.mark.parametrize(
    "way", ["virtualenv", "PATH", "relative", "empty", "linked folder", "linked file", "configured"]
)
def test_no_way_leads_to_an_untrusted_workspaces_binary(machine, way):
    root, outside = machine.root, machine.root.parent / "outside"
    machine.install("ty", into=root / ".venv/bin" if way == "virtualenv" else root)
    machine.files(".venv/pyvenv.cfg")
    machine.environment["PATH"] = {"PATH": str(root), "relative": ".", "empty": ":/none"}.get(
        way, str(outside)
    )
    if way == "linked folder":
        outside.symlink_to(root)
    elif way == "linked file":
        outside.mkdir()
        (outside / "ty").symlink_to(root / "ty")
    elif way == "configured":
        write_settings('[servers.ty]\ncommand = "./ty"')
    assert machine.route("a.py") is None
    assert (
        "is passed over because the workspace is not trusted; run `lspdeck trust`"
        in machine.choice("a.py").refusal()
    )
    trust.grant(root)
    assert machine.route("a.py") == ("ty", ".")


def test_the_users_own_programs_count_when_the_workspace_is_the_home_folder(machine, monkeypatch):
    monkeypatch.setenv("HOME", str(machine.root))
    machine.install("ty", into=machine.root / ".local/bin")
    machine.environment["PATH"] = str(machine.root / ".local/bin")
    assert machine.route("a.py") == ("ty", ".")


def test_a_running_binary_does_not_outlast_its_trust_or_its_setting(machine):
    machine.install("ty", into=machine.root / "tools")
    running = {"ty": f"{machine.root}/tools/ty"}
    assert machine.route("a.py", running=running) is None
    trust.grant(machine.root)
    assert machine.route("a.py", running=running) == ("ty", ".")
    write_settings('[servers.ty]\ncommand = "another"')
    assert machine.route("a.py", running=running) is None
