import json

from bodies.examples import MODEL, PROMPT, chat, claude_events, disjoint, invocation, message
from cacheledger.files.input_file import InputFile
from cacheledger.readers import recognise
from support import write_jsonl


def test_the_envelope_gives_counts_and_owners(read):
    [call] = read(invocation())
    assert disjoint(call) == (3, 900, 80, 198)
    assert (call.request_id, call.model, call.platform) == ("http-1", MODEL, "bedrock")
    assert (call.account, call.team, call.user, call.conversation_id) == (
        "012345678901",
        "search",
        "u1",
        "c1",
    )
    assert call.api_key.endswith("role/search")
    assert PROMPT not in repr(call)


def test_the_body_adds_lifetimes_and_the_response_id(read):
    [call] = read(invocation(claude_events()))
    assert (disjoint(call), call.cache_write_long_tokens) == ((3, 900, 80, 198), 30)
    assert (call.request_id, call.transport_id, call.model) == ("msg_1", "http-1", MODEL)


def test_the_envelope_outranks_a_body_whose_input_holds_the_cache(read):
    assert disjoint(read(invocation(chat()))[0]) == (3, 900, 80, 198)


def test_an_envelope_without_cache_counts_falls_back_on_the_body(read):
    old = {"inputTokenCount": 3}
    embedding = invocation({"embedding": [0.1], "id": 7}, old, modelId="amazon.titan-embed-text-v2:0")
    with_body, without, embedded = read(invocation(message(), old), invocation(None, old), embedding)
    assert disjoint(with_body) == (3, 900, 50, 7)
    assert (without.quirk, embedded.quirk) == ("cache_counts_missing", None)


def test_an_application_profile_takes_its_model_from_the_body(read):
    profile = "arn:aws:bedrock:us-east-1:012345678901:application-inference-profile/abc"
    assert read(invocation(message(), modelId=profile))[0].model == "claude-opus-5-5"


def test_cloudwatch_wrappers_and_failures(read):
    event = {"timestamp": 1, "message": json.dumps(invocation())}
    note = {"timestamp": 1, "message": "Permissions are correctly set for Amazon Bedrock logs."}
    failed = invocation(counts={}, errorCode="ThrottlingException")
    assert len(read(note, event, {"events": [event, note, event]}, failed)) == 3


def test_large_bodies_beside_the_log_are_not_counted_again(tmp_path):
    path = write_jsonl(tmp_path / "BedrockModelInvocationLogs/us-east-1/data/1_output.json", [chat()])
    assert recognise(InputFile(path)) is None
