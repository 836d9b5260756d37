"""After any sequence of loads, edits and partial runs, an incremental build equals a full one."""

import json
import os
import shutil
from dataclasses import replace
from random import Random

import duckdb
import pytest

from cacheledger.building import build
from cacheledger.demo import simulate, write_call_log
from cacheledger.demo.workloads import Agent, Events, OfficeHours, Stateless
from cacheledger.loading.forget import forget
from cacheledger.workspace import Workspace
from fixtures import workloads
from fixtures.calls import DAY, call, chat
from fixtures.cloud_bills import azure_line, write_bill
from support import ROOT, Marts, cacheledger, dbt, run, write_jsonl

SEED = int(os.environ.get("SIMULATION_SEED", "1"))
DAYS = 12
AGENT = Agent(
    name="agent",
    schedule=OfficeHours(4),
    subagent_chance=0.03,
    events=Events(idle=0.08, middle_edit=0.02, model_switch=0.02, concurrency=0.02, eviction=0.02),
    idle_seconds=(360, 200_000),
)
TRAFFIC = {
    "agents": [AGENT, replace(AGENT, name="unnamed", conversation_ids=False, lifetime="mixed")],
    "apps": [
        workloads.COLD_FAN_OUT,
        workloads.DAILY_JOB,
        workloads.SPARSE_ON_SHORT,
        Stateless(name="gpt", schedule=OfficeHours(20), model="gpt-6.1-sol", lifetime="long"),
        Stateless(name="deepseek", schedule=OfficeHours(30), model="deepseek-v4-pro"),
    ],
}
STORED = sorted(
    path.stem for path in (ROOT / "models/intermediate").rglob("*.sql") if "materialized=" in path.read_text()
)
SOURCES = "".join(f'[sources.{name}]\npath = "logs/{name}"\n' for name in (*TRAFFIC, "copies"))


def by_day(folder, source):
    days = {}
    for text in write_call_log(folder / source, simulate(*TRAFFIC[source], seed=SEED, days=DAYS)).open():
        line = json.loads(text)
        days.setdefault(int(line["timestamp"][8:10]), []).append(line)
    return days


def test_incremental_equals_full_refresh(tmp_path):
    random, folder = Random(SEED), tmp_path / "warehouse"
    days = {source: by_day(tmp_path, source) for source in TRAFFIC}
    late = random.randint(5, 7)

    def arrive(source, *numbers, keep=1.0):
        for day in numbers:
            lines = days[source].get(day, [])
            write_jsonl(folder / f"logs/{source}/{day}.jsonl", lines[: int(keep * len(lines))])

    def repeat():
        lines = random.sample(days["agents"][8] + days["apps"][9], 60)
        write_jsonl(folder / "logs/copies/again.jsonl", [line | {"project": "pooled"} for line in lines])

    def edit(name, text):
        (folder / name).write_text(text)

    (folder / "logs/copies").mkdir(parents=True)
    edit("cacheledger.toml", SOURCES)
    arrive("agents", *(day for day in range(1, 10) if day != late))
    arrive("apps", 1, 2, 3, 4)
    arrive("agents", 10, keep=random.random())
    run(folder)
    steps = [
        lambda: arrive("agents", 10, 12),
        lambda: arrive("apps", 9, 10, 11),  # after a long silence, which closes writes that were open
        lambda: arrive("agents", late),
        repeat,
        lambda: edit("teams.csv", "field,pattern,team,valid_from\napi_key,a*,first,2026-12-06\n"),
        lambda: edit("prices.csv", "model,discount_percent\nclaude-opus-5-5,20\n"),
        lambda: (arrive("agents", 11), edit("cacheledger.toml", f'time_zone = "Asia/Kolkata"\n{SOURCES}')),
    ]
    random.shuffle(steps)
    partial_builds = 0
    for step in steps:
        step()
        cacheledger(folder, "load")
        dbt(folder, "run", "--select", *random.sample(STORED, len(STORED) * 2 // 3))
        dbt(folder, "run", "--exclude", "config.materialized:view")
        cacheledger(folder, "publish")
        assert_equals_a_full_build(folder, tmp_path / "full")
        partial_builds += has_kept_rows(folder)
    assert partial_builds >= 3, "too few builds were incremental"


def assert_equals_a_full_build(folder, copy):
    """That one runs dbt's compiled SQL, so this also shows that both ways of building agree."""
    shutil.copytree(folder, copy, dirs_exist_ok=True, ignore=shutil.ignore_patterns("marts*", ".cache"))
    cacheledger(copy, "build", "--full-refresh")
    cacheledger(copy, "publish")
    incremental = Marts(folder).snapshot()
    for name, rows in Marts(copy).snapshot().items():
        assert incremental[name] == rows, name


def has_kept_rows(folder):
    with duckdb.connect(folder / "warehouse.duckdb", read_only=True) as db:
        totals = "main_cacheledger_intermediate.int_cacheledger__call_totals"
        return db.sql(f"select count(distinct change_id) > 1 from {totals}").fetchall()[0][0]


@pytest.fixture
def two_loads(tmp_path):
    """A $4 call is built. Another, three days later, is only loaded."""
    run(tmp_path, write_jsonl(tmp_path / "first.jsonl", [call(0, uncached=10**6), call(2 * DAY)]))
    cacheledger(tmp_path, "load", write_jsonl(tmp_path / "second.jsonl", [call(3 * DAY, uncached=10**6)]))
    return tmp_path


def costs(folder):
    cacheledger(folder, "publish")
    return [
        Marts(folder).value(f"select sum(cost_usd) from {mart}") for mart in ("fct_usage", "fct_requests")
    ]


@pytest.mark.parametrize("options", [["--select", "int_cacheledger__call_totals+"], ["--empty"]], ids=str)
def test_a_normal_run_mends_a_partial_one(two_loads, options):
    dbt(two_loads, "run", *options)
    dbt(two_loads, "run")
    assert costs(two_loads) == [8, 8]


@pytest.mark.parametrize("selection", ["package:cacheledger", "fct_usage"])
def test_the_command_mends_an_empty_run_that_was_published(two_loads, selection):
    run(two_loads)
    dbt(two_loads, "run", "--empty", "--select", selection)
    cacheledger(two_loads, "publish")
    marts = run(two_loads)
    assert [marts.value(f"select sum(cost_usd) from {mart}") for mart in ("fct_usage", "fct_requests")] == [
        8,
        8,
    ]


def test_a_seed_that_changed_prices_all_history_again(two_loads):
    with duckdb.connect(two_loads / "warehouse.duckdb") as db:
        db.execute("update main_cacheledger_seeds.cacheledger__list_prices set input_rate = 2 * input_rate")
    dbt(two_loads, "run")
    assert costs(two_loads) == [16, 16]


def test_a_large_workspace_goes_to_dbt_and_forgets_what_it_is_told_to(two_loads, monkeypatch):
    def build_as_if_large():
        with (workspace := Workspace(two_loads)).writing():
            assert build.build(workspace)

    monkeypatch.setattr(build, "MOST_CALLS_TO_REBUILD", 0)
    build_as_if_large()
    assert has_kept_rows(two_loads)
    assert costs(two_loads) == [8, 8]
    with (workspace := Workspace(two_loads)).writing():
        forget(workspace, [str(two_loads / "first.jsonl")])
    build_as_if_large()
    assert costs(two_loads) == [4, 4]


def test_a_late_bill_for_capacity_reaches_the_calls_that_it_paid_for(tmp_path):
    labels = {"platform": "azure", "workspace": "chat-ptu", "team": "support"}
    calls = [chat(day * DAY, "gpt-5.4", prompt=1000, **labels) for day in (0, 9)]
    marts = run(tmp_path, write_jsonl(tmp_path / "calls.jsonl", calls))
    fee = azure_line(
        "Provisioned Managed Global Unit", 24, 100, "2026-12-01", tags={"deployment": "chat-ptu"}
    )
    cacheledger(tmp_path, "load", write_bill(tmp_path / "bill.csv", [fee]))
    dbt(tmp_path, "run")
    cacheledger(tmp_path, "publish")
    assert marts.values("select cost_basis from fct_requests") == ["subscription"] * 2
    assert marts.rows("select team, charge_usd from fct_chargeback") == [
        {"team": "support", "charge_usd": 100}
    ]
