"""Check and mask every record before it is stored, so that one bad record harms no other."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import TypeAlias

from msgspec import json, structs

from cacheledger.errors import BadRecord
from cacheledger.files import polars as pl
from cacheledger.files.input_file import InputFile
from cacheledger.masking import mask_record, mask_secrets
from cacheledger.records import (
    MOST_TOKENS_A_CALL,
    TOO_LARGE,
    BilledCost,
    Call,
    Fingerprint,
    Record,
    RecordColumns,
    UsageBucket,
)

Admitted: TypeAlias = "tuple[str, bytes | pl.DataFrame]"  # the kind, and one record's JSON or many as columns

_EARLIEST = datetime(2020, 1, 1, tzinfo=UTC)
_LARGEST_AMOUNT = 10**12
_LARGEST_RECORD_BYTES = 2**20
_FEW_ROWS = 500
_UNFIT = (BadRecord, ValueError, TypeError, ArithmeticError)
_encode = json.Encoder().encode


def admit(file: InputFile, records: Iterable[Record], piece: int) -> Iterator[Admitted]:
    """What is fit to store. The rest is set aside in `file`."""
    latest = datetime.now(UTC) + timedelta(days=1)
    for record in records:
        if isinstance(record, RecordColumns):
            yield from _admit_columns(file, record, piece, latest)
            continue
        record.piece, record.line = piece, record.line or file.line
        try:
            text = _checked(record, latest)
        except _UNFIT as error:
            file.reject(error, record.line)
        else:
            yield type(record).__name__, text


def _checked(record: Record, latest: datetime) -> bytes:
    """Every rule is a lower or an upper bound, which is what lets columns be checked by their extremes."""
    if isinstance(record, Call):
        _require_plausible(record.started_at, latest, record.reported_cost_usd)
    elif isinstance(record, UsageBucket):
        _require_plausible(record.period_start, latest, record.reported_cost_usd)
    elif isinstance(record, BilledCost):
        for amount in (record.amount, record.list_amount):
            _require_plausible(record.period_start, latest, amount)
    mask_record(record)
    text = _encode(record)
    if len(text) > _LARGEST_RECORD_BYTES:
        raise BadRecord("its tags are over 1 MiB")
    if not isinstance(record, Fingerprint):  # readers get those by decoding, which has checked them
        _validator(type(record)).decode(text)
    if isinstance(record, Call) and _is_too_large(record):
        raise BadRecord(TOO_LARGE)
    return text


def _require_plausible(at: datetime, latest: datetime, amount: Decimal | None) -> None:
    if not _EARLIEST <= at <= latest:
        raise BadRecord("its time is over a day in the future" if at > latest else "its time is before 2020")
    if amount is not None and not (amount.is_finite() and abs(amount) < _LARGEST_AMOUNT):
        raise BadRecord("its cost is not a plausible amount")


def _is_too_large(call: Call) -> bool:
    reads, writes = call.cache_read_tokens, call.cache_write_tokens or call.cache_write_long_tokens or 0
    tokens = call.input_tokens + call.output_tokens + call.extra_output_tokens + reads + writes
    if tokens <= MOST_TOKENS_A_CALL or call.is_rollup:
        return False
    counted_twice = reads * call.input_includes_reads + writes * call.input_includes_writes
    return tokens - min(counted_twice, call.input_tokens) > MOST_TOKENS_A_CALL


@cache
def _validator(kind: type[Record]) -> json.Decoder[Record]:
    """Structs check their types and bounds only when decoded."""
    return json.Decoder(kind)


def _admit_columns(
    file: InputFile, columns: RecordColumns, piece: int, latest: datetime
) -> Iterator[Admitted]:
    """Columns that hold a bad record are halved until few are left, and those go one by one."""
    frame = columns.frame
    if frame.height <= _FEW_ROWS:
        yield from admit(file, columns.rows(), piece)
        return
    frame = frame.select(column.name for column in frame if column.null_count() < frame.height)
    try:
        least, _ = extremes = list(structs.replace(columns, frame=_extremes(frame)).rows())
        for record in extremes:
            _checked(record, latest)
        masked = [_masked(column, least, latest) for column in frame if column.dtype == pl.String]
    except _UNFIT:
        for half in frame.iter_slices((frame.height + 1) // 2):
            yield from _admit_columns(file, structs.replace(columns, frame=half), piece, latest)
    else:
        yield columns.kind.__name__, frame.with_columns(*masked, piece=piece)


def _extremes(frame: "pl.DataFrame") -> "pl.DataFrame":
    """Each column's least value, and then its greatest. Both rows take the longest text and least flag."""
    texts = [
        pl.col(name).get(pl.col(name).str.len_bytes().arg_max())
        for name in frame.select(pl.col(pl.String)).columns
    ]
    shared, others = [*texts, pl.col(pl.Boolean).min()], pl.exclude(pl.String, pl.Boolean)
    return pl.concat([frame.select(*shared, others.min()), frame.select(*shared, others.max())])


def _masked(column: "pl.Series", record: Record, latest: datetime) -> "pl.Series":
    """Each distinct text is masked as a field of `record`."""
    if column.name == "request_id":  # all differ, and next to none holds a key, so look at them together
        joined = column.str.join("\n").item()
        if mask_secrets(joined) == joined:
            return column
    changes = {}
    for text in column.unique().drop_nulls():
        if column.name == "tags":
            _checked(tagged := structs.replace(record, tags=json.decode(text)), latest)
            masked = (tags := getattr(tagged, column.name)) and _encode(tags).decode()
        else:
            mask_record(labelled := structs.replace(record, **{column.name: text}))
            masked = getattr(labelled, column.name)
        if masked != text:
            changes[text] = masked
    return column.replace(changes) if changes else column
