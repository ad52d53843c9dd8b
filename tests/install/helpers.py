import sys
from pathlib import Path

import psutil

from tests.support.waiting import eventually

# A real server that is always there, for stand-in packages and wrapper scripts to lead to.
TY = str(Path(sys.executable).with_name("ty"))
WORKS = f"exec {TY} server"


def npm_gives(machine, server):
    """npm installs a vim-language-server that runs this shell text."""
    machine.script("server", server)
    programs = '"$3/node_modules/.bin"'
    copy = f"cp {machine.programs}/server {programs}/vim-language-server"
    machine.script("npm", f"mkdir -p {programs}; {copy}; echo added 1 package")


async def started(pid_file):
    """The process whose id a script writes to this file."""
    await eventually(lambda: pid_file.exists() and pid_file.read_text().endswith("\n"))
    return psutil.Process(int(pid_file.read_text()))
