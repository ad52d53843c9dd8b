"""Runs in the installed environment: makes each call that it reads through `lspdeck.Engine`, and times it."""

import asyncio
import json
import sys
import time

from lspdeck import Engine


async def main() -> None:
    async with Engine() as engine:
        for line in sys.stdin:
            request = json.loads(line)
            began = time.perf_counter()
            answer = await engine.call(request["method"], **request["params"])
            taken = (time.perf_counter() - began) * 1000
            reply = (
                {"result": [taken, repr(answer)]} if answer.outcome == "complete" else {"error": repr(answer)}
            )
            print(json.dumps({"id": request["id"], **reply}), flush=True)


asyncio.run(main())
