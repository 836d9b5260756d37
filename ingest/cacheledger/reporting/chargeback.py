"""A month's charges by any of their dimensions."""

from collections.abc import Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import partial

import duckdb
from duckdb import DuckDBPyConnection

from cacheledger.errors import OutdatedMartsError, UserError
from cacheledger.reporting.charge_lines import MEASURES, charge_lines, follows_calls
from cacheledger.reporting.figures import dollars
from cacheledger.reporting.output import Result, Row, query
from cacheledger.reporting.report import column_heading, explain_teams
from cacheledger.reporting.slices import Filters
from cacheledger.reporting.terminal import Cell, heading, note, print_table, say
from cacheledger.sql import quoted

_BASES = {"billed": "Billed", "estimate": "Estimated", "subscription": "Plans", "adjustment": "Adjustments"}


def choose_month(db: DuckDBPyConnection, month: date | None) -> date:
    """The month asked for, else the last that has ended, else the only ones there are."""
    try:
        months = query(
            db,
            """select distinct usage_month, usage_month < date_trunc('month', current_date) as has_ended
            from fct_chargeback_lines order by has_ended desc, usage_month desc""",
        ).rows
    except duckdb.CatalogException:
        raise OutdatedMartsError from None
    known: list[date] = [row["usage_month"] for row in months]
    if not known:
        raise UserError("There are no charges yet. Load usage or a bill with `cacheledger run PATH`.")
    if month and month not in known:
        raise UserError(
            f"{month:%Y-%m} has no charges. They run from {min(known):%Y-%m} to {max(known):%Y-%m}."
        )
    return month or known[0]


def charges(db: DuckDBPyConnection, month: date, by: Sequence[str], filters: Filters) -> Result:
    keys = "".join(f"{quoted(name)}, " for name in [*by, *["corrects_month"] * ("basis" in by)])
    by_basis = [
        f"if(bool_or(basis = '{basis}'), sum(charge_usd) filter (basis = '{basis}'), 0) as {basis}_usd"
        for basis in _BASES
    ]
    return query(
        db,
        f"""select
            usage_month, {keys}
            {", ".join([*(f"sum({name}) as {name}" for name in MEASURES), *by_basis])},
            bool_or(list_cost_usd is null and usage_usd is distinct from 0) as lacks_list_prices,
            is_closed
        from {charge_lines(db, month, by, filters)}
        group by all order by sum(charge_usd) desc nulls last, {keys} usage_month""",
    )


def print_charges(db: DuckDBPyConnection, month: date, by: Sequence[str], filters: Filters) -> None:
    rows = charges(db, month, by, filters).rows
    if not rows:
        say("No charges match.")
        return
    (total,) = charges(db, month, [], filters).rows
    heading(f"Chargeback for {month:%Y-%m}, which is {'closed' if total['is_closed'] else 'open'}")
    bases = {title: f"{basis}_usd" for basis, title in _BASES.items()}
    figures: dict[str, Cell] = {
        "At list": lambda row: _cents("list_cost_usd", row, row["lacks_list_prices"]),
        "At contract": partial(_cents, "contract_cost_usd"),
        **{
            title: partial(_cents, name)
            for title, name in bases.items()
            if any(row[name] != 0 for row in rows)
        },
        "Charge": lambda row: _cents("charge_usd", row, (row["unpriced_tokens"] or 0) > 0),
    }
    last = [total | dict.fromkeys(by, " ") | {by[0]: "Total"}] if by else []
    print_table([*rows, *last], {column_heading(name): partial(_label, name) for name in by}, figures)
    explain_teams(rows)
    if total["estimate_usd"] != 0:
        note("Estimated dollars are usage that no loaded bill covers, at your prices or else at list prices.")
    if total["lacks_list_prices"]:
        note("+ leaves out usage that has no price. `cacheledger status` names it.")
    if total["is_closed"] and follows_calls(db, month, [*by, *filters.values]):
        note("Closing did not store this tag or conversation, so the split by it follows today's calls.")
    if not filters:
        for line in describe_adjustments(db, f"date '{month}' in (usage_month, corrects_month)"):
            note(line)
    _note_other_currencies(db, month)


def _label(name: str, row: Row) -> object:
    if name == "basis" and row.get("corrects_month"):
        return f"adjustment for {row['corrects_month']:%Y-%m}"
    return row[name] or "(none)"


def _cents(name: str, row: Row, is_partial: bool = False) -> str:
    amount: Decimal | None = row[name]
    if amount is None:
        return dollars(None)
    return dollars(amount.quantize(Decimal("0.01"), ROUND_HALF_UP)) + ("+" if is_partial else "")


def describe_adjustments(db: DuckDBPyConnection, condition: str) -> list[str]:
    adjustments = query(
        db,
        f"""select corrects_month, usage_month, sum(usd) as net, sum(greatest(usd, 0)) as raised,
            sum(least(usd, 0)) as lowered
        from (
            select corrects_month, usage_month, team, sum(charge_usd) as usd
            from fct_chargeback where basis = 'adjustment' and {condition} group by all
        )
        group by all having max(abs(usd)) >= 0.005 order by all""",
    ).rows
    return [_describe_adjustment(row) for row in adjustments]


def _describe_adjustment(row: Row) -> str:
    sides = (
        f" ({_cents('raised', row)} and {_cents('lowered', row)})" if row["raised"] and row["lowered"] else ""
    )
    return (
        f"{row['corrects_month']:%Y-%m} changed after it was closed. "
        f"Teams' adjustments in {row['usage_month']:%Y-%m} come to {_cents('net', row)}{sides}."
    )


def _note_other_currencies(db: DuckDBPyConnection, month: date) -> None:
    bills = query(
        db,
        f"""select platform, currency, sum(billed_amount) as amount from fct_reconciliation
        where currency != 'USD' and date_trunc('month', usage_date) = date '{month}'
        group by all order by all""",
    ).rows
    for bill in bills:
        note(f"{bill['platform']} billed {bill['amount']:,.2f} {bill['currency']}, which is left out.")
