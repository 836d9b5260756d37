"""What is kept of a response reads as the whole response does, however its bytes arrive."""

import json
import tracemalloc

import pytest

from cacheledger_capture import framing
from cacheledger_capture.answer import Answer
from capture import provider
from capture.provider import PLANTED, REPLY
from support import read_file, write_jsonl

MESSAGE, CHAT, RESPONSE = provider.message(False), provider.chat({}), provider.response({})
GENERATION, INTERACTION = provider.generation(False), provider.interaction({})
del RESPONSE["metadata"], RESPONSE["user"]  # which are left out on purpose, since they may hold any text
ATTEMPTS = [
    {"type": "message", "model": "claude-first", "input_tokens": 50, "output_tokens": 0},
    {"type": "fallback_message", "model": "claude-second", "input_tokens": 50, "output_tokens": 9},
]
FALLBACK = {"type": "fallback", "trigger": {"category": "cyber", "explanation": REPLY}}
START, *_, DELTA, STOP = provider.message(True)


def with_usage(body, **usage):
    return body | {"usage": body["usage"] | usage}


def search(action):
    return {"type": "web_search_call", "action": {"type": action, "query": REPLY}}


RESPONSES = {
    "lifetimes and tier": with_usage(
        MESSAGE | {"diagnostics": {"cache_miss_reason": {"type": "tools_changed", "note": REPLY}}},
        cache_creation={"ephemeral_1h_input_tokens": 40, "ephemeral_5m_input_tokens": 2},
        server_tool_use={"web_search_requests": 2},
        service_tier="priority",
        speed="fast",
        inference_geo="us",
        remark=REPLY,
    ),
    "refusal": with_usage(MESSAGE, output_tokens=0)
    | {"stop_reason": "refusal", "stop_details": FALLBACK["trigger"]},
    "fallback": with_usage(MESSAGE, iterations=ATTEMPTS) | {"content": [FALLBACK, *MESSAGE["content"]]},
    "fallback in a stream": [
        START,
        {"type": "content_block_start", "content_block": FALLBACK},
        with_usage(DELTA, iterations=ATTEMPTS),
        STOP,
    ],
    "searches and diagnostics": RESPONSE
    | {"output": [search("search"), search("open_page"), search("search")], "service_tier": "flex"}
    | {
        "reasoning": {"effort": "high", "summary": REPLY},
        "prompt_cache_diagnostics": {"reason": "tools_changed"},
    },
    "long writes": with_usage(RESPONSE, input_tokens_details={"cached_tokens": 0, "cache_write_tokens": 2000})
    | {"prompt_cache_options": {"ttl": "12h"}, "content_filters": [{"note": REPLY}]},
    "openrouter": with_usage(CHAT, cost=0.0123, is_byok=False) | {"id": "gen-1790000000-abcdefghijklmnop"},
    "groq": CHAT | {"x_groq": {"id": PLANTED}},
    "ollama": CHAT | {"system_fingerprint": "fp_ollama"},
    "azure stream": [
        {"id": "", "object": "", "model": "", "choices": [], "prompt_filter_results": [{"note": REPLY}]},
        *provider.chat({"stream": True, "stream_options": True})[:-1],
    ],
    "grounding": GENERATION
    | {"modelVersion": "gemini-3-pro", "createTime": "2026-11-01T10:00:00Z"}
    | {
        "candidates": [
            {"finishReason": "STOP", "groundingMetadata": {"webSearchQueries": [REPLY, REPLY, "", PLANTED]}}
        ]
    },
    "searching interaction": INTERACTION
    | {
        "model": "gemini-3-pro",
        "steps": [{"type": "google_search_call", "arguments": {"queries": [REPLY, query]}} for query in "ab"],
    },
    "converse": with_usage(provider.converse(False), cacheDetails=[{"ttl": "1h", "inputTokens": 9}])
    | {"serviceTier": {"type": "flex"}},
}


def answer_to(chunks):
    answer = Answer()
    for chunk in chunks:
        answer.feed(chunk)
    answer.finish()
    return answer


def as_read(folder, response):
    line = {"timestamp": "2026-11-01T10:00:00Z", "request_id": "r1", "response": response}
    _, calls, rejected = read_file(write_jsonl(folder / "log.jsonl", [line]))
    assert calls and not rejected
    return calls


@pytest.mark.parametrize("name", RESPONSES)
def test_the_cut_response_reads_as_the_whole_one(name, tmp_path):
    whole = RESPONSES[name]
    kept = answer_to(
        map(provider.encoded, whole) if isinstance(whole, list) else [json.dumps(whole).encode()]
    ).response()
    assert PLANTED not in json.dumps(kept)
    assert as_read(tmp_path, kept) == as_read(tmp_path, whole)


@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
@pytest.mark.parametrize("size", [1, 2, 7, 10_000])
def test_events_in_any_pieces_and_with_any_line_ending(ending, size):
    events = [provider.encoded(event) for event in provider.message(True)[:-1]]
    text = (
        (b": ping\n\n" + b"".join(events))
        .replace(b', "usage"', b',\ndata: "usage"')
        .rstrip()
        .replace(b"\n", ending)
    )
    answer = answer_to(text[at : at + size] for at in range(0, len(text), size))
    assert (answer.response(), answer.tools) == (answer_to(events).response(), {"lookup"})


def test_frames_a_byte_at_a_time():
    text = b"".join(map(provider.encoded, provider.converse(True)))
    assert answer_to(bytes([byte]) for byte in text).response()["usage"]["cacheReadInputTokens"] == 2000


def test_a_long_stream_takes_no_more_memory():
    first, *_, last = map(provider.encoded, provider.generation(True))
    tracemalloc.start()
    answer = answer_to([first] * 3000 + [last])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < len(first) * 3000 / 5
    assert len(answer.response()) <= 3


def test_an_endless_event_is_given_up(monkeypatch):
    monkeypatch.setattr(framing, "MOST_HELD_BYTES", 1000)
    with pytest.raises(framing.TooLarge):
        answer_to([b"data: "] + [b"x" * 100] * 11)
