"""The evidence behind each cause, and what conversations add up to."""

from decimal import Decimal

import pytest

from fixtures.calls import HOUR, MINUTE, apart, call, chat
from support import cacheledger, run, write_jsonl

SONNET = "claude-sonnet-5-5"


def diagnosed(reason):
    return {"diagnostics": {"cache_miss_reason": {"type": reason, "cache_missed_input_tokens": 1}}}


def then(*later, **keys):
    """A conversation that holds 30,000 tokens after a minute."""
    lines = [call(0, write=20_000, **keys), call(60, read=20_000, write=10_000, **keys), *later]
    return [line | {"conversation_id": "c"} for line in lines]


def automatic(*reads, model="gpt-5.5", gap=60, **keys):
    return [
        chat(gap * n, model, prompt=20_000 + 1_000 * n, read=read, **keys) for n, read in enumerate(reads)
    ]


CASES = {
    "partial": then(call(120, read=20_000, write=11_000)),
    "lone_zero": then(call(120, write=31_000), call(180, read=31_000)),
    "three_zeros": then(*(call(120 + 30 * n, write=31_000 + n) for n in range(3))),
    "last_second": then(call(360, write=31_000)),
    "expired": then(call(361, read=5_000, long=26_000)),
    "next_week": then(call(168 * HOUR, write=31_000)),
    "outlived": then(call(30 * MINUTE, read=30_000)),
    "tools": then(call(120, write=31_000, body=diagnosed("tools_changed"))),
    "diagnosed_hit": then(call(120, read=30_000, body=diagnosed("system_changed"))),
    "diagnosis_unavailable": then(call(2 * HOUR, write=31_000, body=diagnosed("unavailable"))),
    "effort": then(call(120, read=20_000, write=11_000, effort="low"), effort="high"),
    "speed": then(call(120, write=31_000, speed="fast")),
    "upgrade": then(call(120, write=31_000, client_version="2"), client_version="1"),
    "compacted": then(call(120, read=20_000, write=3_000, follows="compaction")),
    "cleared": [call(0, write=20_000, follows="clear", conversation_id="c")],
    "switch_and_return": then(call(120, write=31_000, model=SONNET), call(180, read=30_000, write=2_000)),
    "concurrent": then(call(61, read=20_000, write=10_500)),
    "branch": then(call(90, uncached=300, read=20_000), call(120, read=30_000)),
    "twelve_hours": [
        call(at, model="gpt-6.1-sol", conversation_id="c", **counts)
        for at, counts in [
            (0, {"long": 10_000}),
            (11 * HOUR, {"read": 10_000}),
            (13 * HOUR, {"long": 10_000}),
        ]
    ],
    "steps": automatic(0, 18_432, 20_480, conversation_id="c"),
    "automatic_zero": automatic(0, 18_432, 0, 20_480, conversation_id="c"),
    "automatic_no_ids": automatic(0, 16_384, 0, 16_384, model="deepseek-v4-pro"),
    "automatic_expired": automatic(0, 0, gap=2 * HOUR, model="gemini-3.8-flash", conversation_id="c"),
}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("misses")
    return run(folder / "warehouse", write_jsonl(folder / "calls.jsonl", apart(CASES)))


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("partial", [("prefix_changed", 10_000)]),
        ("lone_zero", [("unexplained", 30_000)]),
        ("three_zeros", [("prefix_changed", 30_000), ("prefix_changed", 31_000), ("prefix_changed", 31_001)]),
        ("last_second", [("unexplained", 30_000)]),
        ("expired", [("expired", 25_000)]),
        ("next_week", [("expired", 30_000)]),
        ("outlived", []),
        ("tools", [("tools_changed", 30_000)]),
        ("diagnosed_hit", []),
        ("diagnosis_unavailable", [("expired", 30_000)]),
        ("effort", [("settings_changed", 10_000)]),
        ("speed", [("settings_changed", 30_000)]),
        ("upgrade", [("settings_changed", 30_000)]),
        ("compacted", [("compacted", 3_000)]),
        ("cleared", []),
        ("switch_and_return", [("model_switched", 30_000)]),
        ("concurrent", [("concurrent", 10_000)]),
        ("twelve_hours", [("expired", 10_000)]),
        ("steps", []),
        ("automatic_zero", [("unexplained", 21_000)]),
        ("automatic_no_ids", [("unexplained", 16_384)]),
        ("automatic_expired", [("expired", 20_000)]),
    ],
)
def test_causes(marts, case, expected):
    found = marts.rows(
        "select miss_cause, missed_tokens from fct_cache_misses where team = ? order by started_at", case
    )
    assert [tuple(row.values()) for row in found] == expected


def test_rebuild_cost_uses_the_rate_that_was_paid(marts):
    costs = dict(marts.values("select (team, rebuild_cost_usd) from fct_cache_misses"))
    assert costs["expired"] == 25_000 * Decimal("7.8") / 10**6
    assert costs["automatic_zero"] == 21_000 * Decimal("4.5") / 10**6


@pytest.mark.parametrize(
    ("case", "read_back", "reason"),
    [
        ("outlived", 10_000, None),
        ("switch_and_return", 10_000, None),
        ("branch", 10_000, None),
        ("partial", 0, "invalidated"),
        ("expired", 0, "expired"),
        ("concurrent", 0, "duplicate"),
    ],
)
def test_the_fate_of_the_second_write(marts, case, read_back, reason):
    row = marts.row("from fct_cache_writes where team = ? and cache_write_tokens = 10000", case)
    assert (row["read_back_tokens"], row["waste_reason"]) == (read_back, reason)


def test_conversations(marts):
    found = {row["team"]: row for row in marts.rows("from fct_conversations")}
    switched, compacted = found["switch_and_return"], found["compacted"]
    assert (switched["request_count"], switched["model_switch_count"]) == (4, 2)
    assert (switched["baseline_tokens"], switched["model"]) == (20_000, "claude-opus-5-5")
    # The baseline is written once and read twice.
    assert (compacted["baseline_cost_usd"], compacted["trim_savings_usd"]) == (
        Decimal("0.108"),
        Decimal("0.054"),
    )
    assert (compacted["compaction_count"], compacted["compaction_cost_usd"]) == (1, Decimal("0.015"))
    assert found["cleared"]["clear_cost_usd"] == Decimal("0.1")
    assert (found["expired"]["idle_gap_count"], found["expired"]["longest_gap_seconds"]) == (1, 301)


def test_the_same_traffic_at_another_models_prices(marts):
    row = marts.row("from fct_model_comparison where team = 'partial' and other_model = ?", SONNET)
    assert (row["token_cost_usd"], row["other_token_cost_usd"]) == (Decimal("0.213"), Decimal("0.1065"))


def test_explain_marks_each_miss(marts):
    lines = cacheledger(marts.folder, "explain", "expired/").stdout.splitlines()
    (miss,) = [line for line in lines if "expired $" in line]
    assert miss.split()[2:5] == ["5.0m", "5,000", "26,000"] and "expired $0.20" in miss


def test_explain_asks_for_more_of_an_ambiguous_id(marts):
    assert "Type more" in cacheledger(marts.folder, "explain", "automatic", status=1).stderr
    assert "No conversation" in cacheledger(marts.folder, "explain", "nothing", status=1).stderr
