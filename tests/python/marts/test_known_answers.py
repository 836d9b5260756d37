"""Small cases whose dollars, causes and actions can be worked out by hand.

Opus 5.5 costs, per million tokens: input $4, read $0.20, 5-minute write $5, 1-hour write $8.
"""

from decimal import Decimal

import pytest

from fixtures.calls import DAY, HOUR, MINUTE, apart, call, chat
from support import run, write_jsonl

JUNE = -180 * DAY


def in_one_conversation(lines):
    return [line | {"conversation_id": "only"} for line in lines]


def repeated(times, lifetime):
    return [call(0, **{lifetime: 10_000}), *(call(30 * number, read=10_000) for number in range(1, times))]


def timestamp_first():
    return [call(30 * number, write=10_000) for number in range(40)]


def every_20_minutes(**keys):
    return [call(20 * MINUTE * number, write=10_000, **keys) for number in range(30)]


def growing(gap, lifetime, calls=30):
    first = call(0, **{lifetime: 10_000})
    return [first, *(call(gap * n, read=8_000 + 2_000 * n, **{lifetime: 2_000}) for n in range(1, calls))]


def fan_out(*, ids):
    lines = [call(worker / 10, write=10_000) for worker in range(5)]
    lines += [call(40 + worker, read=10_000) for worker in range(5)]
    return [line | ({"conversation_id": number % 5} if ids else {}) for number, line in enumerate(lines)]


def too_short():
    return [call(30 * number, uncached=4_000, model="claude-haiku-4-5") for number in range(40)]


def never_cached():
    return [call(30 * number, uncached=10_000) for number in range(40)]


CASES = {
    "long_session": [call(0, uncached=184, long=295_177, read=20_196_773)],
    **{f"{life}_{times}": repeated(times, life) for life in ("write", "long") for times in (1, 2, 3, 10)},
    "daily_job": [call(DAY * day, write=10_000) for day in range(5)],
    "timestamp": timestamp_first(),
    "timestamp_ids": in_one_conversation(timestamp_first()),
    "timestamp_varying": [call(30 * number, write=10_000 + number) for number in range(40)],
    "shared": [
        call(0, write=6_000, uncached=90),
        *(call(n * 20, read=6_000, uncached=90 + n) for n in range(1, 9)),
    ],
    "questions": [call(0, write=6_100), *(call(n * 20, read=6_000, write=100 + n) for n in range(1, 9))],
    "mixed": [call(0, long=8_000, write=2_000), call(20 * MINUTE, read=8_000)],
    "mixed_ids": in_one_conversation([call(0, long=8_000, write=2_000), call(20 * MINUTE, read=8_000)]),
    "fan_out": fan_out(ids=False),
    "fan_out_ids": fan_out(ids=True),
    "sparse": every_20_minutes(),
    "sparse_ids": in_one_conversation(every_20_minutes()),
    "resumed": [*growing(20, "write", calls=3), call(20 * MINUTE, write=15_000)],
    "frequent": growing(2 * MINUTE, "long"),
    "frequent_ids": in_one_conversation(growing(2 * MINUTE, "long")),
    "frequent_fixed": [call(0, long=10_000), *(call(2 * MINUTE * n, read=10_000) for n in range(1, 60))],
    "small": too_short(),
    "small_ids": in_one_conversation(too_short()),
    "off": never_cached(),
    "off_ids": in_one_conversation(never_cached()),
    "healthy": growing(20, "write"),
    "healthy_ids": in_one_conversation(growing(20, "write")),
    "deepseek": [chat(JUNE, "deepseek-v4-flash", prompt=2_000_000, read=1_000_000)],
    "gpt_5_5": [chat(0, "gpt-5.5", prompt=100_000)],
    "gpt_5_6": [chat(0, "gpt-5.6-sol", prompt=100_000, write=100_000)],
    "unknown": [call(0, uncached=700, write=300, output=5, model="claude-opus-5-99")],
    "midnight": in_one_conversation([call(15 * HOUR - 5, write=9_000), call(15 * HOUR + 5, read=9_000)]),
}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("known")
    return run(folder / "warehouse", write_jsonl(folder / "calls.jsonl", apart(CASES)))


def total(marts, table, column, case):
    return marts.value(f"select sum({column}) from {table} where team = ?", case)


def distinct(marts, table, column, case):
    return set(marts.values(f"select {column} from {table} where team = ? and {column} is not null", case))


def advice(marts, case):
    found = marts.rows(
        "select action, savings_usd, is_upper_bound from fct_recommendations where team = ?", case
    )
    return {row["action"]: (row["savings_usd"], row["is_upper_bound"]) for row in found}


def test_a_long_session(marts):
    row = marts.row("from fct_cache_savings join fct_cache_hit_rate using (team) where team = 'long_session'")
    assert (row["cost_usd"], row["no_cache_input_cost_usd"]) == (Decimal("6.4015066"), Decimal("81.968536"))
    assert round(row["cache_hit_rate"], 3) == 0.986


@pytest.mark.parametrize(("life", "multiples"), [("write", "1.25 1.3 1.35 1.7"), ("long", "2 2.05 2.1 2.45")])
def test_one_prompt_sent_several_times(marts, life, multiples):
    costs = [total(marts, "fct_cache_savings", "cost_usd", f"{life}_{times}") for times in (1, 2, 3, 10)]
    assert costs == [Decimal(multiple) * Decimal("0.04") for multiple in multiples.split()]


def test_break_even(marts):
    row = marts.row("from dim_models where model = 'claude-opus-5-5'")
    assert (row["short_break_even_reads"], row["long_break_even_reads"], row["break_even_pings"]) == (
        1,
        2,
        24,
    )


def test_a_daily_job_loses_its_premium_every_day(marts):
    cent = Decimal("0.01")
    assert marts.values("select wasted_usd from fct_wasted_writes where team = 'daily_job'") == [cent] * 5
    assert (
        marts.values("select net_savings_usd from fct_cache_savings where team = 'daily_job'") == [-cent] * 5
    )
    assert distinct(marts, "fct_cache_writes", "waste_reason", "daily_job") == {"one_off"}


@pytest.mark.parametrize(
    ("cases", "tokens", "dollars", "reasons"),
    [
        ("timestamp timestamp_ids", 400_000, "0.4", None),
        ("shared", 0, "0", set()),
        ("questions", 936, "0.000936", {"one_off"}),
        ("mixed mixed_ids", 2_000, "0.002", {"expired"}),
        ("fan_out fan_out_ids", 40_000, "0.04", {"duplicate"}),
        ("healthy_ids", 2_000, "0.002", {"conversation_ended"}),
        ("midnight deepseek gpt_5_5", 0, "0", set()),
    ],
)
def test_waste(marts, cases, tokens, dollars, reasons):
    for case in cases.split():
        assert total(marts, "fct_wasted_writes", "wasted_tokens", case) == tokens
        assert total(marts, "fct_wasted_writes", "wasted_usd", case) == Decimal(dollars)
        assert reasons in (None, distinct(marts, "fct_cache_writes", "waste_reason", case))


@pytest.mark.parametrize(
    ("case", "cause", "misses", "is_upper_bound"),
    [
        ("timestamp", "prefix_changed", 39, True),
        ("timestamp_varying", "prefix_changed", 39, True),
        ("timestamp_ids", "prefix_changed", 39, False),
        ("fan_out", "concurrent", 4, False),
        ("fan_out_ids", "concurrent", 4, False),
        ("sparse", "expired", 29, False),
        ("sparse_ids", "expired", 29, False),
        ("resumed", "expired", 1, True),
        ("small", "below_minimum", 39, True),
        ("small_ids", "below_minimum", 39, False),
        ("off", "caching_off", 39, True),
        ("off_ids", "caching_off", 39, False),
    ],
)
def test_causes_with_and_without_ids(marts, case, cause, misses, is_upper_bound):
    found = marts.rows("select miss_cause, is_upper_bound from fct_cache_misses where team = ?", case)
    assert found == [{"miss_cause": cause, "is_upper_bound": is_upper_bound}] * misses


@pytest.mark.parametrize("case", ["shared", "questions", "healthy", "healthy_ids", "daily_job", "midnight"])
def test_traffic_without_misses(marts, case):
    assert not marts.rows("from fct_cache_misses where team = ?", case)


@pytest.mark.parametrize(
    ("cases", "expected"),
    [
        ("daily_job", {"disable_caching": ("0.05", False)}),
        ("timestamp", {"stabilize_prefix": ("1.872", True), "disable_caching": ("0.4", False)}),
        # Counts cannot show how much of a prompt changed, nor whether it changed during a pause.
        ("timestamp_ids", {"stabilize_prefix": ("1.872", True)}),
        ("fan_out fan_out_ids", {"warm_before_fan_out": ("0.192", False)}),
        ("sparse sparse_ids", {"use_long_ttl": ("1.362", True)}),
        ("frequent frequent_ids", {"use_short_ttl": ("0.204", False)}),
        ("frequent_fixed", {"use_short_ttl": ("0.03", False)}),
        ("small small_ids", {"reach_minimum": ("0.1400256", True)}),
        ("off off_ids", {"enable_caching": ("1.482", True)}),
        ("shared healthy healthy_ids write_10", {}),
    ],
)
def test_actions_and_their_worth(marts, cases, expected):
    for case in cases.split():
        assert advice(marts, case) == {
            action: (Decimal(usd), bound) for action, (usd, bound) in expected.items()
        }


def test_replay_counts_every_ping(marts):
    """Four pings bridge each of 29 pauses, and 24 follow the last call. Each read costs $0.002."""
    costs = marts.rows(
        "select policy, sum(input_cost_usd) as usd from fct_policy_replay where team = 'sparse' group by 1"
    )
    assert {row["policy"]: row["usd"] for row in costs} == {
        "observed": Decimal("1.5"),
        "no_cache": Decimal("1.2"),
        "short_ttl": Decimal("1.5"),
        "long_ttl": Decimal("0.08") + 29 * Decimal("0.002"),
        "keep_alive": Decimal("0.05") + (29 + 29 * 4 + 24) * Decimal("0.002"),
    }


def test_only_offered_policies_are_replayed(marts):
    assert distinct(marts, "fct_policy_replay", "policy", "deepseek") == {"observed", "no_cache"}


def test_other_providers(marts):
    costs = [
        total(marts, "fct_cache_savings", "cost_usd", case) for case in ("deepseek", "gpt_5_5", "gpt_5_6")
    ]
    assert costs == [Decimal("0.1428"), Decimal("0.5"), Decimal("0.625")]


def test_an_unknown_model_keeps_its_tokens_and_has_no_dollars(marts):
    row = marts.row("from fct_cache_savings join fct_wasted_writes using (team) where team = 'unknown'")
    assert (row["unpriced_tokens"], row["cache_write_tokens"]) == (1_005, 300)
    assert {value for name, value in row.items() if name.endswith("_usd")} == {None}
