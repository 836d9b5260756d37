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
    for file in files:
        if holder(file) in days_of or file.is_failure:
            all_series[export_names.series(file.path)].append(file)
    exports: dict[date, list[Export]] = defaultdict(list)
    for series in all_series.values():
        reached: dict[date, datetime] = {}
        for parts in _generations(db, series):
            is_damaged = any(part.is_failure or holder(part) in damaged for part in parts)
            held = [day for file_id in set(map(holder, parts)) for day in days_of[file_id]]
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


def _generations(db: DuckDBPyConnection, series: list[LoadedFile]) -> list[list[LoadedFile]]:
    """The exports that one set of names has held, the earliest first."""
    earlier: dict[tuple[int, int], list[LoadedFile]] = defaultdict(list)
    current: list[LoadedFile] = []
    was_overwritten = any(file.is_superseded for file in series)
    for file in sorted(series, key=lambda file: (file.written_ns, file.path), reverse=True):
        if file.is_superseded:
            earlier[file.load_id, 0].append(file)
        elif current and _is_left_over(db, file, current, was_overwritten):
            earlier[file.load_id, 0 if export_names.is_surely_a_part(file.path) else file.file_id].append(
                file
            )
        else:
            current.append(file)
    generations = filter(None, (*earlier.values(), current))
    return sorted(generations, key=lambda parts: max(part.written_ns for part in parts))


def _is_left_over(
    db: DuckDBPyConnection, file: LoadedFile, newer: list[LoadedFile], was_overwritten: bool
) -> bool:
    """An export in fewer parts than the one before leaves that one's last parts behind."""
    outlived = was_overwritten and file.load_id < newer[0].load_id
    if outlived and is_gone(file):
        return True
    is_older = outlived or file.written_ns < newer[0].written_ns - _HOUR_NS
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
