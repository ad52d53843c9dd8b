from pathlib import Path

import pytest

from lspdeck.config import trust
from tests.support.files import write, write_settings

TYPESCRIPT = "typescript-language-server"


@pytest.fixture
def prefix(machine):
    """A prefix outside the workspace that holds typescript-language-server."""
    folder = machine.root.parent / "prefix"
    machine.package(folder, TYPESCRIPT, program=TYPESCRIPT)
    return folder


def test_a_launch_changes_with_the_binary_and_settings_but_not_with_the_caller(machine):
    machine.install("gopls")
    first = machine.launch("a.go")
    machine.environment["TERM"] = "other"
    write_settings("[servers.ty]\nweight = 1")
    assert machine.launch("a.go") == first
    write(machine.bin, {"gopls": "a newer one"})
    assert (second := machine.launch("a.go")) != first
    write_settings('[servers.gopls]\nenv = { GOFLAGS = "-v" }')
    assert machine.launch("a.go") != second


def test_pylsps_plugins_that_run_project_code_wait_for_trust_whatever_the_settings(machine):
    machine.install("pylsp")
    write_settings("[servers.pylsp]\nweight = 99\nsettings.pylsp.plugins.pylsp_mypy.enabled = true")
    plugins = machine.launch("a.py").settings["pylsp"]["plugins"]
    assert plugins["pylsp_mypy"] == plugins["pylsp_rope"] == {"enabled": False}
    trust.grant(machine.root)
    assert machine.launch("a.py").settings["pylsp"]["plugins"]["pylsp_mypy"] == {"enabled": True}


def test_an_untrusted_workspace_is_taken_out_of_the_environment(machine):
    machine.install("gopls")
    path = f".::bin:{machine.root}/tools:{machine.bin}"
    machine.environment |= {
        "PATH": path,
        "NODE_PATH": str(machine.root),
        "VIRTUAL_ENV": f"{machine.root}/.venv",
    }
    env = machine.launch("a.go").env
    assert (env["PATH"], env.get("NODE_PATH"), env.get("VIRTUAL_ENV")) == (str(machine.bin), None, None)
    trust.grant(machine.root)
    assert machine.launch("a.go").env["PATH"] == path


def test_servers_stay_offline_unless_their_entry_says_otherwise(machine):
    machine.install("gopls")
    machine.environment["GOPROXY"] = "direct"
    assert machine.launch("a.go").env["GOPROXY"] == "off"
    write_settings('[servers.gopls]\nenv = { GOPROXY = "direct" }')
    assert machine.launch("a.go").env["GOPROXY"] == "direct"


def test_python_prefers_the_settings_then_the_nearest_then_the_active_virtualenv(machine):
    machine.install("pyright-langserver", "python3")
    machine.files("venv/pyvenv.cfg", "venv/lib/python3.12/site-packages/x.py")

    def interpreter():
        return machine.launch("src/a.py").settings["python"]["pythonPath"]

    assert interpreter() == f"{machine.bin}/python3"
    machine.environment["VIRTUAL_ENV"] = "/active"
    assert interpreter() == "/active/bin/python"
    assert machine.launch("a.py").notes[0].startswith("venv is passed over")
    trust.grant(machine.root)
    assert interpreter() == f"{machine.root}/venv/bin/python"
    assert machine.launch("a.py").package_folders == (f"{machine.root}/venv/lib/python3.12/site-packages",)
    write_settings('[servers.pyright]\nsettings.python.pythonPath = "/mine"')
    assert interpreter() == "/mine"


def test_without_a_typescript_the_launch_says_what_to_do(machine, prefix):
    assert "npm install --save-dev typescript@6" in machine.launch("a.ts").obstacle.cure
    machine.package(machine.root, "typescript", "5.9.0")
    assert "lspdeck trust" in machine.launch("a.ts").obstacle.cure
    trust.grant(machine.root)
    assert machine.launch("a.ts").obstacle is None


def test_the_native_server_counts_only_for_typescript_7(machine, prefix):
    machine.package(prefix, "typescript", "6.0.3", program="tsc")
    assert machine.route("a.ts") == (TYPESCRIPT, ".")
    write(prefix, {"node_modules/typescript/package.json": '{"version": "7.0.0"}'})
    assert machine.route("a.ts") == ("typescript-native", ".")
    machine.package(machine.root, "typescript", "5.9.0")
    assert machine.route("a.ts") == (TYPESCRIPT, ".")


def test_the_native_server_is_suggested_only_to_projects_that_use_it(machine):
    assert machine.choice("a.ts").missing.id == TYPESCRIPT
    machine.package(machine.root, "typescript", "7.1.0")
    assert machine.choice("a.ts").missing.id == "typescript-native"


def test_yarn_plug_n_play_is_degraded_until_its_sdk_appears(machine, prefix):
    machine.package(prefix, "typescript", "6.0.3")
    machine.files(".pnp.cjs", "packages/a/package.json")
    trust.grant(machine.root)
    degraded = machine.launch("packages/a/a.ts")
    assert "corepack yarn dlx @yarnpkg/sdks base" in degraded.notes[0]
    assert (degraded.facts["typescript_source"], degraded.obstacle) == ("fallback", None)

    sdk = write(
        machine.root / ".yarn/sdks/typescript",
        {"package.json": '{"version": "5.9.0-sdk"}', "lib/tsserver.js": ""},
    )
    whole = machine.launch("packages/a/a.ts")
    assert (whole.init_options["tsserver"]["path"], whole.notes) == (f"{sdk}/lib/tsserver.js", ())
    assert whole.facts == {
        "typescript": "5.9.0-sdk",
        "typescript_source": "yarn-sdk",
        "typescript_path": ".yarn/sdks/typescript/lib",
    }
    write(sdk, {"lib/tsserver.js": "replaced"})
    assert machine.launch("packages/a/a.ts") != whole


def test_a_configured_typescript_wins_and_a_wrong_one_opens_no_door(machine, prefix):
    mine = machine.package(machine.root.parent / "mine", "typescript", "5.1.0")
    write_settings(f'[servers.typescript]\ninit_options.tsserver.path = "{mine}/lib"')
    launch = machine.launch("a.ts")
    assert (
        launch.init_options["tsserver"].items() >= {"path": f"{mine}/lib", "useSyntaxServer": "never"}.items()
    )
    assert (launch.facts["typescript_source"], launch.facts["typescript"]) == ("configured", "5.1.0")
    assert launch.obstacle is None
    write_settings(f'[servers.typescript]\ninit_options.tsserver.path = "{mine}/gone"')
    assert "is missing" in machine.launch("a.ts").obstacle.cause


def test_vue_needs_a_typescript_server_with_its_plugin(machine):
    vue = machine.root.parent / "vue"
    machine.package(vue, "@vue/language-server", program="vue-language-server")
    plugin = machine.package(vue, "@vue/typescript-plugin")
    machine.package(vue, "typescript", "6.0.3")
    assert f"lspdeck install {TYPESCRIPT}" in machine.launch("a.vue").obstacle.cure
    machine.package(machine.root.parent / "prefix", TYPESCRIPT, program=TYPESCRIPT)
    launch = machine.launch("a.vue")
    assert (launch.obstacle, launch.companion.spec.language_id("a.vue")) == (None, "vue")
    assert launch.companion.init_options["plugins"][0]["location"] == str(plugin)


def test_a_tcp_server_has_no_command_line(machine):
    write_settings('[servers.remote]\ntcp = "localhost:6008"\nfile_types = ["gd"]')
    assert (machine.choice("a.gd").main.binary, machine.launch("a.gd").argv) == ("localhost:6008", ())


@pytest.mark.parametrize(
    ("files", "toolchain"),
    [
        ({}, "stable-host"),
        ({"rust-toolchain": "nightly\n"}, "nightly-host"),
        ({"rust-toolchain.toml": '[toolchain]\nchannel = "nightly-2025-01-01"'}, "nightly-2025-01-01-host"),
    ],
)
def test_rust_gets_the_library_of_rustups_toolchain_or_says_how_to_add_it(machine, home, files, toolchain):
    machine.install("rust-analyzer", "rustc", "rustup")
    trust.grant(write(machine.root, {"Cargo.toml": "", **files}))
    names = ("stable-host", "nightly-host", "nightly-2025-01-01-host")
    write(home / ".rustup/toolchains", {f"{name}/bin/rustc": "" for name in names})
    write(home / ".rustup", {"settings.toml": 'default_toolchain = "stable-host"'})
    without = machine.launch("a.rs")
    assert "rustup component add rust-src" in without.notes[0]

    library = home / f".rustup/toolchains/{toolchain}/lib/rustlib/src/rust/library"
    write(library, {"Cargo.toml": "", "core/src/lib.rs": ""})
    launch = machine.launch("a.rs")
    assert launch != without
    assert [link.resolve() for link in Path(launch.env["RUST_SRC_PATH"]).iterdir()] == [library / "core"]


def test_a_wrapped_typescript_server_starts_unless_it_would_load_the_checkouts(machine):
    machine.install(TYPESCRIPT)
    assert machine.launch("a.ts").obstacle is None
    machine.files(".vscode/pnpify/typescript/lib/tsserver.js")
    assert machine.launch("a.ts").obstacle is not None
