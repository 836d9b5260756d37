"""Small bodies in each provider's shape."""

AT = "2026-06-01T10:00:00Z"
EPOCH = 1780308000  # the same moment
PROMPT = "the secret plan for the merger"


def message(id="msg_1", model="claude-opus-5-5", **usage):
    counts = {"input_tokens": 3, "cache_read_input_tokens": 900, "cache_creation_input_tokens": 50}
    return {
        "type": "message",
        "id": id,
        "model": model,
        "content": [{"type": "text", "text": PROMPT}],
        "usage": counts | {"output_tokens": 7} | usage,
    }


def chat(id="chatcmpl-0123456789abcdef", **usage):
    counts = {"prompt_tokens": 1000, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 900}}
    return {
        "id": id,
        "object": "chat.completion",
        "created": EPOCH,
        "model": "gpt-5.6",
        "usage": counts | usage,
    }


def responses(**details):
    return {
        "id": "resp_1",
        "object": "response",
        "created_at": EPOCH,
        "model": "gpt-5.6",
        "usage": {"input_tokens": 1000, "input_tokens_details": details, "output_tokens": 7},
    }


def generation(**usage):
    counts = {"promptTokenCount": 1000, "cachedContentTokenCount": 900, "candidatesTokenCount": 7}
    return {"responseId": "g1", "modelVersion": "gemini-3.1-pro", "usageMetadata": counts | usage}


def converse(**usage):
    counts = {"inputTokens": 3, "cacheReadInputTokens": 900, "cacheWriteInputTokens": 50, "outputTokens": 7}
    return {"stopReason": "end_turn", "usage": counts | usage}


def logged(response, **entry):
    return {"timestamp": AT, "response": response} | entry


def disjoint(call):
    """Uncached input, reads, writes and output, as staging separates them."""
    read, written = call.cache_read_tokens, call.cache_write_tokens
    inside = read * call.input_includes_reads + (written or 0) * call.input_includes_writes
    return call.input_tokens - inside, read, written, call.output_tokens + call.extra_output_tokens
