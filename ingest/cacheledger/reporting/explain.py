"""`explain`: how one conversation's context and cost grew, and where its cache missed."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import groupby, pairwise

from click import style
from duckdb import DuckDBPyConnection

from cacheledger.errors import UserError
from cacheledger.reporting import report
from cacheledger.reporting.figures import count, dollars, percent, plural
from cacheledger.reporting.output import Row, printable, query
from cacheledger.reporting.terminal import note, print_grid, say

_BAR_WIDTH, _LONGEST_QUIET_RUN, _CHART_WIDTH = 12, 6, 48
_LEVELS = "▁▂▃▄▅▆▇█"
_CENT = Decimal("0.01")
_BAR_PARTS = (
    ("cache_read_tokens", "█", "green"),
    ("cache_write_tokens", "▒", "yellow"),
    ("uncached_input_tokens", "░", "red"),
)
_CALLS = """
    select
        calls.*, misses.miss_cause, misses.miss_evidence, misses.rebuild_cost_usd,
        breaks.break_kind, breaks.break_at, breaks.break_detail,
        epoch(calls.started_at - lag(calls.started_at) over timeline) as gap_seconds,
        calls.model is distinct from lag(calls.model) over timeline as is_new_model,
        sum(calls.cost_usd) over (timeline rows unbounded preceding) as cost_so_far_usd,
        case
            when calls.cache_write_tokens = 0 then null
            when calls.cache_write_long_tokens = calls.cache_write_tokens then models.long_ttl_seconds
            when calls.cache_write_long_tokens = 0 then models.short_ttl_seconds
        end as lifetime_seconds,
        coalesce(lifetime_seconds != lag(lifetime_seconds ignore nulls) over timeline, false)
            as is_new_lifetime
    from (
        from fct_requests where conversation_id = $1 and account = $2 and workspace is not distinct from $3
    ) as calls
    left join dim_models as models using (model)
    left join (from fct_cache_misses where conversation_id = $1) as misses using (call_id)
    left join (from fct_prefix_breaks where conversation_id = $1) as breaks using (call_id)
    window timeline as (order by calls.started_at, calls.iteration, calls.cache_read_tokens)
    order by calls.started_at, calls.iteration, calls.cache_read_tokens
"""


def find_conversation(db: DuckDBPyConnection, name: str, team: str | None) -> Row:
    """By its id, or the start of one. A subagent's id starts with its parent's."""
    found = query(
        db,
        """from fct_conversations where starts_with(conversation_id, $1) and team = coalesce($2, team)
        order by conversation_id, started_at desc limit 1000""",
        [name, team],
    ).rows
    if not found:
        raise UserError(f"No conversation's id starts with {name}. `cacheledger explain` lists some.")
    first, *ids = (row["conversation_id"] for row in found)
    others = [each for each in ids if each != first and not each.startswith(f"{first}/")]
    if others and first != name:
        raise UserError(
            f"Several conversations start with {name}, such as {first} and {others[0]}. Type more."
        )
    if len(teams := {row["team"] for row in found if row["conversation_id"] == first}) > 1:
        raise UserError(
            f"{' and '.join(sorted(teams))} each have a conversation {first}. Choose with --team."
        )
    return found[0]


def conversation_calls(db: DuckDBPyConnection, conversation: Row) -> list[Row]:
    return query(db, _CALLS, [conversation[key] for key in ("conversation_id", "account", "workspace")]).rows


def print_timeline(conversation: Row, calls: list[Row], *, every_call: bool) -> None:
    owner = conversation["project"] if conversation["team"] == "unassigned" else conversation["team"]
    say(conversation["conversation_id"] + (f" ({owner})" if owner else ""), bold=True)
    say(
        f"{plural(conversation['request_count'], 'call')} cost {report.cost(conversation)}, "
        f"with a hit rate of {percent(conversation['cache_hit_rate'])}. "
        f"Misses cost {dollars(conversation['rebuild_cost_usd'])}, and carrying the first prompt's "
        f"{count(conversation['baseline_tokens'])} tokens cost "
        f"{dollars(conversation['baseline_cost_usd'])}."
    )
    say()
    if len(calls) > _LONGEST_QUIET_RUN:
        _print_growth(conversation, calls)
    cells = []
    for entry in calls if every_call else _fold_quiet_runs(calls):
        if isinstance(entry, list):
            cells.append(
                [style(f"{len(entry):,} calls", dim=True), *[""] * 6, style(_folded(entry), dim=True)]
            )
        else:
            counts = (count(entry[name]) for name, _, _ in _BAR_PARTS)
            bar = _bar(entry, conversation["peak_prompt_tokens"])
            start, gap = f"{entry['started_at']:%m-%d %H:%M:%S}", _duration(entry["gap_seconds"])
            cells.append([start, gap, *counts, bar, dollars(entry["cost_so_far_usd"]), _remark(entry)])
    headings = ("Start (UTC)", "Gap", "Read", "Written", "Uncached", "Context", "So far", "")
    print_grid(cells, ("l", "r", "r", "r", "r", "l", "r", "l"), headings, foldable=[7])
    note("█ read  ▒ written  ░ uncached" + ("" if every_call else ". --all shows every call."))


def _print_growth(conversation: Row, calls: list[Row]) -> None:
    lines = [("Context", "total_input_tokens", f"peak {count(conversation['peak_prompt_tokens'])} tokens")]
    if conversation["cost_usd"]:
        lines.append(("Cost so far", "cost_so_far_usd", f"{report.cost(conversation)} in all"))
    cells = [
        (title, _chart([float(call[name] or 0) for call in calls]), words) for title, name, words in lines
    ]
    print_grid(cells, ("l", "l", "l"), headings=(), foldable=[2])
    say()


def _chart(values: list[float]) -> str:
    """From the first call to the last. Where a mark stands for several calls, it shows the highest."""
    width, top = min(len(values), _CHART_WIDTH), max(values) or 1
    edges = (len(values) * mark // width for mark in range(width + 1))
    heights = (max(0.0, *values[start:end]) / top for start, end in pairwise(edges))
    return "".join(_LEVELS[round(height * (len(_LEVELS) - 1))] for height in heights)


def _fold_quiet_runs(calls: list[Row]) -> Iterator[Row | list[Row]]:
    """Calls, with the middle of each long, uneventful stretch gathered in a list."""
    for is_notable, group in groupby(calls, _is_notable):
        run = list(group)
        if is_notable or len(run) <= _LONGEST_QUIET_RUN:
            yield from run
        else:
            yield from (run[0], run[1:-1], run[-1])


def _is_notable(call: Row) -> bool:
    if call["is_new_model"] or call["is_new_lifetime"] or call["break_kind"]:
        return True
    is_cheap = call["rebuild_cost_usd"] is not None and call["rebuild_cost_usd"] < _CENT
    return bool(call["miss_cause"]) and not is_cheap


def _folded(calls: list[Row]) -> str:
    costs = [call["rebuild_cost_usd"] for call in calls if call["miss_cause"]]
    if not costs:
        return "no miss"
    return f"{len(costs):,} small miss{'es' if len(costs) > 1 else ''} {dollars(sum(costs))}"


def _duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    size, unit = next(
        each for each in ((86_400, "d"), (3600, "h"), (60, "m"), (1, "s")) if each[0] <= max(seconds, 1)
    )
    return f"{seconds / size:.{0 if unit == 's' else 1}f}{unit}"


def _bar(call: Row, longest: int) -> str:
    bar, tokens, drawn = "", 0, 0
    for name, block, colour in _BAR_PARTS:
        tokens += call[name] or 0
        reach = round(_BAR_WIDTH * tokens / max(longest, 1))
        bar, drawn = bar + style(block * (reach - drawn), colour), reach
    return bar


def _remark(call: Row) -> str:
    remarks = [printable(call["model"])] if call["is_new_model"] else []
    if call["is_new_lifetime"]:
        remarks.append(f"lifetime now {_duration(call['lifetime_seconds']).replace('.0', '')}")
    if cause := call["miss_cause"]:
        detail = f" ({call['miss_evidence']})" if cause == "settings_changed" else ""
        if call["break_kind"]:
            place = ", ".join(filter(None, (call["break_at"], call["break_detail"])))
            cause, detail = call["break_kind"], f" at {place}"
        elif call["miss_evidence"].startswith("provider"):
            detail = f" ({call['miss_evidence']})"
        miss = printable(f"{cause}{detail} {dollars(call['rebuild_cost_usd'])}")
        remarks.append(style(miss, "red", bold=True))
    return ", ".join(remarks)
