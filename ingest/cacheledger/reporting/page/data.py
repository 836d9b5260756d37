"""The page's data: measures for the browser to sum, and nothing from outside the command's filters."""

from datetime import UTC, datetime
from typing import Any

from duckdb import DuckDBPyConnection

from cacheledger.reporting.page import changes, findings, usage
from cacheledger.reporting.page.detail import choose_detail, columns
from cacheledger.reporting.page.names import Names
from cacheledger.reporting.report import BASES, column_heading
from cacheledger.reporting.slices import WORKLOAD_KEYS, Filters
from cacheledger.reporting.solo import is_solo


def page_data(db: DuckDBPyConnection, filters: Filters, *, shows_names: bool) -> dict[str, Any]:
    names = Names(db, are_shown=shows_names)
    detail = choose_detail(db, filters, names.dimensions)
    queries = {
        "periods": usage.periods(filters, detail),
        "usage": usage.usage(filters, detail),
        "reasons": usage.waste_reasons(filters, detail),
        "misses": usage.misses(filters, detail),
        "breaks": usage.prefix_breaks(filters, detail),
        "conversations": usage.conversations(filters, detail),
        "contexts": usage.context_sizes(filters, detail),
        "estimates": usage.context_estimates(filters, detail),
        "habits": "select estimate, summary, assumption, remedy from dim_context_habits",
        "savings": findings.savings(filters, detail),
        "fixes": findings.fixes(filters),
        "parts": findings.prompt_parts(filters, detail),
        "alerts": findings.alerts(filters, detail),
        "issues": findings.issues(filters, is_solo=is_solo(db)),
    }
    tables = {name: columns(db, sql) for name, sql in queries.items()}
    spans = changes.spans(tables["periods"])
    tables["effects"] = columns(db, changes.effects(db, filters, detail, tables["usage"], spans))
    conversations = f"select count(distinct conversation_id) from {filters.calls}"
    return {
        "grain": detail.grain,
        "dimensions": {name: column_heading(name) for name in detail.dimensions},
        "dimensions_left_out": [column_heading(name) for name in detail.left_out],
        "workload_keys": WORKLOAD_KEYS,
        "spans": spans,
        "bases": BASES,
        "effects": changes.EFFECTS,
        "conversation_count": db.execute(conversations).fetchall()[0][0],
        "splits_workloads": findings.splits_workloads(filters),
        "ends_today": datetime.now(UTC).date() in tables["periods"]["last"],
        "is_solo": is_solo(db),
        "is_limited": bool(filters),
        "tables": {name: names.hidden_in(table) for name, table in tables.items()},
    }
