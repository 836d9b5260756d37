import json

import pytest

from bodies.examples import chat, claude_events, converse, disjoint, generation, logged, message, responses
from support import read_file


def chat_chunks(id="chatcmpl-0123456789abcdef"):
    last = chat(id) | {"object": "chat.completion.chunk"}
    return [last | {"id": "", "usage": None, "prompt_filter_results": [{}]}, last | {"usage": None}, last]


def sse(events):
    return (
        "".join(f"event: next\r\ndata: {json.dumps(event)}\r\n\r\n" for event in events) + "data: [DONE]\r\n"
    )


FORMS = {
    "list": lambda events: [logged(events)],
    "sse text": lambda events: [logged(sse(events))],
    "event lines as text": lambda events: [logged("\n".join(map(json.dumps, events)))],
    "one event a line": lambda events: [logged(event) for event in events],
}
PARTIAL = {"candidates": [{"content": {}}]}
STREAMS = {
    "claude": (claude_events(), (3, 900, 80, 198)),
    "chat": (chat_chunks(), (100, 900, None, 7)),
    "responses": (
        [
            {"type": "response.created", "response": responses() | {"usage": None}},
            {"type": "response.output_text.delta", "delta": "hello"},
            {"type": "response.completed", "response": responses(cached_tokens=900)},
        ],
        (100, 900, None, 7),
    ),
    "gemini": (
        [
            generation(promptTokenCount=950) | PARTIAL,
            generation() | {"candidates": [{"finishReason": "STOP"}]},
        ],
        (100, 900, None, 7),
    ),
    "converse": (
        [{"messageStart": {}}, {"contentBlockDelta": {}}, {"metadata": {"usage": converse()["usage"]}}],
        (3, 900, 50, 7),
    ),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("provider", STREAMS)
def test_a_stream_is_one_call_with_its_last_counts(read, provider, form):
    events, expected = STREAMS[provider]
    [call] = read(*FORMS[form](events))
    assert (disjoint(call), call.quirk) == (expected, None)


def test_writes_after_the_first_event_are_short_lived(read):
    [call] = read(logged(claude_events()))
    assert (call.cache_write_tokens, call.cache_write_long_tokens) == (80, 30)


def test_a_file_of_server_sent_events_holds_several_calls(tmp_path):
    path = tmp_path / "capture.txt"
    path.write_text(sse(chat_chunks("chatcmpl-first")) + sse(chat_chunks("chatcmpl-second")))
    name, calls, rejected = read_file(path)
    assert (name, rejected) == ("recorded_stream", [])
    assert [(call.request_id, call.platform) for call in calls] == [
        ("chatcmpl-first", "azure"),
        ("chatcmpl-second", "azure"),
    ]


def test_interleaved_streams_are_told_apart_by_request_id(read):
    pairs = zip(claude_events("msg_a", 11), claude_events("msg_b", 22), strict=True)
    lines = [logged(event, request_id=id) for pair in pairs for id, event in zip("ab", pair, strict=True)]
    calls = read(*lines, logged(message("msg_whole")))
    assert {call.request_id: call.output_tokens for call in calls} == {
        "msg_a": 11,
        "msg_b": 22,
        "msg_whole": 7,
    }


def test_an_interrupted_stream_is_flagged_or_set_aside(read, reasons):
    assert read(logged(claude_events()[:2]))[0].quirk == "output_is_a_floor"
    assert "include_usage" in reasons(*chat_chunks()[:2])[1]


def test_a_lone_delta_is_never_a_second_call(reasons):
    assert "one event of a stream" in reasons(logged(message()), logged(claude_events()[2]))[2]


@pytest.mark.parametrize("ending", [{}, {"candidates": [{"content": {}, "finishReason": "STOP"}]}])
def test_gemini_bodies_without_ids_stay_apart_in_a_log_of_events(read, ending):
    bodies = [generation(candidatesTokenCount=count) | {"responseId": None} | ending for count in (11, 22)]
    calls = read(*map(logged, [*bodies, *claude_events()]))
    assert [call.output_tokens for call in calls] == [11, 22, 198]


def test_a_gemini_stream_without_ids_may_end_with_its_usage_alone(read):
    events = [*STREAMS["gemini"][0], generation(candidatesTokenCount=9)]
    lines = [logged(event | {"responseId": None}) for event in events]
    assert [call.output_tokens for call in read(*map(logged, claude_events()), *lines)] == [198, 9]


def test_a_list_of_gemini_chunks_without_ids_or_text_is_one_call(read):
    chunks = [generation(candidatesTokenCount=count) | {"responseId": None} for count in (4, 9)]
    assert [call.output_tokens for call in read(logged(chunks))] == [9]


def test_a_local_servers_short_id_may_repeat_in_a_stream_too(read):
    assert read(logged(chat_chunks("chatcmpl-417")))[0].id_may_repeat
