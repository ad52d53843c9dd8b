"""Installs by the real package managers. Go and Cargo get their package from a registry on disk."""

import hashlib
import json
import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from lspdeck.install.checks import check_install
from lspdeck.install.managed import install
from lspdeck.model.server import Recipe
from tests.install.helpers import TY
from tests.support.files import write
from tests.support.servers import TEST_PATH, require

# Taken before the tests' empty home replaces it, since it says where this machine's registries are.
USERS_ENVIRONMENT = {**os.environ, "PATH": os.pathsep.join([TEST_PATH, os.environ["PATH"]])}


async def assert_installs(machine, spec, environment):
    output = []
    check = await install(machine.facts(environment), spec, output.append)
    assert check.passed, "\n".join([*output[-20:], str(check.failure)])
    return check.path


@pytest.mark.parametrize(
    ("name", "installer", "data"),
    [("dockerls", "npm", "my data"), ("pylsp", "sh", "my data"), ("marksman", "micromamba", "data")],
)
async def test_a_recipe_gives_a_server_that_needs_no_environment(
    machine, home, monkeypatch, name, installer, data
):
    monkeypatch.setenv("XDG_DATA_HOME", str(home / data))
    if shutil.which(installer, path=USERS_ENVIRONMENT["PATH"]) is None:
        pytest.skip(f"{installer} is not installed")
    path = await assert_installs(machine, machine.spec(name), USERS_ENVIRONMENT)
    check = await check_install(machine.facts(), machine.spec(name))
    assert (check.passed, check.path) == (True, path)


async def test_go(machine, tmp_path):
    require("go")
    module, manifest = "example.invalid/zls", "module example.invalid/zls\n"
    run = f'syscall.Exec("{TY}", []string{{"ty", "server"}}, nil)'
    source = f'package main\nimport "syscall"\nfunc main() {{ {run} }}'
    versions = write(
        tmp_path / "proxy" / module / "@v",
        {"list": "v1.0.0\n", "v1.0.0.info": '{"Version": "v1.0.0"}', "v1.0.0.mod": manifest},
    )
    with zipfile.ZipFile(versions / "v1.0.0.zip", "w") as archive:
        archive.writestr(f"{module}@v1.0.0/go.mod", manifest)
        archive.writestr(f"{module}@v1.0.0/main.go", source)
    local = {"GOPROXY": (tmp_path / "proxy").as_uri(), "GOSUMDB": "off", "GOFLAGS": "-modcacherw"}
    spec = replace(machine.spec("zls"), install=(Recipe("go", (f"{module}@latest",)),))
    await assert_installs(machine, spec, {**os.environ, **local})


async def test_cargo(machine, home, tmp_path):
    require("cargo", "rustc")
    run = f'std::process::Command::new("{TY}").arg("server").status().unwrap();'
    crate = {
        "Cargo.toml": '[package]\nname = "zls"\nversion = "1.0.0"\nedition = "2021"\n',
        "src/main.rs": f"fn main() {{ {run} }}",
    }
    registry = tmp_path / "registry"
    write(registry / "zls-1.0.0", crate)
    archive = Path(shutil.make_archive(registry / "zls", "gztar", registry, "zls-1.0.0"))
    checksum = hashlib.sha256(archive.read_bytes()).hexdigest()
    archive.rename(registry / "zls-1.0.0.crate")
    entry = {"name": "zls", "vers": "1.0.0", "deps": [], "features": {}, "cksum": checksum}
    write(registry, {"index/3/z/zls": json.dumps(entry)})
    sources = f'[source.crates-io]\nreplace-with = "disk"\n[source.disk]\nlocal-registry = "{registry}"\n'
    write(home, {".cargo/config.toml": sources})
    spec = replace(machine.spec("zls"), install=(Recipe("cargo", ("zls",)),))
    await assert_installs(machine, spec, {**os.environ, "CARGO_HOME": str(home / ".cargo")})
