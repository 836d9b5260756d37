"""Simulated request bodies, for the applications that log fingerprints."""

from datetime import UTC, datetime
from functools import cache
from random import Random
from typing import Any

from cacheledger.demo.calls import Call
from cacheledger.demo.workloads import Stateless

Json = dict[str, Any]
_BYTES_A_TOKEN, _TOOL_TOKENS = 4, 600
_WORDS = "account order refund invoice customer policy shipping plan answer check before always the a of"
_DIGITS_AS_LETTERS = str.maketrans("0123456789", "ghijklmnop")


@cache
def _prose(seed: str, tokens: int) -> str:
    random, words, size = Random(seed), _WORDS.split(), tokens * _BYTES_A_TOKEN
    return "".join(" ".join(random.choices(words, k=12)) + ".\n" for _ in range(size // 40))[:size]


def request(call: Call, workload: Stateless) -> Json:
    """An Anthropic request whose sizes fit the call's counts."""
    tools = [{"name": name, "description": _prose(name, _TOOL_TOKENS)} for name in workload.tools]
    manual: Json = {
        "type": "text",
        "text": _prose(workload.name, workload.prefix_tokens - _TOOL_TOKENS * len(tools)),
    }
    if workload.caching:
        manual["cache_control"] = {"type": "ephemeral"}
    now = f"The time is {datetime.fromtimestamp(call.started_at, UTC):%Y-%m-%dT%H:%M:%SZ}."
    question = Random(call.id).randbytes(
        (call.prompt_tokens - workload.prefix_tokens) * _BYTES_A_TOKEN // 2 + 1
    )
    return {
        "tools": tools,
        "system": [{"type": "text", "text": now}, manual] if workload.leading_timestamp else [manual],
        "messages": [{"role": "user", "content": question.hex().translate(_DIGITS_AS_LETTERS)}],
    }


def called_tools(call: Call, workload: Stateless) -> list[str]:
    return [name for name in workload.used_tools if Random(f"{call.id} {name}").random() < 0.3]
