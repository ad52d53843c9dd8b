"""The long soak: `make soak`, or `python -m tests.soak --operations 2000 --seed 3`."""

import argparse
import asyncio
import os
import sys
import tempfile
from pathlib import Path

from tests.soak.run import Soak
from tests.support.servers import TEST_PATH

MEMORY_GROWTH_MB = 15
LONGEST_SECS = 3600

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--operations", type=int, default=10_000)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--python-server", default="pyright-langserver")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as scratch:
    os.environ |= {f"XDG_{kind}_HOME": f"{scratch}/{kind}" for kind in ("CONFIG", "DATA", "STATE")}
    os.environ["PATH"] = TEST_PATH
    root = Path(scratch, "project").resolve()
    soak = Soak(root, options.seed, [options.python_server, "typescript-language-server", "gopls"])
    asyncio.run(asyncio.wait_for(soak.run(options.operations, kills_per_operation=0.01), LONGEST_SECS))

print(*soak.wrong, sep="\n")
print("outcomes:", dict(soak.outcomes))
print("meanwhile:", dict(soak.events))
print("the host's megabytes, descriptors and children over the second half:", *soak.gauges)
memory, descriptors, children = zip(*soak.gauges, strict=True)
grew = (
    memory[-1] - memory[0] > MEMORY_GROWTH_MB
    or min(descriptors[-3:]) > max(descriptors[:3])
    or max(children) > 5
)
print(f"{len(soak.wrong)} wrong answers; {'the host grew' if grew else 'no growth'}")
sys.exit(bool(soak.wrong or grew))
