"""Times as JSON logs hold them."""

from datetime import UTC, datetime

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.times import parse_instant

Time = str | int | float


def instant(value: Time) -> datetime:
    """From text, or from seconds to nanoseconds since 1970. A time without a zone is UTC."""
    try:
        if not isinstance(value, str):
            if 10**9 <= value < 10**10:
                return datetime.fromtimestamp(value, UTC)
            if 10**16 <= value < 10**19:
                value = int(value)  # so large a float prints with an exponent, as if it had been rounded
        elif value[4:5] == "-":  # the usual case, which is worth a short cut
            moment = datetime.fromisoformat(value)
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    except ValueError:
        pass
    try:
        return parse_instant(str(value).strip(), _refuse_order, ".".__eq__)
    except (BadRecord, BadFile) as error:
        raise BadRecord(f"its time {error}") from None


def start(value: Time | None) -> datetime:
    if not value:
        raise BadRecord("the call has no start time")
    return instant(value)


def optional_instant(value: Time | None) -> datetime | None:
    return instant(value) if value else None


def _refuse_order(_separator: str) -> str:
    raise BadRecord("could be day first or month first. Write it as 2026-04-30 17:45:00")
