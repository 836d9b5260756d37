"""What went wrong is counted and logged, and never raised into the application."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager

_logger = logging.getLogger("cacheledger_capture")
_warned: set[str] = set()
_dropped = 0


def dropped() -> int:
    """How many of this process's calls were answered, and have no usage in its logs."""
    return _dropped


def warn(message: str) -> None:
    """Each message is logged once. None may quote a request or a response."""
    if message not in _warned:
        _warned.add(message)
        _logger.warning("cacheledger_capture: %s", message)


def drop(reason: str) -> None:
    global _dropped
    _dropped += 1
    warn(f"a call was not recorded: {reason}. dropped() counts such calls.")


def named(error: Exception) -> str:
    """An exception's own text may quote a prompt. The system's words for its errors cannot."""
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else type(error).__name__


@contextmanager
def dropping_on_error() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        drop(named(error))


def _count_from_zero() -> None:
    global _dropped
    _dropped = 0


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_count_from_zero)
