"""The SQL for a month of fct_chargeback_lines, with tags and conversations where they are asked for."""

from collections.abc import Iterable, Sequence
from datetime import date

from cacheledger.reporting.slices import Filters, expression, usage_with
from cacheledger.sql import quoted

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
# Not the account, because a charge has the one that pays, and a call may have none.
_LABELS = """
    team, platform, model, source, workspace, api_key, user_name, project, agent, workload, client_version,
    service_tier, region
"""


def needs_calls(columns: Iterable[str]) -> bool:
    return usage_with(columns) != "fct_usage"


def charge_lines(month: date, by: Sequence[str], filters: Filters) -> str:
    lines = f"(from fct_chargeback_lines where usage_month = date '{month}')"
    split_by = [name for name in dict.fromkeys([*by, *filters.values]) if needs_calls([name])]
    if split_by:
        lines = _split(lines, split_by)
    return f"(from {lines} where {filters.sql})"


def _split(lines: str, split_by: Sequence[str]) -> str:
    """Only calls have these columns, so each line is shared among its own calls, by what they cost."""
    names = ", ".join(map(quoted, split_by))
    return f"""(
        with numbered as (select *, row_number() over () as line_number from {lines}),
        weights as (
            select
                row(cast(date_trunc('month', usage_date) as date), {_LABELS}) as labels,
                {", ".join(f"{expression(name)} as {quoted(name)}" for name in split_by)},
                {"any_value(tags) as tags," * any(name != "conversation_id" for name in split_by)}
                coalesce(nullif(sum(abs(cost_usd)), 0), sum(total_input_tokens + output_tokens)) as weight
            from {usage_with(split_by)}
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
