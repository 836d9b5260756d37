"""Why one part of the usage cost more or less than another."""

import re
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from cacheledger.errors import UserError
from cacheledger.project import PROJECT
from cacheledger.reporting.figures import count, dollars, percent, plural
from cacheledger.reporting.output import Row, query
from cacheledger.reporting.report import bases
from cacheledger.reporting.slices import Filters, usage_with
from cacheledger.reporting.terminal import column, note, print_table, say

EFFECTS_MODEL = PROJECT / "models/intermediate/comparing/int_cacheledger__cost_effects.sql"
MEANINGS = {
    "volume": "more or fewer tokens",
    "model_mix": "other models, platforms, tiers or regions",
    "caching": "more or less read from, written to or stored in the cache",
    "price": "other rates, discounts or credits",
}
MEASURES = """
    request_count total_input_tokens cache_read_tokens output_tokens unpriced_tokens input_cost_usd
    output_cost_usd storage_cost_usd unitemised_cost_usd cost_usd read_savings_usd write_premium_usd
"""


@dataclass
class Comparison:
    sides: list[Row]  # before and after, each summed
    effects: list[Row]
    caveats: list[str]


def compare(db: DuckDBPyConnection, before: Filters, after: Filters, both: Filters) -> Comparison:
    _choose_usage(db, before, after, both)
    sides = [_side(db, "Before", is_after=False), _side(db, "After", is_after=True)]
    if not any(side["days"] for side in sides):
        raise UserError("No usage matches either side. `cacheledger report --by month` shows what is loaded.")
    for side in sides:
        if side["days"] and side["cost_usd"] is None:
            raise UserError(
                f"None of the usage of --{side['name'].lower()} has a price, so the difference is unknown. "
                "`cacheledger status` names the models to add to prices.csv."
            )
    # The alerts' own model, so that the effects are defined once.
    model = re.sub(r"\{\{ ref\(.*\) \}\}", "compared", EFFECTS_MODEL.read_text(encoding="utf-8"))
    effects = query(db, f"select effect, usd from ({model}) order by effect_number").rows
    return Comparison(sides, effects, _caveats(sides))


def _choose_usage(db: DuckDBPyConnection, before: Filters, after: Filters, both: Filters) -> None:
    usage = usage_with([*before.values, *after.values, *both.values])
    sums = ", ".join(f"sum({name}) as {name}" for name in MEASURES.split())
    db.execute(
        f"""create or replace temp table compared as
        select
            1 as comparison, is_after, usage_date, platform, model, service_tier, region, cost_basis,
            total_input_tokens > 0 as has_input, cost_usd > 0 as is_charge, {sums}
        from {usage}, (values (false), (true)) as sides (is_after)
        where {both.sql} and (not is_after and {before.sql} or is_after and {after.sql})
        group by all"""
    )


def _side(db: DuckDBPyConnection, name: str, *, is_after: bool) -> Row:
    (side,) = query(
        db,
        f"""select
            min(usage_date) as first_date,
            max(usage_date) as last_date,
            count(distinct usage_date) as days,
            sum(total_input_tokens) as total_input_tokens,
            sum(output_tokens) as output_tokens,
            hit_rate(cache_read_tokens, total_input_tokens) as cache_hit_rate,
            if(count(*) = 0, 0, sum(cost_usd)) as cost_usd,
            sum(unpriced_tokens) as unpriced_tokens,
            sum(unitemised_cost_usd) filter (has_input) as unitemised_cost_usd,
            string_agg(distinct cost_basis, ', ') filter (cost_usd is not null) as cost_bases
        from compared where is_after = {is_after}""",
    ).rows
    return side | {"name": name}


def _caveats(sides: list[Row]) -> list[str]:
    before, after = sides
    caveats = [
        f"No usage matches --{side['name'].lower()}, so the whole difference is volume."
        for side in sides
        if not side["days"]
    ]
    if not caveats and before["days"] != after["days"]:
        daily = " to ".join(dollars(side["cost_usd"] / side["days"]) for side in sides)
        caveats.append(
            f"Before has {plural(before['days'], 'day')} with usage and after has {after['days']:,}, which "
            f"is part of volume. The cost of a day went from {daily}."
        )
    if unpriced := sum(side["unpriced_tokens"] or 0 for side in sides):
        caveats.append(f"{unpriced:,} tokens have no price, and are left out of the dollars.")
    if unsplit := sum(side["unitemised_cost_usd"] or 0 for side in sides):
        caveats.append(
            f"{dollars(unsplit)} is not split by kind of token, so a change in its caching shows as price."
        )
    return caveats


def print_comparison(comparison: Comparison) -> None:
    before, after = comparison.sides
    print_table(
        comparison.sides,
        {"": column("name"), "From": column("first_date"), "To": column("last_date")},
        {
            "Input tokens": lambda side: count(side["total_input_tokens"]) if side["days"] else 0,
            "Output tokens": lambda side: count(side["output_tokens"]) if side["days"] else 0,
            "Hit rate": lambda side: percent(side["cache_hit_rate"]),
            "Cost": lambda side: dollars(side["cost_usd"]) + ("+" if side["unpriced_tokens"] else ""),
        },
    )
    say()
    difference = {"effect": "difference", "usd": after["cost_usd"] - before["cost_usd"]}
    print_table(
        [*comparison.effects, difference],
        {"Effect": column("effect"), "Meaning": lambda row: MEANINGS.get(row["effect"], "")},
        {"Change": lambda row: ("+" if row["usd"] > 0 else "") + dollars(row["usd"])},
    )
    note(f"Dollars are {bases(comparison.sides)}.")
    for caveat in comparison.caveats:
        note(caveat)
