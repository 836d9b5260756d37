import pytest

from fixtures.gateways import (
    helicone_request,
    langfuse_observation,
    litellm_row,
    otlp_spans,
    span,
    write_csv,
)
from fixtures.turns import Turn, read_calls
from support import write_jsonl

TURN = Turn(1)
WITH_ID = {
    "litellm": lambda id: litellm_row(TURN, request_id=id),
    "helicone": lambda id: helicone_request(TURN, response_body={"id": id}),
    "langfuse": lambda id: langfuse_observation(TURN, metadata={"attributes": {"gen_ai.response.id": id}}),
    "otlp": lambda id: otlp_spans(span(TURN, {"gen_ai.response.id": id})),
}


@pytest.mark.parametrize("gateway", WITH_ID)
@pytest.mark.parametrize(("id", "may_repeat"), [("chatcmpl-417", True), ("chatcmpl-0123456789abcdef", False)])
def test_a_local_servers_short_id_may_repeat(tmp_path, gateway, id, may_repeat):
    (call,) = read_calls(write_jsonl(tmp_path / "log.jsonl", [WITH_ID[gateway](id)]))
    assert (call.request_id, call.id_may_repeat) == (id, may_repeat)


def test_a_databases_null_is_no_owner(tmp_path):
    write_csv(
        tmp_path / "a.csv", [litellm_row(TURN, metadata={}, team_id="NULL", user="NULL", end_user="ann")]
    )
    write_csv(tmp_path / "b.csv", [langfuse_observation(TURN, userId="\\N", projectId="\\N")])
    owners = [(call.team, call.user, call.project) for call in read_calls(tmp_path)]
    assert owners == [(None, "ann", None), (None, None, None)]
