"""Miscounts reported against other tools: the tokens and dollars that the marts give for each."""

import csv
from dataclasses import replace
from decimal import Decimal

import pytest

from faults import provider_faults
from fixtures import agent_faults, gateway_faults
from fixtures.turns import CLAUDE, GEMINI, GPT, totals
from support import SHARED, needs_shared, run

# Dollars per million uncached, read, short-written, long-written and output tokens in August 2026.
RATES = {
    CLAUDE: "3 0.3 3.75 6 15",
    "claude-opus-4-8": "5 0.5 6.25 10 25",
    "claude-opus-5": "5 0.5 6.25 10 25",
    "claude-fable-5": "10 1 12.5 20 50",
    "claude-fable-5-1": "10 0.25 12.5 20 50",
    "gpt-5": "1.25 0.125 0 0 10",
    GPT: "5 0.5 6.25 0 30",
    GEMINI: "1.25 0.125 0 0 10",
}
LONG_PROMPT_RATES = {
    "claude-sonnet-4-5": "6 0.6 7.5 12 22.5",
    GPT: "10 1 12.5 0 45",
    GEMINI: "2.5 0.25 0 0 15",
}
# Where a turn names no model, it is Claude but for the logs of Gemini CLI and Codex.
MODELS = dict.fromkeys(("gemini_input_holds_reads", "chat_in_both_layouts"), GEMINI) | dict.fromkeys(
    (
        "subagent_replays_its_parent",
        "replay_takes_several_seconds",
        "parent_is_named_only_in_the_source",
        "response_is_logged_as_both_events",
        "compaction_is_missing_from_the_counters",
        "codex_output_holds_reasoning",
        "codex_input_holds_writes",
    ),
    GPT,
)


def apart(faults):
    """Ids are made from a turn's number, and Codex's from its counts, so each case gets its own."""
    for index, (name, fault) in enumerate(faults.items()):
        fresh = index if MODELS.get(name) == GPT else 0
        turns = (
            replace(turn, number=turn.number + 10 * index, fresh=turn.fresh + fresh) for turn in fault.turns
        )
        yield name, replace(fault, turns=tuple(turns))


FAULTS = dict(apart(agent_faults.FAULTS | gateway_faults.FAULTS | provider_faults.FAULTS))


def dollars(turn, model):
    rates = (RATES | LONG_PROMPT_RATES if turn.prompt > 200_000 else RATES)[turn.model or model].split()
    counts = turn.fresh, turn.read, turn.write - turn.long, turn.long, turn.output
    return sum(count * Decimal(rate) for count, rate in zip(counts, rates, strict=True)) / 10**6


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    for name, fault in FAULTS.items():
        fault.write(folder / name)
    sources = (f'sources.{name} = {{ path = "{name}", account = "{name}" }}\n' for name in FAULTS)
    (folder / "cacheledger.toml").write_text("".join(sources))
    (folder / "teams.csv").write_text(
        "field,pattern,team\n" + "".join(f"source,{it},{it}\n" for it in FAULTS)
    )
    return run(folder)


@pytest.mark.parametrize("name", FAULTS)
def test_tokens_and_dollars(marts, name):
    turns = FAULTS[name].turns
    found = marts.row(
        """select sum(uncached_input_tokens), sum(cache_read_tokens), coalesce(sum(cache_write_tokens), 0),
            sum(output_tokens), sum(cost_usd), sum(unpriced_tokens)
        from fct_cache_hit_rate
        join fct_cache_savings using (usage_date, team, provider, platform, model, cost_basis)
        where team = ?""",
        name,
    )
    cost = sum(dollars(turn, MODELS.get(name, CLAUDE)) for turn in turns)
    assert tuple(found.values()) == (*totals(turns)[1:], cost, 0)


@pytest.mark.parametrize(
    ("name", "issue"),
    [
        ("subagent_never_gets_final_usage", "output_is_a_floor"),
        ("old_row_leaves_writes_out_of_the_prompt", "write_lifetime_hidden"),
        ("inclusive_converse_input_is_doubtful", "input_convention_inferred"),
    ],
)
def test_doubts_are_listed(marts, name, issue):
    assert issue in marts.values("select issue from fct_data_issues where source = ?", name)


@needs_shared
def test_every_known_fault_has_a_case():
    with (SHARED / "reference/known-faults.tsv").open() as file:
        urls = {row["url"] for row in csv.DictReader(file, delimiter="\t")}
    assert urls == {fault.url for fault in FAULTS.values()}
