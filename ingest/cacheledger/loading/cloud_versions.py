"""Which lines of clouds' bills a later export has replaced.

They are marked and not deleted, and the marks are worked out afresh whenever a bill changes. So it does not
matter in what order the parts arrive, and forgetting an export brings back the one before it.
"""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from duckdb import DuckDBPyConnection
from msgspec import Struct
from msgspec.structs import replace

from cacheledger import raw
from cacheledger.loading import export_names
from cacheledger.loading.exports import Day, Export, exports_by_period, holder, is_gone, share_lines

FORMATS = ("aws_cur", "google_billing", "azure_cost", "focus")
_CLOUD_FILES = f"format in {FORMATS} or is_failure"
_DAY = "coalesce(own_date, period_start::date)"
_OPTIONAL = ("workspace", "api_key", "model", "token_kind")  # an export may leave these out


class _Mark(Struct):
    file_id: int
    billing_period: date
    account: str | None
    project: str | None
    day: date
    is_replaced: bool


def settle_exports(db: DuckDBPyConnection, load_id: int) -> None:
    found = db.sql(
        f"""select file_id, billing_period, account, project, {_DAY}, currency, sum(amount),
            max(period_start), is_replaced
        from raw.billed_costs where billing_period is not null group by all"""
    )
    days, files = [Day(*row) for row in found.fetchall()], raw.loaded_files(db, _CLOUD_FILES)
    counted: set[Day] = set()
    for exports in exports_by_period(db, files, days):
        kept: list[Export] = []
        for export in exports:
            left = set(export.days)
            for later in (later for later in kept if left and _are_versions(db, later, export)):
                replaced = left & _replaced_days(later, export)
                raw.insert(db, "replaced_bills", list(_notes(later, export, replaced, load_id)))
                left -= replaced
            counted |= left
            kept += [export] if left else []
    _mark(db, [day for day in days if day.is_replaced == (day in counted)], load_id)
    _drop_lost_versions(db, files, {day.file_id for day in days if day not in counted})


def _are_versions(db: DuckDBPyConnection, later: Export, earlier: Export) -> bool:
    """Exports of other days, accounts or resources add up."""
    first, last = max(later.span[0], earlier.span[0]), min(later.span[1], earlier.span[1])
    accounts = {later.files[0].path_account, earlier.files[0].path_account} - {None}
    if first > last or len(accounts) > 1 or not later.owners & earlier.owners:
        return False
    if export_names.series(later.path) == export_names.series(earlier.path):
        return True
    columns = _shared_detail(db, later, earlier)
    return share_lines(db, later.file_ids, earlier.file_ids, columns, (first, last))


def _shared_detail(db: DuckDBPyConnection, later: Export, earlier: Export) -> tuple[str, ...]:
    """What tells lines apart in both. One may be hourly or name callers, and the other not."""
    always, optional = ("day", "account", "project", "platform"), ("period_start", *_OPTIONAL)
    if len({(export_names.folder(each.path), each.files[0].format) for each in (later, earlier)}) == 1:
        return (*always, *optional)
    query = f"""select bool_or(own_date is null), {", ".join(f"count({name}) > 0" for name in _OPTIONAL)}
        from raw.billed_costs where file_id in (select unnest(?))"""
    filled = (db.execute(query, [list(each.file_ids)]).fetchall()[0] for each in (later, earlier))
    return (*always, *(name for name, *has in zip(optional, *filled, strict=True) if all(has)))


def _replaced_days(later: Export, earlier: Export) -> set[Day]:
    if _restates_period(later, earlier):
        return set(earlier.days)
    first, last = later.span
    return {
        day for day in earlier.days if first <= day.day <= last and (day.account, day.project) in later.owners
    }


def _restates_period(later: Export, earlier: Export) -> bool:
    """Each run of a schedule holds the whole period so far. Google's dates are whatever a query chose."""
    (first, last), (earlier_first, earlier_last) = later.span, earlier.span
    is_window = first > earlier_first and last > earlier_last
    is_excerpt = 2 * ((last - first).days + 1) < (earlier_last - earlier_first).days + 1
    is_rerun = export_names.schedule(later.path) == export_names.schedule(earlier.path)
    return is_rerun and not (is_window or is_excerpt or later.files[0].format == "google_billing")


def _notes(later: Export, earlier: Export, replaced: set[Day], load_id: int) -> Iterator[raw.ReplacedBill]:
    """One for each currency, the first time that these days are replaced."""
    news = [day for day in replaced if not day.is_replaced and day.file_id not in later.file_ids]
    if not news or earlier.is_damaged > later.is_damaged:
        return
    file = min(earlier.files, key=lambda file: (not file.is_superseded, file.path))
    first, last = min(day.day for day in replaced), max(day.day for day in replaced)
    # A part that kept its name and its content belongs to both.
    is_same_series = export_names.series(later.path) == export_names.series(earlier.path)
    unchanged = {
        holder(part) for part in later.files if is_same_series and part.load_id <= file.load_id < load_id
    }
    now = [day for day in later.days if first <= day.day <= last]
    before = replaced | {day for day in now if day.file_id in unchanged}
    for currency in sorted({day.currency for day in news}):
        yield raw.ReplacedBill(
            file_id=file.file_id,
            load_id=load_id,
            first_date=first,
            last_date=last,
            currency=currency,
            earlier_amount=sum((day.amount for day in before if day.currency == currency), Decimal()),
            later_amount=sum((day.amount for day in now if day.currency == currency), Decimal()),
        )


def _mark(db: DuckDBPyConnection, wrong: list[Day], load_id: int) -> None:
    """The new load_id tells `ship` that a line has changed."""
    marks = [
        _Mark(d.file_id, d.billing_period, d.account, d.project, d.day, not d.is_replaced) for d in wrong
    ]
    db.execute(f"create or replace temp table marks ({raw.columns_ddl(_Mark)})")
    raw.insert(db, "marks", marks, schema="temp")
    db.execute(
        f"""update raw.billed_costs as lines set is_replaced = marks.is_replaced, load_id = ? from marks
        where lines.file_id = marks.file_id and lines.billing_period = marks.billing_period
            and {_DAY} = marks.day and lines.account is not distinct from marks.account
            and lines.project is not distinct from marks.project""",
        [load_id],
    )


def _drop_lost_versions(db: DuckDBPyConnection, files: list[raw.LoadedFile], replaced: set[int]) -> None:
    """A bill is rewritten several times a day, so replaced lines go once their file has gone too."""
    present = {
        holder(file)
        for file in files
        if holder(file) in replaced and not (file.is_superseded or is_gone(file))
    }
    if lost := replaced - present:
        db.execute(
            "delete from raw.billed_costs where is_replaced and file_id in (select unnest(?))", [list(lost)]
        )
        # Should such a content come back, it is read again.
        raw.store_files(db, [replace(file, is_superseded=True) for file in files if file.file_id in lost])
