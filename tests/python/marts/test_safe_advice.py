"""Advice from counts alone, where the counts can mislead."""

from decimal import Decimal

import pytest

from fixtures.calls import DAY, MINUTE, apart, call, chat
from support import SHARED, needs_shared, run, write_jsonl

SONNET, HAIKU = "claude-sonnet-5-5", "claude-haiku-4-5"
DIAGNOSED = {"diagnostics": {"cache_miss_reason": {"type": "tools_changed"}}}


def each_with_an_id(lines):
    return [line | {"conversation_id": str(number)} for number, line in enumerate(lines)]


def fan_out():
    return [call(number / 100, write=20_000, uncached=80 + number) for number in range(8)]


def per_user_text():
    return [call(30 * number, write=12_000 + 17 * number, uncached=90) for number in range(10)]


def automatic_per_user_text():
    return [chat(30 * number, "gpt-5.5", prompt=12_000 + 17 * number) for number in range(10)]


def sparse():
    return [call(15 * MINUTE * number, write=12_000, uncached=100 + number) for number in range(10)]


def turns(start, pause, reads, step=400, **keys):
    return [
        call(
            start + pause * turn, read=read, write=10_000 + step * turn - read, conversation_id=start, **keys
        )
        for turn, read in enumerate(reads)
    ]


ONE_SHOTS = {each.__name__: each for each in (fan_out, per_user_text, automatic_per_user_text, sparse)}
CASES = {
    **{name: lines() for name, lines in ONE_SHOTS.items()},
    **{f"{name}_ids": each_with_an_id(lines()) for name, lines in ONE_SHOTS.items()},
    "no_writes": [
        chat(0, "gpt-5.6-sol", prompt=30_000, read=29_000, write=0, conversation_id="c"),
        chat(50 * MINUTE, "gpt-5.6-sol", prompt=30_200, read=2_000, write=0, conversation_id="c"),
    ],
    "slow_and_unread": turns(0, 10 * MINUTE, [0] * 6),
    "slow_and_proven": turns(0, MINUTE, [0, 10_000]) + turns(DAY, 10 * MINUTE, [0] * 6),
    "large_steps": turns(0, MINUTE, [0] + [8_000] * 5, step=5_000),
    "short_prefix": [
        call(30 * n, read=3_000 * (n > 0), write=3_000 * (n == 0), model=SONNET) for n in range(10)
    ],
    "diagnosed": [call(0, write=30_000), call(30, read=10_000, write=21_000, body=DIAGNOSED)],
    "resumed": [
        call(0, long=100_000, conversation_id="a"),
        call(60, read=100_000, long=2_000, conversation_id="a"),
        call(400, read=15_000, long=88_000, conversation_id="b"),
    ],
    "no_pauses": [call(20 * n, read=15_000 + 1_000 * n, long=1_000) for n in range(12)],
}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("safe_advice")
    return run(folder / "warehouse", write_jsonl(folder / "calls.jsonl", apart(CASES)))


def advice(marts, team):
    return marts.values(
        "select (action, is_upper_bound, savings_usd) from fct_recommendations where team = ? order by rank",
        team,
    )


@pytest.mark.parametrize(
    ("case", "action", "is_upper_bound"),
    [
        ("fan_out", "warm_before_fan_out", True),
        ("per_user_text", "stabilize_prefix", True),
        ("automatic_per_user_text", "stabilize_prefix", True),
        ("sparse", "use_long_ttl", True),
        ("slow_and_unread", "stabilize_prefix", True),
        ("slow_and_proven", "use_long_ttl", False),
        ("large_steps", "place_breakpoint", True),
        ("no_pauses", "use_short_ttl", False),
    ],
)
def test_the_top_advice(marts, case, action, is_upper_bound):
    assert advice(marts, case)[0][:2] == (action, is_upper_bound)


@pytest.mark.parametrize("case", ONE_SHOTS)
def test_logging_ids_loses_no_finding(marts, case):
    assert advice(marts, f"{case}_ids") == advice(marts, case)


def test_a_pause_that_may_hide_a_change_gets_no_sure_advice(marts):
    assert all(is_upper_bound for _, is_upper_bound, _ in advice(marts, "slow_and_unread"))


def test_a_log_without_writes_replays_to_its_own_cost(marts):
    sql = "select savings_usd from fct_policy_replay where team = 'no_writes' and policy = 'long_ttl'"
    assert marts.value(sql) == 0


def test_another_model_caches_nothing_below_its_minimum(marts):
    sql = """from fct_model_comparison
        where team = 'short_prefix' and other_model = ? and other_platform = 'anthropic'"""
    assert marts.row(sql, HAIKU)["other_token_cost_usd"] == Decimal("0.03")


@pytest.mark.parametrize(
    ("case", "expected"),
    [("diagnosed", ("tools_changed", 20_000, False)), ("resumed", ("prefix_changed", 87_000, True))],
)
def test_misses_that_no_conversation_id_shows(marts, case, expected):
    sql = "select (miss_cause, missed_tokens, is_upper_bound) from fct_cache_misses where team = ?"
    assert marts.value(sql, case) == expected


def test_remedies_hold_numbers_and_no_placeholders(demo):
    remedies = demo.values("select remedy || evidence from fct_recommendations")
    assert any("4,096 tokens" in remedy for remedy in remedies)
    assert not any("dim_models" in text or "{p" in text.lower() or "{m" in text for text in remedies)


@needs_shared
def test_an_agent_gets_one_lifetime_for_all_its_models_and_threads(tmp_path):
    marts = run(tmp_path, SHARED / "samples/claude_code", SHARED / "samples/codex")
    lifetimes = marts.values("select workload from fct_recommendations where action like 'use_%_ttl'")
    assert [workload.split()[0] for workload in lifetimes] == ["claude_code"]
