import json
from datetime import date

import pytest

from cacheledger.demo import simulate, write_call_log
from cacheledger.demo.company import WORKLOADS
from cacheledger.demo.workloads import Agent, Events, OfficeHours, Stateless, changed
from fixtures.calls import DAY, call
from fixtures.workloads import HEALTHY_AGENT
from support import cacheledger, run, write_jsonl

HEALTHY = [
    HEALTHY_AGENT,
    Agent(name="rare", schedule=OfficeHours(1), events=Events(idle=0.1, middle_edit=0.02)),
    Stateless(name="quiet", schedule=OfficeHours(60)),
    *WORKLOADS[:5],
]


def alerts(marts, *arguments):
    result = cacheledger(marts.folder, "check", "--format", "json", *arguments, status=(0, 5))
    found = json.loads(result.stdout)
    assert result.returncode == (5 if found else 0)
    return found


@pytest.mark.parametrize("seed", [1, 2])
def test_thirty_healthy_days_and_an_unfinished_one_raise_nothing(tmp_path, seed):
    simulation = simulate(*HEALTHY, seed=seed, days=31)
    cut = simulation.calls[-1].started_at // DAY * DAY + 9 * 3600
    simulation.calls = [each for each in simulation.calls if each.started_at < cut]
    marts = run(tmp_path / "warehouse", write_call_log(tmp_path / "calls.jsonl", simulation))
    assert alerts(marts, "--since", "2026-01-01") == []


def test_a_prompt_change_is_found_on_its_day(tmp_path):
    simulation = simulate(*changed(HEALTHY_AGENT, 14, leading_timestamp=True), days=15)
    marts = run(tmp_path / "warehouse", write_call_log(tmp_path / "calls.jsonl", simulation))
    found = {(alert["alert_date"], alert["alert"]) for alert in alerts(marts, "--since", "2026-01-01")}
    expected = ("hit_rate_drop", "waste_jump", "negative_savings", "cost_jump")
    assert found == {("2026-12-15", alert) for alert in expected}
    printed = cacheledger(marts.folder, "check", status=5).stdout
    assert "The hit rate fell to 0%" in printed and "The main cause is caching" in printed


def test_gaps_in_the_data(tmp_path):
    june = -180 * DAY
    lines = [
        call(june, uncached=9, team="a", model="house-model"),
        call(june, uncached=10**6, api_key="stray"),
    ]
    write_jsonl(tmp_path / "app/calls.jsonl", lines)
    (tmp_path / "bill.csv").write_text(
        "usage_date_utc,model,token_type,cost_usd\n"
        "2026-06-10,Claude Opus 5.5,input_no_cache,9.00\n2026-06-11,Claude Opus 5.5,input_no_cache,1.00\n"
    )
    (tmp_path / "usage.csv").write_text(
        "usage_date_utc,model_version,usage_input_tokens_no_cache,usage_input_tokens_cache_write_5m,"
        "usage_input_tokens_cache_write_1h,usage_input_tokens_cache_read,usage_output_tokens\n"
        "2026-06-10,claude-opus-5-5,1000000,0,0,0,0\n2026-06-11,claude-opus-5-5,5000000,0,0,0,0\n"
    )
    (tmp_path / "cacheledger.toml").write_text(
        '[sources.app]\npath = "app"\ncovered_by = "anthropic_console_usage"\n'
    )
    marts = run(tmp_path, tmp_path)
    found = {alert["alert"]: alert for alert in alerts(marts)}
    assert set(found) == {"unpriced_usage", "unassigned_usage", "bill_gap", "stale_source"}
    gap = marts.row("from fct_alerts where alert = 'bill_gap'")  # the bill's last day is still growing
    assert (gap["alert_date"], gap["observed"], gap["expected"]) == (date(2026, 6, 10), 4, 9)
