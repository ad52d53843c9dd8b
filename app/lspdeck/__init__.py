"""A dashboard for language servers, and the same warm servers for programs and coding agents."""

# Every command imports this file, so the interface loads only when one of its names is used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from lspdeck.api import Engine
    from lspdeck.model.answer import Action, Answer, Diagnostic, FileChange, Location, Span, Symbol
    from lspdeck.model.errors import DeckError
    from lspdeck.model.events import Progress

__all__ = [
    "Action",
    "Answer",
    "DeckError",
    "Diagnostic",
    "Engine",
    "FileChange",
    "Location",
    "Progress",
    "Span",
    "Symbol",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'lspdeck' has no attribute {name!r}")
    from lspdeck import api
    from lspdeck.model import answer, errors, events

    return next(getattr(module, name) for module in (api, answer, errors, events) if hasattr(module, name))
