"""Cursor's usage CSV. A row sums the calls of one agent turn, and its four token columns are disjoint."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.input_file import InputFile
from cacheledger.files.table import Row, find_table, require_table
from cacheledger.readers.reader import Reader
from cacheledger.records import Call, Record

_WRITTEN = "Input (w/ Cache Write)"
_COUNTS = ("Input (w/o Cache Write)", "Cache Read", _WRITTEN, ("Output Tokens", "Output"))
_NOT_CHARGED = re.compile(r"no charge|not charged|^free")


def _call(seen: Counter[bytes], row: Row) -> Iterator[Record]:
    at, model = row.required_instant("Date"), row.text("Model")
    uncached, read, written, output = counts = [row.count(column) or 0 for column in _COUNTS]
    if not all(counts) and (row.count("Total Tokens") or 0) > sum(counts):
        raise BadRecord("a count is blank or zero, and the others fall short of `Total Tokens`")
    kind, charge = (row.text("Kind") or "").lower(), (row.text("Cost") or "").lower()
    cost = None if charge in ("included", "free") else row.money("Cost")
    is_charged = charge != "free" and not _NOT_CHARGED.search(kind)
    is_included = charge == "included" or kind.startswith("included")
    # Only what every export of the row keeps: spreadsheets drop seconds, and personal exports the user.
    digest = hashlib.sha256(f"{int(at.timestamp()) // 60} {model} {counts}".encode()).digest()[:12]
    seen[digest] += 1
    user = row.text("User")
    yield Call(
        request_id=f"cursor:{digest.hex()}:{seen[digest]}",
        started_at=at,
        is_rollup=True,
        copy_rank=int(cost is None),
        agent="cursor",
        platform="cursor",
        model=model,
        user=None if user == "You" else user,
        input_tokens=uncached,
        cache_read_tokens=read,
        cache_write_tokens=written,
        output_tokens=output,
        reported_cost_usd=cost,
        is_cost_billed=cost is not None and is_charged and not is_included and "api key" not in kind,
        is_charged=is_charged,
        is_subscription=is_included,
    )


def _read(file: InputFile) -> Iterator[Record]:
    if not find_table(file, _WRITTEN):
        raise BadFile(
            "this Cursor export has only total tokens. "
            "Export the usage table that has `Cache Read` and `Input (w/ Cache Write)` columns."
        )
    return require_table(file, "Date", "Model", *_COUNTS).records(partial(_call, Counter()))


READER = Reader(
    "cursor",
    "Cursor usage",
    1,
    lambda file: bool(find_table(file, _WRITTEN) or find_table(file, "Date", "Kind", "Max Mode")),
    _read,
)
