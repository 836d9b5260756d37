"""The same models give the same rows on both engines, after a full build and after an incremental one."""

import gzip
import json

from cacheledger.demo import write_demo
from cluster import NODES
from fixtures import developer, reports
from fixtures.calls import DAY, call
from fixtures.prompts import stamped_chat
from fixtures.reports import Cost, Usage
from support import SHARED, Marts, cacheledger, needs_shared, write_jsonl
from twins import Twins

SETTINGS = """
[sources.app]
path = "app/"
account = "second"
covered_by = "console"

[sources.console]
path = "console/"
account = "second"

[sources.other_reports]
path = "other_reports/"
account = "third"

[sources.mended]
path = "mended/"
account = "fourth"

[sources.plan]
path = "plan/"
account = "personal"
subscription = { monthly_fee_usd = 200 }
"""
SCHEDULED = ("--exclude", "resource_type:seed", "resource_type:test", "resource_type:unit_test")


def add_reports(folder, day):
    """A report and a bill that cover some calls, others that stand alone, and a flat plan."""
    when, at = f"2026-12-{day:02}", (day - 7) * DAY
    calls = [
        call(
            at + 60 * turn,
            read=7001 * turn,
            write=7001,
            uncached=13,
            output=77,
            model=reports.CLAUDE,
            team=team,
        )
        for turn, team in enumerate(["red", "blue", "red"])
    ]
    write_jsonl(folder / f"app/{when}.jsonl", calls)
    write_jsonl(folder / f"app/{when}-again.jsonl", [calls[0] | {"user": "o'neil", "tags": {"tier": "gold"}}])
    write_jsonl(
        folder / f"plan/{when}.jsonl",
        [call(at, write=9000 + size, output=size, team=f"team-{size}", user="dev") for size in (1, 20, 300)],
    )
    usages = [Usage(when), Usage(when, key="batch-jobs", is_batch=True, read=10, written=900_001)]
    costs = [Cost(when, kind=kind) for kind in ("uncached", "read", "written", "output", "web_search")]
    reports.console_usage(folder / f"console/usage-{when}.csv", usages)
    reports.console_cost(folder / f"console/cost-{when}.csv", costs)
    others = folder / "other_reports"
    reports.anthropic_usage_page(
        others / f"hourly-{when}.json", [Usage(f"{when}T{h}:00", read=9) for h in (10, 15)]
    )
    reports.openai_cost_page(others / f"openai-{when}.json", costs)
    reports.deepseek_usage(others / f"deepseek-{when}.csv", [Usage(f"{when}T00:00+08:00")])
    reports.openrouter_activity(others / f"openrouter-{when}.csv", [Usage(f"{when}T09:30")])
    reports.names_page(others / "names.json", keys=["search"])


def hold_back(log, lines):
    """Write the log less its last fifth and some late calls. Returns a function that delivers those."""
    cut = len(lines) * 4 // 5
    late = slice(cut - 200, cut - 100)
    log.write_text("".join(lines[: late.start] + lines[late.stop : cut]))
    return lambda: log.with_name(f"later-{log.name}").write_text("".join(lines[late] + lines[cut - 10 :]))


def assert_replaced_only_tails(twins):
    for model in ("call_labels", "call_neighbours", "prefix_matches", "call_totals"):
        table = f"{twins.schema}_cacheledger_intermediate.int_cacheledger__{model}"
        assert twins.cluster.values(f"select count(distinct change_id) from {table}") == [2], model


def assert_both_nodes_worked(twins):
    nodes = twins.cluster.values(f"""
        select distinct node_id from system.runtime.tasks inner join system.runtime.queries using (query_id)
        where source like 'dbt%' and query like '%"{twins.schema}"%' and processed_input_rows > 0
    """)
    assert set(nodes) == set(NODES)


def test_the_demo_with_reports_and_bills(cluster, tmp_path):
    twins = Twins(cluster, tmp_path, "demo")
    write_demo(tmp_path, 0)
    settings = tmp_path / "cacheledger.toml"
    settings.write_text('time_zone = "America/New_York"\n' + settings.read_text() + SETTINGS)
    with (tmp_path / "teams.csv").open("a") as teams:
        teams.write("tag:tier,g*,premium\nteam,blue,navy\n")
    (tmp_path / "prices.csv").write_text("platform,valid_from,discount_percent\nopenai,2026-12-15,12.5\n")
    add_reports(tmp_path, day=20)
    developer.write_week(tmp_path / "developer")
    (tmp_path / "developer/.claude").rename(tmp_path / "plan/agent")
    chats = (stamped_chat(day * DAY, is_read=day >= 3, is_stamped=day < 3) for day in range(10))
    write_jsonl(tmp_path / "mended/calls.jsonl", [line for chat in chats for line in chat])
    logs = sorted(tmp_path.glob("logs/*/*.jsonl"))
    deliveries = [hold_back(log, log.read_text().splitlines(keepends=True)) for log in logs]

    twins.build("--exclude", "test_name:unique_key")  # slow on Trino, and equal rows have equal keys
    assert twins.differing_marts() == {}
    assert all(Marts(tmp_path).snapshot().values()), "an empty mart proves nothing"

    cacheledger(tmp_path, "close", "2026-12")  # so that what follows becomes adjustments
    for deliver in deliveries:
        deliver()
    add_reports(tmp_path, day=28)
    twins.build(*SCHEDULED)
    assert_both_nodes_worked(twins)
    assert_replaced_only_tails(twins)
    assert twins.differing_marts() == {}


@needs_shared
def test_logs_whose_waste_is_known(cluster, tmp_path):
    twins = Twins(cluster, tmp_path, "truth")
    deliveries, settings = [], ""
    for name in ("short_ttl", "long_ttl"):
        with gzip.open(SHARED / f"truth/{name}.jsonl.gz", "rt") as log:
            lines = list(map(json.loads, log))
        for line in lines:  # the two logs tell of the same calls
            line["response"]["id"] += name
        (tmp_path / name).mkdir()
        deliveries.append(
            hold_back(tmp_path / name / "log.jsonl", [json.dumps(line) + "\n" for line in lines])
        )
        settings += f'[sources.{name}]\npath = "{name}/"\naccount = "{name}"\nteam = "{name}"\n'
    (tmp_path / "cacheledger.toml").write_text(settings)

    twins.build("--exclude", "resource_type:test", "resource_type:unit_test")
    assert twins.differing_marts() == {}

    for deliver in deliveries:
        deliver()
    twins.build(*SCHEDULED)
    assert_both_nodes_worked(twins)
    assert_replaced_only_tails(twins)
    assert twins.differing_marts() == {}
    assert cluster.values("select count(*) from truth.fct_requests") == [2 * 21_549]
