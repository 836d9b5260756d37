"""Public logs whose right answers are known."""

import gzip
import json
import shutil
from decimal import Decimal

import pytest

from support import SHARED, needs_shared, run, write_jsonl

pytestmark = needs_shared
TRUTH = SHARED / "truth"


def relabelled(log, *, ids):
    """The four variants share one workspace, each under its own team, account and ids."""
    team = log if ids else f"{log} without ids"
    for text in gzip.decompress((TRUTH / f"{log}.jsonl.gz").read_bytes()).splitlines():
        line = json.loads(text)
        line["response"]["id"] += f"/{team}"
        conversation = line.pop("conversation_id")
        yield line | {
            "team": team,
            "account": team,
            "conversation_id": f"{team}/{conversation}" if ids else None,
        }


@pytest.fixture(scope="module")
def truth(tmp_path_factory):
    folder = tmp_path_factory.mktemp("truth")
    for log in ("short_ttl", "long_ttl"):
        for ids in (True, False):
            write_jsonl(folder / "logs" / f"{log}.{ids}.jsonl", relabelled(log, ids=ids))
    return run(folder / "warehouse", folder / "logs")


@pytest.mark.parametrize("log", ["short_ttl", "long_ttl"])
@pytest.mark.parametrize(("suffix", "limit"), [("", 0.005), (" without ids", 0.02)])
def test_read_back_tokens(truth, log, suffix, limit):
    error = truth.value(
        """select sum(abs(coalesce(ours.read_back_tokens, 0) - answers.read_back_tokens))
            / sum(answers.cache_write_tokens - answers.read_back_tokens)
        from read_csv(?) as answers
        left join fct_cache_writes as ours on ours.request_id = answers.request_id || '/' || ?""",
        str(TRUTH / f"{log}.answers.csv.gz"),
        log + suffix,
    )
    print(f"{log}{suffix}: {error:.2%} of true waste")
    assert error <= limit


@pytest.mark.parametrize(("log", "dollars"), [("short_ttl", "1686.2397"), ("long_ttl", "1404.7220")])
def test_input_cost(truth, log, dollars):
    cost = truth.value("select sum(input_cost_usd) from fct_cache_savings where team = ?", log)
    assert round(cost, 4) == Decimal(dollars)


@pytest.mark.parametrize(
    ("log", "policy", "limit"), [("long_ttl", "short_ttl", 0.015), ("short_ttl", "long_ttl", 0.05)]
)
def test_each_log_predicts_the_other(truth, log, policy, limit):
    errors = truth.row(
        """select sum(replay.input_cost_usd - other.input_cost_usd) / sum(other.input_cost_usd) as overall,
            sum(abs(replay.input_cost_usd - other.input_cost_usd)) / sum(other.input_cost_usd) as daily,
            list(round(100 * (replay.input_cost_usd / other.input_cost_usd - 1), 2) order by usage_date)
                as days,
            bool_and(replay.is_estimate) as is_estimate
        from fct_policy_replay as replay join fct_cache_savings as other using (usage_date)
        where replay.team = $1 and policy = $2 and other.team = $2""",
        log,
        policy,
    )
    print(f"{log} as {policy}: {errors}")
    assert errors["daily"] <= limit and errors["is_estimate"]


def test_most_expiries_are_found_without_ids(truth):
    recall, precision = truth.value(
        """with misses as (
            select split_part(request_id, '/', 1) as id,
                sum(missed_tokens) filter (team = 'short_ttl') as known,
                sum(missed_tokens) filter (team = 'short_ttl without ids') as guessed
            from fct_cache_misses where miss_cause = 'expired' group by id
        ), found as (from misses select *, least(coalesce(known, 0), coalesce(guessed, 0)) as agreed)
        select (sum(agreed) / sum(known), sum(agreed) / sum(guessed)) from found"""
    )
    print(f"expiries without ids: recall {recall:.1%}, precision {precision:.1%}")
    assert recall >= 0.9 and precision >= 0.75


def test_claude_code_transcripts(tmp_path):
    samples = SHARED / "samples/claude_code"
    marts = run(tmp_path / "warehouse", samples)
    totals = marts.value(
        """select [sum(request_count), sum(uncached_input_tokens), sum(cache_read_tokens),
        sum(cache_write_tokens), sum(output_tokens)] from fct_cache_hit_rate"""
    )
    assert totals == [2_072, 60_287, 162_408_669, 6_141_948, 686_765]
    assert round(marts.value("select sum(cost_usd) from fct_cache_savings"), 2) == Decimal("164.35")
    unexplained = "sum(rebuild_cost_usd) filter (miss_cause = 'unexplained') / sum(rebuild_cost_usd)"
    assert marts.value(f"select {unexplained} from fct_cache_misses") <= 0.15

    before = marts.snapshot()
    (tmp_path / "copies").mkdir()
    for number, path in enumerate(samples.rglob("*.jsonl")):
        shutil.copy(path, tmp_path / "copies" / f"{number}.txt")
    assert run(marts.folder, samples, tmp_path / "copies").snapshot() == before
