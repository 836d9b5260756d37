"""`explain`: one conversation's reads, writes, pauses and misses."""

from collections.abc import Iterator
from itertools import groupby

from click import style
from duckdb import DuckDBPyConnection

from cacheledger.errors import UserError
from cacheledger.reporting.figures import count, dollars, percent, plural
from cacheledger.reporting.output import Row, printable, query
from cacheledger.reporting.terminal import note, print_grid, say

_BAR_WIDTH, _LONGEST_QUIET_RUN = 16, 6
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
        calls.model is distinct from lag(calls.model) over timeline as is_new_model
    from (
        from fct_requests where conversation_id = $1 and account = $2 and workspace is not distinct from $3
    ) as calls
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
        raise UserError(f"No conversation's id starts with {name}. `cacheledger advise` names some.")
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
    say(f"{conversation['conversation_id']} ({conversation['team']})", bold=True)
    say(
        f"{plural(conversation['request_count'], 'call')} cost {dollars(conversation['cost_usd'])}, "
        f"with a hit rate of {percent(conversation['cache_hit_rate'])}. "
        f"Misses cost {dollars(conversation['rebuild_cost_usd'])}, and carrying the first prompt's "
        f"{count(conversation['baseline_tokens'])} tokens cost "
        f"{dollars(conversation['baseline_cost_usd'])}."
    )
    say()
    cells = []
    for entry in calls if every_call else _fold_quiet_runs(calls):
        if isinstance(entry, int):
            cells.append([style(f"{entry:,} calls", dim=True), *[""] * 5, style("no miss", dim=True)])
        else:
            counts = (count(entry[name]) for name, _, _ in _BAR_PARTS)
            bar = _bar(entry, conversation["peak_prompt_tokens"])
            cells.append([f"{entry['started_at']:%m-%d %H:%M:%S}", _gap(entry), *counts, bar, _remark(entry)])
    headings = ("Start (UTC)", "Gap", "Read", "Written", "Uncached", "Prompt", "")
    print_grid(cells, ("l", "r", "r", "r", "r", "l", "l"), headings, foldable=[6])
    note("█ read  ▒ written  ░ uncached" + ("" if every_call else ". --all shows every call."))


def _fold_quiet_runs(calls: list[Row]) -> Iterator[Row | int]:
    """Calls, with the middle of each long stretch of hits replaced by its length."""
    for is_notable, group in groupby(calls, lambda call: bool(call["miss_cause"] or call["is_new_model"])):
        run = list(group)
        if is_notable or len(run) <= _LONGEST_QUIET_RUN:
            yield from run
        else:
            yield from (run[0], len(run) - 2, run[-1])


def _gap(call: Row) -> str:
    seconds = call["gap_seconds"]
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
