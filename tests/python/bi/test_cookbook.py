"""Each query's answer is checked against the demo's logs, a fault planted in it, or a small known case."""

import json
import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest

from fixtures.agents import claude_transcript
from fixtures.reports import Cost, Usage, console_cost, console_usage
from fixtures.turns import Turn
from support import ROOT, run, write_jsonl

QUERIES = dict(re.findall(r"## (.*?)\n.*?```sql\n(.*?)```", (ROOT / "docs/cookbook.md").read_text(), re.S))
# Dollars per million uncached, read, written (5 minutes) and output tokens.
OPUS, SONNET = (4, 0.2, 5, 20), (2, 0.1, 2.5, 10)
COUNTS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")


def ask(marts, words, **matching):
    (question,) = (question for question in QUERIES if words in question)
    rows = [row for row in marts.rows(QUERIES[question]) if matching.items() <= row.items()]
    assert rows
    return rows


@pytest.fixture(scope="module")
def logged(demo):
    """Sums of the four counts, straight from the demo's Anthropic log."""
    calls = list(map(json.loads, (demo.folder / "logs/anthropic/simulated.jsonl").read_text().splitlines()))

    def totals(key_start, model_start="", until="9"):
        usages = [
            call["response"]["usage"]
            for call in calls
            if call["api_key"].startswith(key_start)
            and call["response"]["model"].startswith(model_start)
            and call["timestamp"] < until
        ]
        return [sum(usage[count] for usage in usages) for count in COUNTS]

    return totals


def dollars(counts, rates):
    return Decimal(f"{sum(count * rate for count, rate in zip(counts, rates, strict=True)) / 1e6:.2f}")


@pytest.fixture(scope="module")
def books(tmp_path_factory):
    """What the demo lacks: an agent's logs of two projects, and a bill."""
    files = tmp_path_factory.mktemp("files")
    for number, (project, tokens) in enumerate({"/src/shop": 50_000, "/src/blog": 20_000}.items()):
        turns = [Turn(10 * number + 1, 0, 0, tokens), Turn(10 * number + 2, 100, tokens)]
        write_jsonl(files / f"{number}.jsonl", claude_transcript(turns, cwd=project, sessionId=f"s{number}"))
    console_usage(files / "tokens.csv", [Usage(uncached=1_000_000, read=0, written=0, output=100_000)])
    console_cost(files / "cost.csv", [Cost(amount="3.00"), Cost(kind="output", amount="2.00")])
    return run(tmp_path_factory.mktemp("books"), files)


def test_every_query_runs_on_the_demo_and_has_a_check(demo):
    asked = re.findall(r'ask\(\w+, "(.*?)"', Path(__file__).read_text())
    assert len(QUERIES) >= 15
    for question, query in QUERIES.items():
        demo.rows(query)
        assert any(words in question for words in asked), question


def test_team_costs(demo, logged):
    (support,) = ask(demo, "each team cost", team="support")
    counts = logged("support", "claude-opus") + logged("support", "claude-haiku")
    assert support["cost_usd"] == dollars(counts, (*OPUS, 1, 0.1, 1.25, 5))
    assert support["net_savings_usd"] == dollars(counts[1:3], (3.8, -1))


def test_weekly_hit_rate(demo, logged):
    (week,) = ask(demo, "week to week", model="claude-opus-5-5", week=date(2026, 11, 30))
    uncached, read, written, _ = logged("", "claude-opus-5-5", until="2026-12-07")
    assert week["hit_rate"] == pytest.approx(read / (uncached + read + written))


def test_the_planted_prompt_change_is_the_worst_fall_miss_and_fix(demo):
    fall = ask(demo, "fall furthest")[0]
    assert (fall["workload"], fall["usage_date"], fall["hit_rate"]) == (
        "support-assistant",
        date(2026, 12, 21),
        0,
    )
    misses = ask(demo, "miss the cache", team="support")[0]
    assert misses["miss_cause"] == "prefix_changed"
    assert float(misses["rebuild_cost_usd"]) == pytest.approx(11 * 240 * 42_000 * 4.8e-6, rel=0.01)
    fix = ask(demo, "fix first")[0]
    assert (fix["workload"], fix["action"]) == ("support-assistant", "stabilize_prefix")


def test_losing_workloads(demo):
    losses = {row["workload"]: row["net_savings_usd"] for row in ask(demo, "more than it saves")}
    assert losses["analytics-nightly-report"] == Decimal("-12.40")  # 31 writes of 400,000 at $1 a million
    assert max(losses.values()) < 0


def test_written_tokens(demo, logged):
    (support,) = ask(demo, "tokens we wrote", team="support")
    assert support["written"] == logged("support")[2]
    assert support["written"] == sum(
        support[fate] for fate in ("read_back", "wasted", "still_open", "unknown")
    )
    assert support["wasted"] == pytest.approx(11 * 240 * 42_000, rel=0.01)


def test_a_call_every_20_minutes_expires_and_wants_the_long_lifetime(demo):
    (monitor,) = ask(demo, "pauses", workload="analytics-monitor")
    assert monitor["median_minutes"] == 20 and monitor["misses"] == monitor["under_an_hour"] == 31 * 72 - 1
    (best,) = ask(demo, "policy", team="analytics", model="claude-opus-5-5")
    assert best["policy"] == "long_ttl"


def test_dearest_conversation(demo, logged):
    dearest = ask(demo, "conversations cost most")[0]
    assert dearest["cost_usd"] == dollars(logged("support-assistant"), OPUS)


def test_baselines(demo, books):
    assert ask(demo, "heaviest baseline")[0]["agent"].startswith("product-coding-agent")
    projects = [(row["project"], row["baseline_tokens"]) for row in ask(books, "heaviest baseline")]
    assert projects == [("/src/shop", 50_000), ("/src/blog", 20_000)]


def test_another_models_prices(demo, logged):
    (row,) = ask(demo, "another model", team="support", model="claude-opus-5-5")
    counts = logged("support", "claude-opus")
    assert (row["cost_usd"], row["other_usd"]) == (dollars(counts, OPUS), dollars(counts, SONNET))


def test_idle_caches(demo):
    worst = ask(demo, "explicit caches")[0]
    assert (worst["team"], worst["storage_usd"]) == ("research", dollars([31 * 24 * 70_000], [4.5]))


def test_chargeback(demo, books):
    (support,) = ask(demo, "owe", team="support", basis="estimate")
    assert support["charge_usd"] == ask(demo, "each team cost", team="support")[0]["cost_usd"]
    assert sum(row["charge_usd"] for row in ask(books, "owe", basis="billed")) == 5


def test_discounts(books):
    (row,) = ask(books, "discounts worth", charged_usd=5)
    assert (row["list_usd"], row["discounts_and_credits_usd"]) == (Decimal("4.5"), Decimal("-0.5"))


def test_reconciliation(books):
    (row,) = ask(books, "differ from the bill")
    assert (row["token_kind"], row["computed_usd"], row["billed_usd"]) == ("output", Decimal("1.5"), 2)


def test_what_is_missing(demo):
    subjects = {row["subject"] for row in ask(demo, "missing")}
    assert subjects >= {"in-house-ranker", "api_key hackathon-bot"}
