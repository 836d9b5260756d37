"""Miscounts reported against other tools, for agents and gateways alike."""

import csv

import pytest

from cacheledger.loading.load import load
from cacheledger.workspace import Workspace
from fixtures import agent_faults, gateway_faults, gateways
from fixtures.turns import PROMPT, Turn, counted, once, read_calls, totals
from support import SHARED, needs_shared, write_jsonl

FAULTS = agent_faults.FAULTS | gateway_faults.FAULTS


def calls_of(name, folder):
    FAULTS[name].write(folder)
    return once(read_calls(folder))


@pytest.mark.parametrize("name", FAULTS)
def test_each_token_counts_once(name, tmp_path):
    calls, turns = calls_of(name, tmp_path), FAULTS[name].turns
    assert counted(calls) == totals(turns)
    assert sum(call.cache_write_long_tokens or 0 for call in calls) == sum(turn.long for turn in turns)
    assert all(call.model for call in calls)


@needs_shared
def test_every_reported_fault_of_these_formats_has_a_case():
    areas = {
        "claude_code",
        "claude_code_otel",
        "codex",
        "opencode",
        "gemini_cli",
        "litellm",
        "langfuse",
        "otlp",
    }
    with (SHARED / "reference/known-faults.tsv").open() as stream:
        rows = csv.DictReader(stream, delimiter="\t")
        urls = {row["url"] for row in rows if areas & set(row["area"].split(", "))}
    assert urls
    assert urls <= {fault.url for fault in FAULTS.values()}


@pytest.mark.parametrize(
    ("name", "conversations"),
    [
        ("side_file_repeats_under_a_new_request_id", ["session"]),
        ("resumed_session_copies_its_history", ["session", "resumed"]),
        ("subagent_in_a_deep_folder", ["session", "session/a1"]),
        ("subagent_replays_its_parent", ["root", "root", "child"]),
        ("replay_takes_several_seconds", ["root", "root", "child"]),
        ("parent_is_named_only_in_the_source", ["root", "root", "child"]),
    ],
)
def test_the_original_gets_the_credit(name, conversations, tmp_path):
    calls = calls_of(name, tmp_path)
    assert [call.conversation_id for call in calls] == conversations
    assert [call.started_at for call in calls] == [turn.at() for turn in FAULTS[name].turns]


def test_each_iteration_has_its_own_model_and_prompt_size(tmp_path):
    calls = calls_of("summed_iterations_are_not_a_prompt_size", tmp_path)
    assert [(call.model, call.cache_read_tokens) for call in calls] == [
        ("claude-sonnet-4-6", 8000),
        ("claude-opus-4-8", 0),
        ("claude-sonnet-4-6", 8700),
    ]


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("subagent_never_gets_final_usage", "quirk", "output_is_a_floor"),
        ("first_line_has_a_placeholder", "quirk", None),
        ("cost_is_an_empty_object", "reported_cost_usd", None),
        ("old_row_leaves_writes_out_of_the_prompt", "cache_write_long_tokens", None),
        ("whole_prompt_beside_its_reads", "quirk", "input_convention_inferred"),
    ],
)
def test_doubts_are_kept(name, field, value, tmp_path):
    (call,) = calls_of(name, tmp_path)
    assert getattr(call, field) == value


def test_no_text_reaches_the_warehouse(tmp_path):
    logs = tmp_path / "logs"
    for name, fault in FAULTS.items():
        fault.write(logs / name)
    write_jsonl(logs / "helicone.jsonl", [gateways.helicone_request(Turn())])
    for path in logs.rglob("*.jsonl"):
        with path.open("a") as stream:
            stream.write(
                f'{PROMPT}\n{{"type": ["{PROMPT}"], "model": ["{PROMPT}"], "batches": "{PROMPT}"}}\n'
            )
    workspace = Workspace(tmp_path / "warehouse")
    workspace.folder.mkdir()
    assert load(workspace, [logs]).passed_over == []
    with workspace.db as db:
        formats = {name for (name,) in db.sql("select format from raw.files").fetchall()}
        tables = db.sql("select table_name from duckdb_tables() where schema_name = 'raw'").fetchall()
        stored = {name: str(db.sql(f"from raw.{name}").fetchall()) for (name,) in tables}
    assert len(formats) == 10
    assert "not valid JSON" in stored["rejected_records"]
    assert [name for name, text in stored.items() if PROMPT in text] == []
