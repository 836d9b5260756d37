"""Cost by context size, the estimates for a shorter context, and how `explain` draws a conversation."""

import json
from dataclasses import replace
from decimal import Decimal
from itertools import count

import pytest

from fixtures.developer import growing, write_claude
from fixtures.turns import Turn
from support import SHARED, cacheledger, needs_shared, run

FIRST, STEP, KEPT, LIMIT, SUMMARY = 20_000, 1_000, 40_000, 100_000, 5_000
STEADY, AROUND_A_BREAK = list(range(300)), [*range(100), *range(200, 260)]


def with_habit(minutes, summarises_before):
    """The same work, really done with summaries: each is a call, and the next prompt is written anew."""
    turns, prompt = [Turn(minutes[0], 0, 0, FIRST, FIRST, 400)], FIRST
    for minute in minutes[1:]:
        if summarises_before(minute, prompt):
            turns.append(Turn(turns[-1].number + 0.5, 0, prompt, 0, 0, SUMMARY))
            read, prompt = 0, KEPT + STEP
        else:
            read, prompt = prompt, prompt + STEP
        turns.append(Turn(minute, 0, read, prompt - read, prompt - read, 400))
    return turns


def with_small_misses():
    turns = growing(range(30), FIRST, STEP, long=False)
    for place in (8, 12):
        turns[place] = replace(turns[place], read=turns[place].read - 1_100, write=STEP + 1_100)
    return [*turns[:20], *(replace(turn, long=turn.write) for turn in turns[20:])]


CONVERSATIONS = {
    "steady": growing(STEADY, FIRST, STEP),
    "compacting": with_habit(STEADY, lambda _, prompt: prompt >= LIMIT),
    "resumed": growing(AROUND_A_BREAK, FIRST, STEP),
    "restarted": with_habit(AROUND_A_BREAK, lambda minute, _: minute == 200),
    "ends_at_the_limit": growing(range(82), FIRST, STEP),
    "short_and_resumed": growing([*range(30), *range(200, 230)], FIRST, STEP),
    "cut_after_resuming": [
        *growing(AROUND_A_BREAK[:110], FIRST, STEP),
        *growing(range(210, 260), 45_000, STEP),
    ],
    "unpriced": [replace(turn, model="unheard-of") for turn in growing(STEADY, FIRST, STEP)],
    "small_misses": with_small_misses(),
}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    home = tmp_path_factory.mktemp("context")
    for start, (name, turns) in zip(count(step=2_000), CONVERSATIONS.items()):
        write_claude(
            home, name, f"/src/{name}", [replace(turn, number=turn.number + start) for turn in turns]
        )
    return run(home / "warehouse", home / ".claude")


def estimated(marts, conversation, estimate, measure="estimated_savings_usd"):
    sql = f"select sum({measure}) from fct_context_estimates where conversation_id = ? and estimate = ?"
    return marts.value(sql, conversation, estimate)


@pytest.mark.parametrize(
    ("before", "after", "estimate", "summaries"),
    [("steady", "compacting", "compact_earlier", 4), ("resumed", "restarted", "start_afresh", 1)],
)
def test_an_estimate_is_what_the_habit_really_saves(marts, before, after, estimate, summaries):
    costs = dict(marts.values("select (conversation_id, cost_usd) from fct_conversations"))
    assert estimated(marts, before, estimate) == costs[before] - costs[after] > 1
    assert estimated(marts, before, estimate, "summary_count") == summaries
    assert estimated(marts, after, estimate) is None


def test_a_compaction_just_before_the_end_counts_as_a_loss(marts):
    saved, summary, rewrite = 60_000 * 0.30, 100_000 * 0.30 + 5_000 * 15, 40_000 * (6 - 0.30)
    found = estimated(marts, "ends_at_the_limit", "compact_earlier")
    assert float(found) == pytest.approx((saved - summary - rewrite) / 1e6)


def test_a_fresh_start_saves_nothing_once_the_real_conversation_was_cut(marts):
    assert estimated(marts, "cut_after_resuming", "start_afresh", "request_count") == 10


def test_short_and_unpriced_conversations_have_no_estimate(marts):
    found = marts.values("select distinct conversation_id from fct_context_estimates")
    assert not {"short_and_resumed", "unpriced"} & set(found)


def test_advise_labels_estimates_follows_filters_and_never_calls_them_sure(marts):
    printed = cacheledger(marts.folder, "advise", "--where", "project=/src/steady").stdout
    assert f"about ${estimated(marts, 'steady', 'compact_earlier'):.2f}  Compact or clear" in printed
    assert "not sure savings" in printed and "Start afresh" not in printed
    for where in ("project=/src/ends_at_the_limit", "tag:customer=acme"):
        assert "Estimates" not in cacheledger(marts.folder, "advise", "--where", where).stdout


def report(marts, *options):
    printed = cacheledger(marts.folder, "report", "--format", "json", *options).stdout
    return json.loads(printed, parse_float=Decimal)


def test_sizes_are_in_order_and_include_their_upper_end(marts):
    rows = report(marts, "--by", "context", "--where", "project=/src/steady")
    assert [(row["context"], row["request_count"]) for row in rows] == [
        ("up to 50k", 31),
        ("50k to 100k", 50),
        ("100k to 200k", 100),
        ("200k to 500k", 119),
    ]
    assert (
        "cannot be combined" in cacheledger(marts.folder, "report", "--by", "context,tag:a", status=1).stderr
    )


def test_sizes_add_up_to_all_usage(demo):
    (whole,), sizes = report(demo, "--by", ""), report(demo, "--by", "context")
    for measure in (name for name in whole if name.endswith(("_usd", "_tokens", "_count"))):
        assert sum(row[measure] or 0 for row in sizes) == (whole[measure] or 0), measure


def test_explain_lists_the_dearest_conversations(marts):
    rows = json.loads(cacheledger(marts.folder, "explain", "--limit", "2", "--format", "json").stdout)
    assert [row["conversation_id"] for row in rows] == ["steady", "compacting"]


def test_explain_folds_small_misses_and_shows_a_change_of_lifetime(marts):
    printed = cacheledger(marts.folder, "explain", "small_misses").stdout
    assert "2 small misses $0.0076" in printed and "prefix_changed" not in printed
    (change,) = (line for line in printed.splitlines() if "lifetime" in line)
    assert change.endswith("lifetime now 1h") and change.split()[3] == "39,000"
    assert cacheledger(marts.folder, "explain", "small_misses", "--all").stdout.count("prefix_changed") == 2


@needs_shared
def test_long_prompts_are_most_of_the_public_transcripts_cost(tmp_path):
    marts = run(tmp_path, SHARED / "samples/claude_code")
    costs = "round(sum(cost_usd) filter (above_tokens >= 100000)), round(sum(cost_usd))"
    assert marts.value(f"select ({costs}) from fct_context_usage") == (93, 164)
