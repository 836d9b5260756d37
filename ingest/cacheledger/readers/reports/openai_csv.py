"""The time columns that OpenAI's usage and cost CSVs share."""

from datetime import datetime

from cacheledger.errors import BadFile
from cacheledger.files.table import Row
from cacheledger.readers.reports.buckets import Period, period

TIMES = (("start_time", "start_time_iso"), ("end_time", "end_time_iso"))


def row_period(row: Row) -> Period:
    start, end = TIMES
    return period(_instant(row, start), _instant(row, end))


def _instant(row: Row, columns: tuple[str, str]) -> datetime:
    """Epoch seconds come first, since some ISO times lack an offset. A spreadsheet may have rounded them."""
    try:
        return row.required_instant(columns)
    except BadFile:
        if row.text(columns[1]) is None:
            raise
        return row.required_instant(columns[1])
