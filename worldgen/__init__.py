"""Generate tested symbolic world models, and plan in them. The names in `__all__` are public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from worldgen.errors import InputError, LimitError, WorldgenError
    from worldgen.findings import Finding

__version__ = "0.1.0"

# Each name is imported on first use, so that a program pays only for the parts it calls.
_HOMES = {
    "Finding": "findings",
    "InputError": "errors",
    "LimitError": "errors",
    "WorldgenError": "errors",
}

__all__ = [
    "Finding",
    "InputError",
    "LimitError",
    "WorldgenError",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
