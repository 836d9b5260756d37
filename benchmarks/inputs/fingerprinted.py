"""Simulated call logs as the recorder writes them, and the same calls without their fingerprints.

Seven hours of traffic are fingerprinted, and then repeated with other hashes, since that is much quicker.
"""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from msgspec import json

from cacheledger_capture.fingerprints import Fingerprinter

_START, _STRETCH, _CALLS_A_STRETCH = datetime(2026, 11, 1, tzinfo=UTC), timedelta(hours=7), 10_000
_WORDS = ("order", "refund", "policy", "answer", "check", "before", "always", "plan", "reply", "the", "of")
_WORKLOADS, _LIFETIME = 40, 300


def _prose(random, tokens):
    return "".join(" ".join(random.choices(_WORDS, k=10)) + ".\n" for _ in range(tokens // 14))


def _marked(text):
    return [{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}]


def _calls(random, workload):
    """Six workloads in ten hold conversations, and one in eight has the time at the top of its prompt."""
    tools = [{"name": f"tool_{name}", "description": _prose(random, 200)} for name in _WORDS]
    manual, is_chat, is_stamped = _prose(random, 6_000), workload % 10 < 6, workload % 8 == 7
    head = (len(manual) + sum(len(tool["description"]) + 45 for tool in tools)) // 4
    left = _CALLS_A_STRETCH // _WORKLOADS
    while left:
        at, messages, cached = random.uniform(0, 6 * 3600), [], head
        conversation = f"{workload}-{left}"
        for _ in range(min(left, random.randint(5, 40) if is_chat else 1)):
            pause = random.uniform(400, 900) if random.random() < 0.03 else random.uniform(12, 50)
            at, left, question = at + pause, left - 1, _prose(random, random.randint(30, 1_500))
            tokens = head + (sum(len(message["content"]) for message in messages) + len(question)) // 4
            read = 0 if is_stamped else head if pause > _LIFETIME else cached
            cached = tokens if is_chat else head
            request = {
                "tools": tools,
                "system": [{"type": "text", "text": f"It is {at:.3f}."}] * is_stamped + _marked(manual),
                "messages": [
                    *messages,
                    {"role": "user", "content": _marked(question) if is_chat else question},
                ],
            }
            usage = {
                "input_tokens": tokens - cached,
                "cache_read_input_tokens": read,
                "cache_creation_input_tokens": cached - read,
                "output_tokens": 200,
            }
            yield at, f"key-{workload}", conversation, request, usage
            messages += [
                {"role": "user", "content": question},
                {"role": "assistant", "content": _prose(random, 200)},
            ]


def _rehashed(value, salt):
    if isinstance(value, list):
        return [_rehashed(item, salt) for item in value]
    return {
        name: inner ^ salt
        if name.endswith("_hash")
        else _rehashed(inner, salt)
        if isinstance(inner, list | dict)
        else inner
        for name, inner in value.items()
    }


def call_logs(with_prompts: Path, without: Path, calls: int, seed: int) -> None:
    random, fingerprinter = Random(seed), Fingerprinter(b"simulated")
    traffic = sorted(
        (call for workload in range(_WORKLOADS) for call in _calls(random, workload)),
        key=lambda call: call[0],
    )
    fingerprints = [fingerprinter.fingerprint(request) for *_, request, _ in traffic]
    for folder in (with_prompts, without):
        folder.mkdir(parents=True, exist_ok=True)
    for stretch in range(calls // _CALLS_A_STRETCH):
        lines = [
            {
                "timestamp": _START + stretch * _STRETCH + timedelta(seconds=at),
                "api_key": key,
                "conversation_id": f"{conversation}-{stretch}",
                "response": {
                    "id": f"msg_{stretch}_{n}",
                    "type": "message",
                    "model": "claude-sonnet-5-5",
                    "usage": usage,
                },
            }
            for n, (at, key, conversation, _, usage) in enumerate(traffic)
        ]
        (without / f"{stretch}.jsonl").write_bytes(json.Encoder().encode_lines(lines))
        salt = random.getrandbits(52)
        for line, fingerprint in zip(lines, fingerprints, strict=True):
            line |= {"fingerprint": _rehashed(fingerprint, salt), "called_tools": []}
        (with_prompts / f"{stretch}.jsonl").write_bytes(json.Encoder().encode_lines(lines))
