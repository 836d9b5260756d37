from dataclasses import replace

import pytest

from cacheledger.loading.load import load
from cacheledger.workspace import Workspace
from fixtures.agents import anthropic_usage, claude_answer, claude_line, claude_prompt, claude_transcript
from fixtures.turns import PROMPT, Turn, counted, once, read_calls, totals
from support import read_file, write_jsonl

ONE, TWO = Turn(1, write=700), Turn(2, read=8700)


@pytest.fixture
def read(tmp_path):
    return lambda lines: read_calls(write_jsonl(tmp_path / "session.jsonl", lines))


def test_a_call_starts_with_its_prompt_and_keeps_its_settings(read):
    diagnosis = {"diagnostics": {"cache_miss_reason": {"type": "tools_changed"}}}
    answer = claude_answer(ONE, {"speed": "fast", "inference_geo": "us"}, diagnosis, effort="high")
    (call,) = read([claude_prompt(ONE), answer])
    assert (call.started_at, call.ended_at) == (ONE.at(), ONE.at(4))
    assert (call.speed, call.region, call.effort, call.diagnosis) == ("fast", "us", "high", "tools_changed")
    assert (call.project, call.client_version, call.transport_id) == ("/src/shop", "2.1.200", "req_1")


def test_a_prompt_from_an_hour_ago_did_not_start_the_call(read):
    (call,) = read([claude_prompt(ONE), claude_answer(Turn(61))])
    assert call.started_at == Turn(61).at(4)


@pytest.mark.parametrize(
    ("marker", "follows"),
    [
        (claude_line("system", ONE, subtype="compact_boundary"), "compaction"),
        (claude_prompt(ONE, "<command-name>/clear</command-name>"), "clear"),
        (claude_line("attachment", ONE, attachment={"type": "deferred_tools_delta"}), None),
    ],
)
def test_a_marker_goes_to_the_next_call_alone(read, marker, follows):
    calls = read([marker, *claude_transcript([ONE, TWO])])
    assert [call.follows for call in calls] == [follows, None]


def test_notices_and_subagent_summaries_are_not_calls(read):
    notice = claude_answer(Turn(model="<synthetic>"))
    assert read([notice, claude_prompt(TWO, toolUseResult={"usage": anthropic_usage(TWO)})]) == []


def test_a_relayed_subagent_line_counts_only_without_its_own_file(tmp_path):
    relayed = {"type": "agent_progress", "agentId": "a1", "message": claude_answer(ONE)}
    write_jsonl(tmp_path / "session.jsonl", [claude_line("progress", ONE, data=relayed)])
    (call,) = once(read_calls(tmp_path))
    assert (call.conversation_id, call.thread, call.started_at) == ("session/a1", "subagent", ONE.at(4))
    write_jsonl(tmp_path / "subagent.jsonl", claude_transcript([ONE], isSidechain=True, agentId="a1"))
    (call,) = once(read_calls(tmp_path))
    assert call.started_at == ONE.at()


def test_interleaved_sidechains_of_version_one_stay_apart(read):
    prompts = [claude_prompt(turn, isSidechain=True) for turn in (ONE, TWO)]
    answers = [claude_answer(turn, isSidechain=True, parentUuid=f"user-{turn.number}") for turn in (ONE, TWO)]
    assert [call.conversation_id for call in read(prompts + answers)] == ["session/user-1", "session/user-2"]


@pytest.mark.parametrize("stop_reason", ["end_turn", None])
def test_a_gateway_may_reuse_one_id(read, stop_reason):
    lines = []
    for turn in (ONE, TWO):
        message = {"id": "msg_same", "stop_reason": stop_reason}
        lines += [claude_prompt(turn), claude_answer(turn, message=message, requestId=None)]
    assert counted(read(lines)) == totals([ONE, TWO])


@pytest.mark.parametrize(
    "opening", [Turn(1, 0, 0, output=0), replace(ONE, fresh=8800, read=0, write=0, output=0)]
)
def test_a_gateway_may_correct_its_counts_as_the_stream_ends(read, opening):
    lines = [claude_answer(opening, message={"stop_reason": None}), claude_answer(ONE)]
    assert counted(read([line | {"requestId": None} for line in lines])) == totals([ONE])


def test_a_broken_line_is_set_aside_and_the_rest_loads(tmp_path):
    path = write_jsonl(tmp_path / "session.jsonl", [claude_answer(ONE, timestamp=None), claude_answer(TWO)])
    path.write_text(path.read_text() + f'{{"type": "user", "message": "{PROMPT}')
    _, calls, rejected = read_file(path)
    assert counted(calls) == totals([TWO])
    assert [record.line for record in rejected] == [1, 3]
    assert "timestamp" in rejected[0].reason
    assert "incomplete" in rejected[1].reason


def test_an_impossible_count_is_reported_when_the_file_ends_with_a_blank_line(tmp_path):
    path = write_jsonl(tmp_path / "session.jsonl", [claude_answer(Turn(fresh=-1)), claude_answer(TWO)])
    path.write_text(path.read_text() + "\n")
    result = load(Workspace(tmp_path), [path])
    assert (result.record_count, result.rejected_count) == (1, 1)
