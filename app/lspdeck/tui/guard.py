"""Keeping a fault in one part of the dashboard from ending the process that hosts the engine."""

from textual.message import Message
from textual.message_pump import MessagePump


class Guarded(MessagePump):
    """Textual stops a widget for good when one of its handlers raises. This one reports, and carries on."""

    async def _dispatch_message(self, message: Message) -> None:
        try:
            await super()._dispatch_message(message)
        except Exception as error:
            self.app._handle_exception(error)
