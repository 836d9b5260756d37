import csv
import io
import json
from datetime import date
from decimal import Decimal

import pytest

from fixtures.calls import HOUR, call, chat
from support import cacheledger, run, write_jsonl

SECRET = "tell nobody about the merger"
TEAMS = ["=1+1", "[bold]x[/]", "x'; drop table", "\x1b[2Jclear"]
SAME_ID = {"first": 10_000, "second": 50_000}
REGIONS = {
    ("anthropic", "us"): "0.44",
    ("anthropic", "us-east-1"): "0.4",
    ("anthropic", "unknown"): "0.4",
    ("vertex", "us-east5"): "0.44",
    ("bedrock", "us-gov-west-1"): "0.48",
}


def as_json(marts, *arguments):
    return json.loads(cacheledger(marts.folder, *arguments, "--format", "json").stdout, parse_float=Decimal)


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Berlin's clocks go back on 25 October 2026, so that day runs from 22:00 UTC to 23:00 UTC."""
    folder = tmp_path_factory.mktemp("small")
    (folder / "cacheledger.toml").write_text('time_zone = "Europe/Berlin"\n')
    text = {"content": [{"type": "text", "text": SECRET}]}
    lines = [call(HOUR, uncached=1_000, team=team, body=text) for team in TEAMS]
    lines.append(chat(0, "house-model", prompt=500, read=100, team="unpriced"))
    lines += [
        call(0, write=size, team=team, account=team, conversation_id="1") for team, size in SAME_ID.items()
    ]
    lines += [
        call(0, uncached=100_000, team=str(place), platform=place[0], region=place[1]) for place in REGIONS
    ]
    lines += [call(0, write=500, model="house-model", team="mixed"), call(0, uncached=500, team="mixed")]
    for moment in ("24T21:59:59", "24T22:00:00", "25T22:59:59", "25T23:00:00"):
        lines.append(call(0, uncached=1, team="clocks") | {"timestamp": f"2026-10-{moment}Z"})
    return run(folder, write_jsonl(folder / "calls.jsonl", lines))


def test_the_summary_shows_the_marts_figures(demo):
    cost, saved = demo.value("select (sum(cost_usd), sum(net_savings_usd)) from fct_cache_savings")
    wasted = demo.value("select sum(wasted_usd) from fct_wasted_writes")
    for expected in (f"${cost:,.2f}+", f"${saved:,.2f}", f"${wasted:,.2f}", "at list prices", "simulated"):
        assert expected in demo.output
    assert "in-house-ranker" in demo.output and "hackathon-bot" in demo.output


def test_a_report_sums_before_it_divides(demo):
    rows = as_json(
        demo,
        "report",
        "--by",
        "week,team",
        "--team",
        "support",
        "--since",
        "2026-12-14",
        "--until",
        "2026-12-27",
    )
    expected = demo.rows(
        """select sum(cache_read_tokens) / sum(total_input_tokens) as rate from fct_cache_hit_rate
        where team = 'support' and usage_date between '2026-12-14' and '2026-12-27'
        group by usage_date < '2026-12-21' order by min(usage_date)"""
    )
    assert [row["week"] for row in rows] == ["2026-12-14", "2026-12-21"]
    assert [float(row["cache_hit_rate"]) for row in rows] == pytest.approx([row["rate"] for row in expected])


def test_advise_ranks_by_dollars_and_names_a_conversation_to_open(demo):
    dollars = [fix["savings_usd"] for fix in as_json(demo, "advise")]
    assert len(dollars) > 8 and dollars == sorted(dollars, reverse=True)
    worst = demo.value("select arg_max(conversation_id, rebuild_cost_usd) from fct_conversations")
    assert worst in cacheledger(demo.folder, "advise").stdout


def test_the_demo_refuses_a_real_workspace(small):
    assert "holds other files" in cacheledger(small.folder, "demo", status=1).stderr


def test_days_follow_the_time_zone(small):
    days = small.values("select usage_date from fct_requests where team = 'clocks' order by started_at")
    assert days == [date(2026, 10, day) for day in (24, 25, 25, 26)]


def test_unknown_is_not_zero_and_no_caching_is_not_no_waste(small):
    lines = cacheledger(small.folder, "report", "--by", "team").stdout.splitlines()
    (unpriced,) = [line for line in lines if line.startswith("unpriced")]
    assert unpriced.split()[2:] == ["20.0%", "unknown", "unknown", "unknown"]
    assert all("caching not used" in line for line in lines if line.startswith("=1+1"))


def test_unpriced_writes_beside_priced_usage_are_not_no_waste(small):
    (row,) = [
        line
        for line in cacheledger(small.folder, "report", "--by", "team").stdout.splitlines()
        if line.startswith("mixed")
    ]
    assert row.split()[-1] == "unknown"


@pytest.mark.parametrize(("place", "dollars"), REGIONS.items())
def test_only_where_inference_ran_changes_the_price(small, place, dollars):
    assert small.value("select cost_usd from fct_requests where team = ?", str(place)) == Decimal(dollars)


def test_two_accounts_may_use_one_conversation_id(small):
    assert dict(small.values("select (team, cache_write_tokens) from fct_conversations")) == SAME_ID
    assert "--team" in cacheledger(small.folder, "explain", "1", status=1).stderr
    assert [row["cache_write_tokens"] for row in as_json(small, "explain", "1", "--team", "first")] == [
        10_000
    ]


def test_team_names_stay_text(small):
    table = cacheledger(small.folder, "report", "--by", "team").stdout
    assert "[bold]x[/]" in table and "\x1b" not in table
    cells = csv.DictReader(
        io.StringIO(cacheledger(small.folder, "report", "--by", "team", "--format", "csv").stdout)
    )
    assert "'=1+1" in [row["team"] for row in cells]
    assert [row["cost_usd"] for row in as_json(small, "report", "--team", TEAMS[2])] == [Decimal("0.004")]


def test_sql(small):
    assert as_json(small, "sql", "select 1 as a, 1.50 as a, date '2026-01-02' as day, null as nothing") == [
        {"a": 1, "a_": Decimal("1.5"), "day": "2026-01-02", "nothing": None}
    ]
    assert "fct_nothing" in cacheledger(small.folder, "sql", "from fct_nothing", status=1).stderr
    assert "read-only" in cacheledger(small.folder, "sql", "drop table fct_requests", status=1).stderr


def test_no_prompt_text_is_stored(small):
    stored = [path for path in small.folder.rglob("*") if path.is_file() and path.name != "calls.jsonl"]
    assert len(stored) > 2 and not [path for path in stored if SECRET.encode() in path.read_bytes()]


def test_a_run_with_nothing_new_changes_nothing_and_can_be_silent(small):
    published = (small.folder / "marts.duckdb").stat()
    result = cacheledger(small.folder, "run", "--quiet", small.folder / "calls.jsonl")
    assert result.stdout + result.stderr == ""
    assert (small.folder / "marts.duckdb").stat().st_mtime_ns == published.st_mtime_ns


def test_a_slip_in_a_filter_does_not_read_as_nothing_to_fix(small):
    assert "No usage matches" in cacheledger(small.folder, "advise", "--team", "suport").stdout
    backwards = ["--since", "2026-12-20", "--until", "2026-12-01"]
    assert "is before --since" in cacheledger(small.folder, "advise", *backwards, status=2).stderr


@pytest.mark.parametrize(
    "command", [["report"], ["check"], ["status"], ["build"], ["publish"], ["run"], ["run", "nowhere"]]
)
def test_a_missing_workspace_is_explained_and_not_made(tmp_path, command):
    assert "Error: " in cacheledger(tmp_path / "typo", *command, status=1).stderr
    assert not (tmp_path / "typo").exists()
