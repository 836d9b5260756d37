"""The SQL against the simulator, which knows why each call missed and what each action really saves."""

import os
from dataclasses import replace

import pytest

from cacheledger.demo import request_id, simulate, write_call_log
from cacheledger.demo.rules import MINUTE
from cacheledger.demo.workloads import Agent, Events, Every, OfficeHours, Stateless
from fixtures import workloads
from fixtures.actions import apply
from support import run

SEED = int(os.environ.get("SIMULATION_SEED", "1"))
EVENTS = Events(
    idle=0.03,
    middle_edit=0.01,
    start_edit=0.005,
    tool_change=0.005,
    effort_change=0.005,
    speed_change=0.005,
    model_switch=0.005,
    compaction=0.005,
    concurrency=0.01,
    eviction=0.002,
)
TROUBLED = Agent(
    name="claude", schedule=OfficeHours(40), events=EVENTS, diagnostics=True, subagent_chance=0.03
)
PLANTED = [
    TROUBLED,
    replace(TROUBLED, name="claude-long", lifetime="long"),
    replace(TROUBLED, name="gpt", model="gpt-6.2-astra", other_model="gpt-6.1-sol"),
    replace(TROUBLED, name="undiagnosed", diagnostics=False, events=replace(EVENTS, start_edit=0)),
    Agent(name="deepseek", schedule=OfficeHours(20), model="deepseek-v4-pro", events=Events(compaction=0.01)),
]
PAUSING = Agent(
    name="pausing", schedule=OfficeHours(30), events=Events(idle=0.1), idle_seconds=(6 * MINUTE, 50 * MINUTE)
)
ADVISED = {
    "use_long_ttl": [
        workloads.SPARSE_ON_SHORT,
        replace(PAUSING, events=Events(idle=0.25)),
        replace(PAUSING, name="pausing-without-ids", conversation_ids=False),
    ],
    "keep_alive": [
        replace(
            PAUSING,
            name="short-pauses",
            calls=(200, 300),
            events=Events(idle=0.015),
            schedule=OfficeHours(6),
            idle_seconds=(6 * MINUTE, 9 * MINUTE),
        ),
        Stateless(name="every-90-minutes", schedule=Every(90 * MINUTE)),
    ],
    "use_short_ttl": [workloads.FREQUENT_ON_LONG],
    "disable_caching": [workloads.DAILY_JOB, workloads.LEADING_TIMESTAMP],
    "stabilize_prefix": [
        workloads.LEADING_TIMESTAMP,
        Agent(name="stamped-agent", schedule=OfficeHours(5), leading_timestamp=True),
    ],
    "warm_before_fan_out": [workloads.COLD_FAN_OUT],
    "enable_caching": [
        workloads.CACHING_OFF,
        Agent(name="uncached-agent", schedule=OfficeHours(5), caching=False),
    ],
    "reach_minimum": [workloads.BELOW_MINIMUM],
    "trim_baseline": [workloads.HEAVY_BASELINE],
}
TRIALS = [(action, workload) for action, group in ADVISED.items() for workload in group]
HEALTHY = [
    workloads.HEALTHY_AGENT,
    workloads.SHARED_PREFIX,
    PLANTED[-1],
    replace(workloads.HEALTHY_AGENT, name="healthy-without-ids", conversation_ids=False),
]


def as_team(workload, team):
    return replace(workload, team=team, account=team)


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    """The calls of each team. A workload is simulated as it is, and again after each action."""
    runs = {workload.name: workload for workload in [*PLANTED, *HEALTHY, *(each for _, each in TRIALS)]}
    runs |= {f"{workload.name} {action}": apply(workload, action) for action, workload in TRIALS}
    folder, calls = tmp_path_factory.mktemp("simulated"), {}
    for number, (team, workload) in enumerate(runs.items()):
        simulation = simulate(as_team(workload, team), seed=SEED, days=4)
        for call in simulation.calls:
            call.id = f"{number:02x}{call.id[2:]}"  # one seed gives every run the same ids
            call.conversation_id = call.conversation_id and f"{call.conversation_id}-{number}"
        write_call_log(folder / "logs" / f"{number}.jsonl", simulation)
        calls[team] = simulation.calls
    return run(folder / "warehouse", folder / "logs"), calls


@pytest.mark.parametrize("team", [workload.name for workload in PLANTED])
def test_missed_tokens_get_the_planted_cause(simulated, team):
    marts, calls = simulated
    found = {row["request_id"]: row for row in marts.rows("from fct_cache_misses where team = ?", team)}
    planted = {request_id(call): call for call in calls[team] if call.miss_cause}
    right = sum(
        min(call.missed_tokens, found[id]["missed_tokens"])
        for id, call in planted.items()
        if id in found and found[id]["miss_cause"] == call.miss_cause
    )
    recall = right / sum(call.missed_tokens for call in planted.values())
    precision = right / sum(row["missed_tokens"] for row in found.values())
    print(f"{team}: recall {recall:.1%}, precision {precision:.1%}")
    assert min(recall, precision) >= 0.95


@pytest.mark.parametrize(("action", "team"), [(action, workload.name) for action, workload in TRIALS])
def test_an_action_saves_what_was_promised(simulated, action, team):
    marts, _ = simulated
    advice = marts.row("from fct_recommendations where team = ? and action = ?", team, action)
    before, after = (
        marts.value("select sum(input_cost_usd) from fct_cache_savings where team = ?", name)
        for name in (team, f"{team} {action}")
    )
    share = (before - after) / advice["savings_usd"]
    print(f"{action} on {team}: {share:.1%} of the {'bound' if advice['is_upper_bound'] else 'promise'}")
    is_close = action == "stabilize_prefix" or not advice["is_upper_bound"]  # all that was lost comes back
    assert abs(share - 1) <= 0.05 if is_close else 0 < share <= 1


@pytest.mark.parametrize("team", [workload.name for workload in HEALTHY])
def test_a_healthy_workload_gets_no_advice(simulated, team):
    assert simulated[0].rows("select action, savings_usd from fct_recommendations where team = ?", team) == []
