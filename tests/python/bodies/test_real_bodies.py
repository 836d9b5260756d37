"""Recorded bodies, checked against the totals that providers state and against counts made another way."""

import json

import pytest

from bodies.examples import disjoint, logged
from support import SHARED, needs_shared, read_file

pytestmark = needs_shared
SAMPLES = SHARED / "samples"
BODY_FILES = sorted(path for path in SAMPLES.glob("responses/*.json*") if "cached_contents" not in path.name)
TOTALS = ("total_tokens", "totalTokens", "totalTokenCount")
READS = ("cached_tokens", "cacheReadInputTokens", "cachedContentTokenCount", "total_cached_tokens")
WRITES = ("cache_write_tokens", "cacheWriteInputTokens")
CLAUDE = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens", "output_tokens")


def values(path):
    text = path.read_text()
    return [json.loads(part) for part in (text.splitlines() if path.suffix == ".jsonl" else [text])]


def summed(calls):
    return tuple(sum(count or 0 for count in column) for column in zip(*map(disjoint, calls), strict=True))


def largest(usage, names):
    inner = [largest(value, names) for value in usage.values() if isinstance(value, dict)]
    return max([usage.get(name) or 0 for name in names] + inner)


@pytest.mark.parametrize("path", BODY_FILES, ids=lambda path: path.stem)
def test_every_body_adds_up(read, path):
    bodies = values(path)
    calls = read(*(logged(body, conversation_id=number) for number, body in enumerate(bodies)))
    for number, body in enumerate(bodies):
        counts = summed(call for call in calls if call.conversation_id == str(number))
        usage = body.get("usage") or body["usageMetadata"]
        assert min(counts) >= 0
        if body.get("type") == "message":
            steps = usage.get("iterations") or [usage]
            assert counts == tuple(sum(step.get(name) or 0 for step in steps) for name in CLAUDE)
        else:
            assert counts[1:3] == (largest(usage, READS), largest(usage, WRITES))
            assert sum(counts) == largest(usage, TOTALS)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("streams/anthropic_advisor.sse", (4954, 0, 0, 163)),
        ("streams/anthropic_compaction.sse", (281, 55096, 0, 91)),
        ("streams/anthropic_server_tool_cache.events.jsonl", (6, 6289, 3337, 198)),
        ("streams/bedrock_converse_stream_payloads.jsonl", (210, 0, 0, 18)),
        ("streams/deepseek_chat.events.jsonl", (19, 320, 0, 83)),
        ("streams/deepseek_responses.sse", (110, 256, 0, 59)),
        ("streams/gemini_interactions.events.jsonl", (7, 0, 0, 141)),
        ("streams/gemini_prompt_count_changes.sse", (1198, 0, 0, 569)),
        ("streams/openai_chat.sse", (364, 0, 0, 40)),
        ("streams/openai_responses.sse", (234, 0, 0, 36)),
    ],
)
def test_streams(read, name, expected):
    assert summed(read(logged((SAMPLES / name).read_text()))) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("anthropic_batch_results.jsonl", (39, 0, 0, 9)),
        ("gemini_batch_operation.json", (26, 0, 0, 98)),
        ("openai_batch_output.jsonl", (36, 0, 0, 224)),
    ],
)
def test_batches(read, name, expected):
    calls = read(*map(logged, values(SAMPLES / "batch" / name)))
    assert (summed(calls), [call.service_tier for call in calls]) == (expected, ["batch"] * 2)


def test_bedrock_invocations():
    _, calls, rejected = read_file(SAMPLES / "bedrock_logs/invocation_log_excerpt.jsonl")
    assert (summed(calls), len(calls), rejected) == ((44, 27931, 23717, 196), 5, [])


def test_an_applications_own_log_loads_through_a_mapping():
    path = SAMPLES / "anthropic_reconcile/records_2026_06_21.jsonl"
    fields = {"timestamp": "timestamp", "model": "model_id", "usage": "usage_raw"}
    _, calls, rejected = read_file(path, fields=fields, provider="anthropic")
    assert (len({call.request_id for call in calls}), rejected) == (52, [])
    assert summed(calls) == tuple(sum(record["usage"][name] for record in values(path)) for name in CLAUDE)


@pytest.mark.parametrize(("name", "written"), [("short_ttl", 244_661_162), ("long_ttl", 114_468_702)])
def test_the_truth_logs(name, written):
    _, calls, _ = read_file(SHARED / f"truth/{name}.jsonl.gz")
    assert (len(calls), summed(calls)[2]) == (21_549, written)
