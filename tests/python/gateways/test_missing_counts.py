"""An unknown input count is never taken for zero."""

import pytest

from fixtures import agents, gateways
from fixtures.turns import Turn
from support import read_file, write_jsonl

TURN = Turn()
RECORDS = {
    "gemini_cli": agents.gemini_answer(TURN, tokens={"input": None, "output": 50}),
    "helicone": gateways.helicone_request(TURN, prompt_tokens=None),
    "litellm": gateways.litellm_row(TURN, prompt_tokens=None),
    "langfuse output": gateways.langfuse_observation(TURN, {"output": 50}),
    "langfuse total": gateways.langfuse_observation(TURN, {"total": 50, "input": 0}),
    "otlp": gateways.otlp_spans(gateways.span(TURN, {"gen_ai.usage.input_tokens": None})),
    "claude_code_otel": gateways.otlp_events(gateways.claude_event(TURN, input_tokens={})),
}


@pytest.mark.parametrize("name", RECORDS)
def test_the_record_is_set_aside(name, tmp_path):
    _, calls, (rejected,) = read_file(write_jsonl(tmp_path / "log.jsonl", [RECORDS[name]]))
    assert calls == []
    assert "input" in rejected.reason or "prompt_tokens" in rejected.reason
