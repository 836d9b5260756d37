"""Close a month, and reopen it. The caller holds the workspace's lock, and builds before and after."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from duckdb import DuckDBPyConnection

from cacheledger import raw
from cacheledger.errors import UserError
from cacheledger.reporting.charge_lines import lines_with_tags


def is_closed(db: DuckDBPyConnection, month: date) -> bool:
    return bool(db.execute("from raw.closed_months where usage_month = ?", [month]).fetchall())


def require_finished(month: date, time_zone: str) -> None:
    if month >= datetime.now(ZoneInfo(time_zone)).date().replace(day=1):
        raise UserError(f"{month:%Y-%m} has not ended yet, so it cannot be closed.")


def close_month(db: DuckDBPyConnection, month: date) -> None:
    if not db.execute("from fct_chargeback where usage_month = ?", [month]).fetchall():
        raise UserError(f"{month:%Y-%m} has no charges, so there is nothing to close. Load its files first.")
    lines, columns = lines_with_tags(db, month), ", ".join(raw.columns(raw.ClosedCharge))
    with raw.transaction(db):
        db.execute(f"insert into raw.closed_charges by name select {columns} from {lines}")
        raw.insert(db, "closed_months", [raw.ClosedMonth(usage_month=month, closed_at=datetime.now(UTC))])
        _record_change(db)


def reopen_month(db: DuckDBPyConnection, month: date) -> None:
    if not is_closed(db, month):
        raise UserError(f"{month:%Y-%m} is not closed.")
    ((holder,),) = db.execute(
        "select max(usage_month) from raw.closed_charges where corrects_month = ?", [month]
    ).fetchall()
    if holder:
        raise UserError(
            f"{holder:%Y-%m} was closed with adjustments for {month:%Y-%m}, which would then count twice. "
            f"Run `cacheledger close --undo {holder:%Y-%m}` first."
        )
    with raw.transaction(db):
        for table in ("closed_charges", "closed_months"):
            db.execute(f"delete from raw.{table} where usage_month = ?", [month])
        _record_change(db)


def _record_change(db: DuckDBPyConnection) -> None:
    """As a load that bears on no call, so that the next build has something to do, but redoes none."""
    raw.record_load(db, raw.last_load_id(db) + 1, None)
