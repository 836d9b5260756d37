"""Each way of calling each real SDK gives the line that cacheledger reads as that call."""

import gc
import re

import pytest

from cacheledger_capture import dropped, labels, record
from capture.clients import WAYS
from capture.logs import counts

every_way = pytest.mark.parametrize("name", WAYS)
streamed_or_not = pytest.mark.parametrize("stream", [False, True], ids=["whole", "streamed"])
WHOLE = (100, 2000, 7)


def recorded(name, provider, logs, **options):
    client = WAYS[name].connect(provider.url)
    assert record(client, logs.folder, **options) is client
    return client


@every_way
@streamed_or_not
def test_a_call_is_one_line(name, stream, provider, logs):
    way = WAYS[name]
    client = recorded(name, provider, logs, team="support", client_version="v2")
    with labels(conversation_id="c1", tags={"customer": "acme"}):
        way.run(client, stream)
    (call,), (line,) = logs.calls(), logs.lines()
    assert counts(call) == WHOLE
    assert (call.model, call.platform, call.region, call.quirk) == (way.model, way.platform, way.region, None)
    assert (call.team, call.client_version, call.conversation_id) == ("support", "v2", "c1")
    assert call.tags == {"customer": "acme"}
    assert call.started_at <= call.ended_at
    assert not call.request_id.startswith("sha:")
    assert line["called_tools"] == ["lookup"]
    assert "fingerprint" in line or name.startswith("interactions")
    assert dropped() == 0


@every_way
@streamed_or_not
def test_the_application_and_the_provider_see_no_difference(name, stream, provider, logs):
    way = WAYS[name]
    results = [
        way.run(client, stream) for client in (way.connect(provider.url), recorded(name, provider, logs))
    ]
    without, with_it = (
        re.sub(r"[0-9a-f]{32}|\w+, \d+ \w+ [\d :]+GMT|0x\w+", "", str(each)) for each in results
    )
    assert with_it == without
    assert provider.requests[0] == provider.requests[1]


@every_way
def test_an_event_arrives_before_the_next_is_sent(name, provider, logs):
    provider.may_go_on.clear()
    WAYS[name].run(recorded(name, provider, logs), True, provider.may_go_on.set)
    assert list(map(counts, logs.calls())) == [WHOLE]


@pytest.mark.parametrize("name", [name for name in WAYS if "boto3" not in name])  # it asks for no compression
@streamed_or_not
def test_a_compressed_response(name, stream, provider, logs):
    provider.compresses = True
    WAYS[name].run(recorded(name, provider, logs), stream)
    assert list(map(counts, logs.calls())) == [WHOLE]


@every_way
def test_only_the_attempt_that_succeeded_is_a_call(name, provider, logs):
    provider.failures = 1
    WAYS[name].run(recorded(name, provider, logs), False)
    assert len(provider.requests) == 2
    assert len(logs.lines()) == 1
    assert dropped() == 0


@every_way
def test_recording_again_replaces_the_labels_and_doubles_nothing(name, provider, logs):
    client = record(recorded(name, provider, logs, team="old", project="old"), logs.folder, team="new")
    WAYS[name].run(client, False)
    assert [(call.team, call.project) for call in logs.calls()] == [("new", None)]


@every_way
def test_a_stream_that_is_closed_early_is_a_floor_or_is_set_aside(name, provider, logs):
    provider.may_go_on.clear()
    WAYS[name].run(recorded(name, provider, logs), True, lambda: True)
    if "gemini" in name:
        gc.collect()  # its streams are generators around the response, which they do not close
    records, rejected = logs.read()
    if name.startswith(("anthropic", "gemini", "boto3 invoke")):
        (call,) = logs.calls()
        assert (counts(call)[:2], call.quirk, dropped()) == (WHOLE[:2], "output_is_a_floor", 0)
    else:
        assert (records, len(rejected), dropped()) == ([], 1, 1)
        assert "the stream has no usage" in str(rejected[0])
