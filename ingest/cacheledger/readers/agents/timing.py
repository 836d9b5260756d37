"""Agents log when an answer arrived. The cache's clock starts with the request."""

from datetime import datetime, timedelta

# A prompt older than this did not start the request: the machine slept, or the client retried.
_NO_WAIT, _LONGEST_WAIT = timedelta(0), timedelta(minutes=10)


def request_start(prompted_at: datetime | None, answered_at: datetime) -> datetime:
    """The time of the user's message or tool result that the call answers, where that is plausible."""
    if prompted_at and _NO_WAIT <= answered_at - prompted_at <= _LONGEST_WAIT:
        return prompted_at
    return answered_at
