"""Gather the files of clouds' bills into exports. The parts of one export add up."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cached_property
from pathlib import Path

from duckdb import DuckDBPyConnection
from msgspec import Struct

from cacheledger.loading import export_names
from cacheledger.raw import LoadedFile

_HOUR_NS = 3600 * 10**9
_SAME_LINE = ("period_start", "account", "project", "workspace", "api_key", "sku", "cost_type", "tags")


class Day(Struct, frozen=True):
    """The lines that one file has for a day of an account's billing period."""

    file_id: int
    billing_period: date
    account: str | None
    project: str | None
    day: date
    currency: str
    amount: Decimal
    last_start: datetime
    is_replaced: bool


@dataclass(eq=False)
class Export:
    """Within one billing period."""

    files: list[LoadedFile]
    days: list[Day]
    as_of: datetime  # the time in its path, else how far it reaches
    is_damaged: bool

    @property
    def path(self) -> str:
        return self.files[0].path

    @cached_property
    def file_ids(self) -> frozenset[int]:
        return frozenset(day.file_id for day in self.days)

    @cached_property
    def span(self) -> tuple[date, date]:
        return min(day.day for day in self.days), max(day.day for day in self.days)

    @cached_property
    def owners(self) -> set[tuple[str | None, str | None]]:
        return {(day.account, day.project) for day in self.days}


def holder(file: LoadedFile) -> int:
    """A part that has not changed since the last export is a copy, and its records are the original's."""
    return file.copy_of or file.file_id


def is_gone(file: LoadedFile) -> bool:
    path = Path(file.path)  # a member of an archive has the archive among its parents
    return not any(place.is_file() for place in (path, *path.parents))


def exports_by_period(
    db: DuckDBPyConnection, files: list[LoadedFile], days: list[Day]
) -> Iterator[list[Export]]:
    """Each billing period's exports, the one that counts most coming first."""
    damaged = {
        file_id for (file_id,) in db.sql("select distinct file_id from raw.rejected_records").fetchall()
    }
    days_of, all_series = defaultdict(list), defaultdict(list)
    for day in days:
        days_of[day.file_id].append(day)
    digests = {file.file_id: file.content_digest for file in files}
    for file in files:
        # An original that has grown since holds more than its copy did.
        if (holder(file) in days_of and digests.get(holder(file)) == file.content_digest) or file.is_failure:
            all_series[export_names.series(file.path)].append(file)
    counted = {day.file_id for day in days if not day.is_replaced}
    exports: dict[date, list[Export]] = defaultdict(list)
    for series in all_series.values():
        reached: dict[date, datetime] = {}
        for parts in _generations(db, series, counted):
            is_damaged = any(part.is_failure or holder(part) in damaged for part in parts)
            held = {
                day
                for part in parts
                for day in days_of[holder(part)]
                if not (part.is_superseded and day.is_replaced)
            }
            for period in {day.billing_period for day in held}:
                own = [day for day in held if day.billing_period == period]
                as_of = export_names.made_at(parts[0].path) or max(day.last_start for day in own)
                reached[period] = max(
                    as_of, reached.get(period, as_of)
                )  # what is saved over another is later
                exports[period].append(Export(parts, own, reached[period], is_damaged))
    for found in exports.values():
        yield sorted(_without_copies(found), key=_rank, reverse=True)


def _rank(export: Export) -> tuple[bool, datetime, int, str, int]:
    written_ns = max(file.written_ns for file in export.files)
    return not export.is_damaged, export.as_of, written_ns, export.path, max(export.file_ids)


def _without_copies(exports: list[Export]) -> list[Export]:
    """A backup of some of an export's parts is no export."""
    kept: list[Export] = []
    for export in sorted(exports, key=lambda export: (-len(export.file_ids), _rank(export))):
        if not any(export.file_ids <= other.file_ids for other in kept):
            kept.append(export)
    return kept


def _generations(
    db: DuckDBPyConnection, series: list[LoadedFile], counted: set[int]
) -> list[list[LoadedFile]]:
    """The exports that one set of names has held, the earliest first.

    What still counts of overwritten files has been settled before, so together they are one export. An export
    in fewer parts than the one before leaves that one's last parts behind.
    """
    overwritten = [file for file in series if file.is_superseded]
    last_overwritten_ns = max((file.modified_ns for file in overwritten), default=None)
    left_over: dict[tuple[int, int], list[LoadedFile]] = defaultdict(list)
    current: list[LoadedFile] = []
    standing = (file for file in series if not file.is_superseded)
    for file in sorted(standing, key=lambda file: (file.modified_ns, file.path), reverse=True):
        # A part whose content did not change was still saved again, and so is nearer in time to the new ones.
        is_outlived = bool(
            current
            and last_overwritten_ns
            and 2 * file.modified_ns < last_overwritten_ns + current[0].modified_ns
            and file.load_id < max(part.load_id for part in current)
        )
        is_counted = holder(file) in counted or file.is_failure
        is_spent = is_outlived and (not is_counted or is_gone(file))
        if not (is_spent or (current and _repeats(db, file, current, is_outlived or not is_counted))):
            current.append(file)
        elif is_outlived and is_counted:
            overwritten.append(file)
        else:
            is_part = export_names.is_surely_a_part(file.path)
            left_over[file.load_id, 0 if is_part else file.file_id].append(file)
    generations = filter(None, (*left_over.values(), overwritten, current))
    return sorted(generations, key=lambda parts: max(part.written_ns for part in parts))


def _repeats(db: DuckDBPyConnection, file: LoadedFile, newer: list[LoadedFile], is_suspect: bool) -> bool:
    is_older = is_suspect or file.modified_ns < newer[0].modified_ns - _HOUR_NS
    if export_names.is_surely_a_part(file.path) and not is_older:
        return False
    columns = _SAME_LINE if is_older else (*_SAME_LINE, "amount")
    return share_lines(db, {holder(file)}, set(map(holder, newer)), columns)


def share_lines(
    db: DuckDBPyConnection,
    ours: set[int] | frozenset[int],
    theirs: set[int] | frozenset[int],
    columns: tuple[str, ...],
    span: tuple[date, date] = (date.min, date.max),
) -> bool:
    """Whether over half of the lines of one set of files are in the other too."""
    ((shared,),) = db.execute(
        f"""select 2 * count(*) filter (is_ours and is_theirs)
            > least(count(*) filter (is_ours), count(*) filter (is_theirs))
        from (
            select bool_or(file_id in $1) as is_ours, bool_or(file_id in $2) as is_theirs
            from (select *, coalesce(own_date, period_start::date) as day from raw.billed_costs)
            where file_id in (select unnest($1 || $2)) and day between $3 and $4
            group by {", ".join(columns)}
        )""",
        [list(ours), list(theirs), *span],
    ).fetchall()
    return bool(shared)
