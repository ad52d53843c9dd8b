import json

import pytest

from lspdeck.config.editing import save
from lspdeck.config.importing import draft_import
from lspdeck.config.settings import user_file
from lspdeck.model.errors import Invalid
from tests.config.support import settings_of
from tests.support.files import write, write_settings


def run_import(root, content, name="settings.json"):
    write(root, {name: content if isinstance(content, str) else json.dumps(content, indent=2)})
    draft, _ = draft_import(str(root / name), user_file())
    save(draft)
    return draft


FORTRAN = {"command": "fortls", "args": ("--quiet",), "file_types": ("f90",), "origin": "custom"}
CASES = {
    "daemon": (
        "config.json",
        {
            "model": "any",
            "daemon": {
                "port": 1,
                "lsp": {
                    "enabled": False,
                    "idle_timeout_secs": 90,
                    "servers": {
                        "gopls": {"command": "/srv/gopls-next"},
                        "rust-glancer": {
                            "disabled": True,
                            "init_options": {"diagnostics": {"onSave": False}},
                        },
                        "fortran": {"command": "fortls", "args": ["--quiet"], "file_types": ["f90"]},
                    },
                },
            },
        },
        {
            None: {"enabled": False, "idle_timeout_secs": 90},
            "gopls": {"command": "/srv/gopls-next", "args": ("serve",)},
            "rust-glancer": {"disabled": True, "init_options": {"diagnostics": {"onSave": False}}},
            "fortran": FORTRAN,
        },
    ),
    "array of tables": (
        "config.toml",
        'theme = "dark"\n[[lsp]]\nname = "fortran"\ncommand = "fortls"\nargs = ["--quiet"]\n'
        'extensions = [".f90"]\ndiagnostics = false\n',
        {"fortran": FORTRAN | {"diagnostics": False}},
    ),
    "argv commands": (
        "settings.json",
        {
            "lsp": {
                "enabled": True,
                "autoInstall": True,
                "disabled": ["biome", "yaml-ls"],
                "idleTimeoutSec": 0,
                "servers": {
                    "pyright": {"command": ["/srv/wrapper"]},
                    "fortran": {
                        "command": ["fortls", "--quiet"],
                        "extensions": [".f90"],
                        "rootMarkers": ["fpm.toml"],
                        "env": {"LEVEL": "1"},
                        "initialization": {"threads": 2},
                    },
                },
            }
        },
        {
            None: {"auto_install": True, "idle_timeout_secs": 0},
            "yamlls": {"disabled": True},
            "pyright-langserver": {"command": "/srv/wrapper", "args": (), "weight": 10},
            "fortran": FORTRAN
            | {"root_markers": ("fpm.toml",), "env": {"LEVEL": "1"}, "init_options": {"threads": 2}},
        },
    ),
    "extension to language": (
        "config.json",
        {
            "version": 1,
            "lsp": {
                "enabled": True,
                "servers": {
                    "fortran": {
                        "command": "fortls",
                        "args": ["--quiet"],
                        "transport": "stdio",
                        "extensionToLanguage": {".f90": "fortran"},
                        "settings": {"fortls": {"root": "${workspaceFolder}"}},
                        "workspaceFolder": "src",
                        "startupTimeoutMilliseconds": 20000,
                        "shutdownTimeoutMilliseconds": 2500,
                    }
                },
            },
        },
        {
            "fortran": FORTRAN
            | {
                "language_ids": {"f90": "fortran"},
                "settings": {"fortls": {"root": "${workspaceFolder}"}},
                "workspace_folder": "src",
                "startup_timeout_secs": 20,
                "shutdown_timeout_secs": 2.5,
            }
        },
    ),
    "agent block": (
        "config.json",
        {
            "agent": {
                "lsp": {
                    "team-go": {
                        "name": "Team gopls",
                        "command": ["/srv/bin/go-server"],
                        "language": "golang",
                        "documentLanguageId": "go",
                        "extensions": ["go"],
                        "markers": ["go.mod"],
                        "env": {"GOFLAGS": "-tags=team"},
                    }
                }
            }
        },
        {"team-go": {"name": "Team gopls", "language_ids": {"go": "go"}, "root_markers": ("go.mod",)}},
    ),
    "direct block": (
        "project.json",
        {
            "lsp": {
                "deno": False,
                "clangd": {"enabled": False},
                "team-rust": {"adapter": "rust", "command": ["/srv/ra"]},
                "remote": {"endpoint": "tcp://127.0.0.1:6008", "language": "lua"},
            }
        },
        {
            "denols": {"disabled": True},
            "clangd": {"disabled": True},
            "team-rust": {
                "command": "/srv/ra",
                "file_types": ("rs",),
                "weight": 1,
                "runs_project_code": True,
            },
            "remote": {"tcp": "127.0.0.1:6008", "file_types": ("lua",)},
        },
    ),
    "plugin file": (
        ".lsp.json",
        {
            "fortran": {
                "command": "fortls",
                "args": ["--quiet"],
                "extensionToLanguage": {".f90": "fortran"},
                "initializationOptions": {"includes": ["inc"]},
                "settings": {},
                "diagnostics": True,
                "startupTimeout": 3000,
                "restartOnCrash": True,
                "maxRestarts": 4,
            }
        },
        {
            "fortran": FORTRAN
            | {"init_options": {"includes": ["inc"]}, "startup_timeout_secs": 3, "max_failures": 5}
        },
    ),
    "opencode": (
        "opencode.jsonc",
        '{ // mine\n"$schema": "https://example.invalid/a", /* "lsp": false */\n"lsp": {\n'
        '"typescript": {"disabled": true,},\n'
        '"fortran": {"command": ["fortls", "--quiet"], "extensions": [".f90"]},}}',
        {"typescript-language-server": {"disabled": True}, "fortran": FORTRAN},
    ),
    "a name with spaces": (
        "opencode.json",
        {"lsp": {"my fortran": {"command": ["fortls", "--quiet"], "extensions": [".f90"]}}},
        {"my-fortran": FORTRAN},
    ),
    "opencode switched off": ("opencode.json", {"lsp": False}, {None: {"enabled": False}}),
}


@pytest.mark.parametrize("saved_on_windows", [False, True])
@pytest.mark.parametrize("case", CASES)
def test_each_format_imports_and_a_second_time_changes_nothing(root, case, saved_on_windows):
    name, content, expected = CASES[case]
    text = content if isinstance(content, str) else json.dumps(content, indent=2)
    if saved_on_windows:
        text = "\ufeff" + text.replace("\n", "\r\n")
    run_import(root, text, name)
    settings = settings_of(root)
    for server_id, keys in expected.items():
        holder = settings.servers[server_id] if server_id else settings
        assert {key: getattr(holder, key) for key in keys} == keys
    again = run_import(root, text, name)
    assert again.after == again.before


@pytest.mark.parametrize(
    "existing",
    [
        '# mine\ndisabled = ["ruff"]\n\n[servers.pyright]\nweight = 4\n',
        '# mine\ndisabled = ["ruff"]\nservers.pyright.weight = 4\nread_only = false\n',
        '# mine\ndisabled = ["ruff"]\nservers = { pyright = { weight = 4 } }',
        '# mine\ndisabled = ["ruff"]\n[servers]\npyright = { weight = 4 }\n',
        '# mine\ndisabled = ["ruff"]\n[servers.pyright]\nweight = 4\n[servers.ty]\n[servers.pyright.env]',
    ],
)
def test_an_import_merges_with_what_is_there_however_it_is_written(root, existing):
    file = write_settings(existing)
    name, content, _ = CASES["argv commands"]
    run_import(root, content, name)
    settings = settings_of(root)
    assert (settings.server("pyright").weight, settings.server("pyright").command) == (4, "/srv/wrapper")
    assert [spec.id for spec in settings.servers.values() if spec.disabled] == ["biome", "ruff", "yamlls"]
    assert (settings.auto_install, settings.server("fortran").env) == (True, {"LEVEL": "1"})
    assert file.read_text().startswith("# mine\n")


def test_the_diff_hides_the_values_of_env(root):
    write_settings('[servers.gopls]\nenv = { OLD = "first-secret" }\n')
    draft = run_import(root, {"lsp": {"gopls": {"env": {"NEW": "second-secret"}}}})
    assert "NEW" in draft.diff("config.toml")
    assert "secret" not in draft.diff("config.toml")
    assert settings_of(root).server("gopls").env["NEW"] == "second-secret"


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ({"gopls": {"transport": "socket"}}, "lsp.gopls.transport cannot be honoured"),
        (
            {"gopls": {"extentions": []}},
            "lsp.gopls.extentions is a key that lspdeck cannot honour; did you mean",
        ),
        ({"servers": {}, "warmUp": True}, "lsp.warmUp is a key that lspdeck cannot honour"),
        ({"gopls": {"command": []}}, r"lsp.gopls.command\[0\] must be"),
        ({"gopls": {"startupTimeout": "5s"}}, "startupTimeout must be a number of milliseconds"),
        ({"gopls": {"env": {"KEY": "{env:TOKEN}"}}}, "lsp.gopls.env.KEY uses {env:TOKEN}"),
        ({"gopls": {"settings": {"a": {"b": None}}}}, "gopls.settings.a.b is null"),
        ({"mine": {"command": ["mine-ls"]}}, "servers.mine needs file_types"),
        ({"mine": {"adapter": "nothing"}}, "unknown server nothing"),
        ({"rust": False, "rust-analyzer": False}, "defines rust-analyzer a second time"),
        (None, "has no language server settings"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name_and_nothing_is_written(root, block, message):
    file = write_settings("# mine\n")
    with pytest.raises(Invalid, match=message):
        run_import(root, {"lsp": block})
    assert file.read_text() == "# mine\n"


def test_a_server_goes_ahead_of_the_built_in_entry_for_the_same_program(root):
    run_import(root, {"lsp": {"mine": {"command": ["gopls", "-rpc.trace"], "extensions": [".go"]}}})
    order = [spec.id for spec in settings_of(root).ranked]
    assert order.index("mine") < order.index("gopls")
