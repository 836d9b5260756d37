"""The SQL for a month of fct_chargeback_lines, with tags and conversations where they are asked for."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from duckdb import DuckDBPyConnection

from cacheledger.reporting.slices import Filters, expression, usage_with
from cacheledger.sql import literal, quoted

MEASURES = (
    "list_cost_usd",
    "contract_cost_usd",
    "discount_usd",
    "usage_usd",
    "fees_usd",
    "credits_usd",
    "charge_usd",
    "unpriced_tokens",
)
_CALLS_AND_THE_REST = usage_with(["conversation_id"])
_MOST_TAGS, _MOST_TAG_VALUES = 20, 1000
# Not the account, because a charge has the one that pays, and a call may have none.
_LABELS = """
    team, platform, model, source, workspace, api_key, user_name, project, agent, workload, client_version,
    service_tier, region
"""


def charge_lines(db: DuckDBPyConnection, month: date, by: Sequence[str], filters: Filters) -> str:
    lines = _lines(month)
    wanted = {name: expression(name) for name in _call_columns([*by, *filters.values])}
    if follows_calls(db, month, wanted):
        lines = _split(lines, wanted | {"tags": "any_value(tags)"})  # a filter on a tag reads it from these
    elif wanted:
        lines = f"(select *, {_selected(wanted)} from {lines})"
    return f"(from {lines} where {filters.sql})"


def follows_calls(db: DuckDBPyConnection, month: date, columns: Iterable[str]) -> bool:
    """Whether one of them is a conversation, or a tag that the month's lines do not hold."""
    return any(
        name == "conversation_id"
        or not db.execute(f"from {_lines(month)} where {expression(name)} is not null limit 1").fetchall()
        for name in _call_columns(columns)
    )


def lines_with_tags(db: DuckDBPyConnection, month: date) -> str:
    """What `close` stores. A tag with very many values is an id, and would make a line of every call."""
    common_tags = db.execute(
        f"""select tag.key from (
            select unnest(map_entries(cast(cast(tags as json) as map(varchar, varchar)))) as tag
            from {_CALLS_AND_THE_REST} where date_trunc('month', usage_date) = date '{month}'
        )
        where tag.key != ''
        group by tag.key having count(distinct tag.value) <= {_MOST_TAG_VALUES}
        order by count(*) desc, tag.key limit {_MOST_TAGS}"""
    ).fetchall()
    if not common_tags:
        return _lines(month)
    pairs = ", ".join(f"{literal(name)}, {expression(f'tag:{name}')}" for (name,) in common_tags)
    kept_tags = f"nullif(cast(json_merge_patch('{{}}', json_object({pairs})) as varchar), '{{}}')"
    return _split(_lines(month), {"tags": kept_tags})


def _lines(month: date) -> str:
    return f"(from fct_chargeback_lines where usage_month = date '{month}')"


def _call_columns(columns: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(columns) if usage_with([name]) != "fct_usage"]


def _selected(expressions: Mapping[str, str]) -> str:
    return ", ".join(f"{sql} as {quoted(name)}" for name, sql in expressions.items())


def _split(lines: str, split_by: Mapping[str, str]) -> str:
    """Only calls have these columns, so each line is shared among its own calls, by what they cost."""
    names = ", ".join(map(quoted, split_by))
    return f"""(
        with numbered as (select * exclude (tags), row_number() over () as line_number from {lines}),
        weights as (
            select
                row(cast(date_trunc('month', usage_date) as date), {_LABELS}) as labels,
                {_selected(split_by)},
                coalesce(nullif(sum(abs(cost_usd)), 0), sum(total_input_tokens + output_tokens)) as weight
            from {_CALLS_AND_THE_REST}
            where date_trunc('month', usage_date)
                in (select coalesce(corrects_month, usage_month) from numbered)
            group by all having weight > 0
        ),
        running as (
            select
                numbered.*,
                weights.* exclude (labels),
                coalesce(sum(weight) over in_order / sum(weight) over (partition by line_number), 1) as share
            from numbered
            left join weights on row(coalesce(corrects_month, usage_month), {_LABELS}) = weights.labels
            window in_order as (partition by line_number order by {names} rows unbounded preceding)
        )
        select * replace ({", ".join(map(_part, MEASURES))})
        from (
            select *, lag(share, 1, 0) over (partition by line_number order by share) as earlier from running
        )
    )"""


def _part(measure: str) -> str:
    """Rounding the running total makes the parts add up exactly."""
    kind = "bigint" if measure.endswith("_tokens") else "decimal(24, 6)"
    up_to = f"if({{0}} = 1, {measure}, cast({measure} * {{0}} as {kind}))"
    return f"{up_to.format('share')} - {up_to.format('earlier')} as {measure}"
