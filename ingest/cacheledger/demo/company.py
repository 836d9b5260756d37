"""The demo: a month of a simulated company's traffic, most of it healthy."""

from dataclasses import replace
from pathlib import Path

from cacheledger.demo.call_log import write_call_log
from cacheledger.demo.rules import DAY, HOUR, MINUTE, RULES
from cacheledger.demo.simulation import simulate
from cacheledger.demo.workloads import (
    Agent,
    Events,
    Every,
    ExplicitCache,
    FanOut,
    OfficeHours,
    Stateless,
    Workload,
    changed,
)

DAYS = 31
TEAMS = ("platform", "product", "support", "search", "research", "analytics", "legal")
_EVERYDAY_EVENTS = Events(
    idle=0.02,
    middle_edit=0.003,
    tool_change=0.003,
    effort_change=0.002,
    model_switch=0.002,
    concurrency=0.002,
    eviction=0.001,
)

_ORDER_TOOLS = tuple(f"mcp__orders__{name}" for name in ("find", "refund", "track", "cancel"))
_WIKI_TOOLS = tuple(f"mcp__wiki__{name}" for name in ("search", "read", "edit", "move", "comment", "history"))

# A workload's name is its API key, which teams.csv assigns by the first word.
WORKLOADS: tuple[Workload, ...] = (
    # Healthy
    Agent(
        name="platform-coding-agent",
        schedule=OfficeHours(11),
        lifetime="long",
        calls=(20, 110),
        turn_tokens=3_000,
        output_tokens=900,
        compacts_at_tokens=300_000,
        subagent_chance=0.03,
        users=12,
        events=replace(_EVERYDAY_EVENTS, idle=0.05),
        idle_seconds=(6 * MINUTE, 70 * MINUTE),
    ),
    Agent(
        name="research-agent",
        schedule=OfficeHours(5),
        model="gpt-6.2-astra",
        other_model="gpt-6.1-sol",
        turn_tokens=3_500,
        output_tokens=1_200,
        users=5,
        events=_EVERYDAY_EVENTS,
    ),
    Agent(name="search-indexer", schedule=OfficeHours(3), model="deepseek-v4-pro", turn_tokens=4_000),
    Stateless(
        name="search-answers",
        schedule=OfficeHours(200),
        model="gpt-5.5",
        prefix_tokens=30_000,
        question_tokens=2_500,
        output_tokens=600,
    ),
    Agent(name="analytics-notebooks", schedule=OfficeHours(2), model="gemini-3.8-flash", users=3),
    ExplicitCache(
        name="legal-contract-library",
        schedule=OfficeHours(100),
        prefix_tokens=180_000,
        from_hour=7,
        hours=12,
    ),
    # Someone puts the time of day at the top of the system prompt on 21 December.
    *changed(
        Stateless(
            name="support-assistant",
            schedule=Every(3 * MINUTE, from_hour=7, times=240),
            prefix_tokens=42_000,
            question_tokens=900,
            conversation_ids=True,
            logs_fingerprints=True,
            tools=_ORDER_TOOLS + _WIKI_TOOLS,
            used_tools=_ORDER_TOOLS[:3],
        ),
        day=20,
        leading_timestamp=True,
    ),
    # A heavy baseline, and coffee breaks on the short lifetime
    Agent(
        name="product-coding-agent",
        schedule=OfficeHours(7),
        model="claude-opus-5-6",
        prefix_tokens=68_000,
        users=8,
        events=replace(_EVERYDAY_EVENTS, idle=0.09),
        idle_seconds=(6 * MINUTE, 70 * MINUTE),
    ),
    # The long lifetime where the short one would do
    Agent(
        name="platform-ci-reviewer",
        schedule=OfficeHours(6),
        model="claude-sonnet-5-5",
        lifetime="long",
        calls=(8, 30),
        turn_tokens=7_000,
        pause_seconds=2 * MINUTE,
    ),
    # Too seldom for the short lifetime
    Stateless(
        name="analytics-monitor",
        schedule=Every(20 * MINUTE),
        prefix_tokens=24_000,
        question_tokens=400,
        logs_fingerprints=True,
    ),
    # Written and never read
    Stateless(name="analytics-nightly-report", schedule=Every(DAY, from_hour=3), prefix_tokens=400_000),
    Stateless(
        name="legal-clause-checker",
        schedule=OfficeHours(60),
        model="gpt-6.1-sol",
        question_tokens=22_000,
        writes_question=True,
    ),
    FanOut(name="research-paper-review", schedule=OfficeHours(4), prefix_tokens=60_000, workers=6, rounds=3),
    # Not cached at all
    Stateless(
        name="product-onboarding",
        schedule=Every(4 * MINUTE, from_hour=9, times=120),
        model="claude-sonnet-5-5",
        prefix_tokens=26_000,
        question_tokens=300,
        caching=False,
        logs_fingerprints=True,
    ),
    Stateless(
        name="support-triage",
        schedule=Every(2 * MINUTE, from_hour=9, times=180),
        model="claude-haiku-4-5",
        prefix_tokens=3_900,
        question_tokens=60,
        output_tokens=40,
    ),
    # Stored all day for two reads
    ExplicitCache(
        name="research-archive", schedule=Every(6 * HOUR, from_hour=10, times=2), prefix_tokens=70_000
    ),
    # No team, and no price
    Stateless(name="hackathon-bot", schedule=OfficeHours(20), model="gpt-6.1-sol", question_tokens=500),
    Stateless(name="search-ranker", schedule=OfficeHours(30), model="in-house-ranker", prefix_tokens=3_000),
)
_SOURCE_BY_API = {
    "messages": "anthropic",
    "responses": "openai",
    "chat": "openai",
    "gemini": "gemini",
    "deepseek": "deepseek",
}


def write_demo(folder: Path, seed: int = 0) -> int:
    """Write the logs, cacheledger.toml and teams.csv into a workspace. Returns the number of calls."""
    settings, call_count = "# A simulated company, written by `cacheledger demo`.\n", 0
    for source in dict.fromkeys(_SOURCE_BY_API.values()):
        workloads = [each for each in WORKLOADS if _SOURCE_BY_API[RULES[each.model].api] == source]
        simulation = simulate(*workloads, seed=seed, days=DAYS)
        write_call_log(folder / "logs" / source / "simulated.jsonl", simulation)
        settings += f'\n[sources.{source}]\npath = "logs/{source}/"\n'
        call_count += len(simulation.calls)
    (folder / "cacheledger.toml").write_bytes(settings.encode())
    rules = "".join(f"api_key,{team}-*,{team}\n" for team in TEAMS)
    (folder / "teams.csv").write_bytes(f"field,pattern,team\n{rules}".encode())
    return call_count
