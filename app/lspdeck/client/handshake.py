"""The real test of an install: the server starts, answers `initialize`, and stops."""

from lspdeck.client.server import Server
from lspdeck.client.session import ServerGone
from lspdeck.model.server import Launch
from lspdeck.model.status import Failure


async def handshake(launch: Launch) -> Failure | None:
    server = Server(launch)
    try:
        await server.start()
    except ServerGone as gone:
        return gone.failure
    finally:
        await server.stop()
    return None
