"""Finding out whether an installed server works: a version probe, and the handshake that decides."""

import asyncio
import os
import re
import shlex
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from lspdeck.client.causes import REJECTED_ARGUMENTS, explain, explain_unstartable
from lspdeck.client.handshake import handshake
from lspdeck.client.output import Output
from lspdeck.install.needs import how_to_install
from lspdeck.install.running import run
from lspdeck.model.server import Launch, ServerSpec
from lspdeck.model.status import Failure, InstallCheck
from lspdeck.routing.binaries import binary_of, why_not_found
from lspdeck.routing.facts import Facts
from lspdeck.routing.launch import plan_launch
from lspdeck.routing.plan import Assignment

PROBE_SECS = 5.0


async def check_install(facts: Facts, spec: ServerSpec, version_only: bool = False) -> InstallCheck:
    """Runs in the workspace when it is trusted, else in an empty folder. A TCP server has no probe."""
    binary = binary_of(facts, spec, facts.workspace)
    if binary is None:
        failure = Failure(why_not_found(facts, spec, facts.workspace), how_to_install(spec), at=time.time())
        return InstallCheck(spec.id, passed=False, failure=failure)
    with nullcontext(facts.workspace) if facts.settings.trusted else empty_folder() as root:
        return await check_program(facts, Assignment(spec, root, binary), version_only)


async def check_program(facts: Facts, assignment: Assignment, version_only: bool = False) -> InstallCheck:
    launch = plan_launch(facts, assignment)
    check = InstallCheck(launch.spec.id, passed=False, path=assignment.binary)
    if launch.argv:
        check.failure = await _probe(launch, check)
    if not (version_only and launch.argv):
        check.failure = await handshake(launch)
        check.handshake = check.failure.cause if check.failure else "ok"
    check.passed = check.failure is None
    return check


@contextmanager
def empty_folder() -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="lspdeck-check-", ignore_cleanup_errors=True) as folder:
        yield os.path.realpath(folder)


async def _probe(launch: Launch, check: InstallCheck) -> Failure | None:
    """Fill in the check's `version_check` and `version`."""
    argv = (launch.argv[0], *launch.spec.version_args)
    output = Output(launch.spec.env.values())
    try:
        async with asyncio.timeout(PROBE_SECS):
            exit_code = await run(argv, launch.root, launch.env, output.add_log_message)
    except TimeoutError:
        check.version_check = "timed out"
        cause = f"`{shlex.join(argv)}` did not finish within {PROBE_SECS:g} s"
        return Failure(cause, stderr=output.evidence(), at=time.time())
    except OSError as error:
        check.version_check = "spawn failed"
        return explain_unstartable(argv[0], error)
    if exit_code:
        check.version_check = f"failed with exit {exit_code}"
        failure = explain(launch.spec, output.evidence(), exit_code)
        if failure.cure == REJECTED_ARGUMENTS.cure:
            failure.cure = "many healthy servers have no such option; check without --version-only"
        return failure
    check.version_check = "ok"
    check.version = next((line.strip() for line in output.lines() if re.search(r"\d[.-]\d", line)), None)
    return None
