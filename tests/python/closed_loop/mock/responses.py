"""Each API's response body. A reply is a list of `{"text"}` and `{"id", "name", "input"}`."""

import json


def anthropic_response(serial, model, now, reply, usage):
    return {
        "id": f"msg_{serial}",
        "type": "message",
        "role": "assistant",
        "model": model,
        "content": [{"type": "text" if "text" in part else "tool_use", **part} for part in reply],
        "stop_reason": "tool_use" if tool_calls(reply) else "end_turn",
        "usage": {
            "input_tokens": usage.uncached,
            "cache_read_input_tokens": usage.read,
            "cache_creation_input_tokens": usage.written,
            "cache_creation": {
                "ephemeral_5m_input_tokens": usage.short_write,
                "ephemeral_1h_input_tokens": usage.long_write,
            },
            "output_tokens": usage.output,
        },
    }


def converse_response(serial, model, now, reply, usage):
    calls = [
        {"toolUse": {"toolUseId": c["id"], "name": c["name"], "input": c["input"]}} for c in tool_calls(reply)
    ]
    writes = {"1h": usage.long_write, "5m": usage.short_write}
    return {
        "output": {"message": {"role": "assistant", "content": calls or reply}},
        "stopReason": "tool_use" if calls else "end_turn",
        "usage": {
            "inputTokens": usage.uncached,
            "cacheReadInputTokens": usage.read,
            "cacheWriteInputTokens": usage.written,
            "cacheDetails": [{"ttl": ttl, "inputTokens": count} for ttl, count in writes.items() if count],
            "outputTokens": usage.output,
            "totalTokens": usage.total + usage.output,
        },
        "metrics": {"latencyMs": 1000},
    }


def chat_response(serial, model, now, reply, usage):
    message = {"role": "assistant", "content": text(reply) or None}
    if calls := tool_calls(reply):
        message["tool_calls"] = [{"id": c["id"], "type": "function", "function": function(c)} for c in calls]
    return {
        "id": f"chatcmpl-{serial}",
        "object": "chat.completion",
        "created": int(now),
        "model": model,
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}],
        "usage": {
            "prompt_tokens": usage.total,
            "prompt_tokens_details": {"cached_tokens": usage.read, "cache_write_tokens": usage.written},
            "completion_tokens": usage.output,
            "total_tokens": usage.total + usage.output,
        },
    }


def responses_response(serial, model, now, reply, usage):
    calls = [{"type": "function_call", "call_id": c["id"], **function(c)} for c in tool_calls(reply)]
    content = [{"type": "output_text", "text": text(reply), "annotations": []}]
    details = {"cached_tokens": usage.read, "cache_write_tokens": usage.written}
    if usage.written:
        details["cache_write_tokens_details"] = {
            "ttl_30m_tokens": usage.short_write,
            "ttl_12h_tokens": usage.long_write,
        }
    return {
        "id": f"resp_{serial}",
        "object": "response",
        "created_at": int(now),
        "model": model,
        "status": "completed",
        "output": calls
        or [{"type": "message", "id": f"msg_{serial}", "role": "assistant", "content": content}],
        "usage": {
            "input_tokens": usage.total,
            "input_tokens_details": details,
            "output_tokens": usage.output,
            "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": usage.total + usage.output,
        },
    }


def gemini_response(serial, model, now, reply, usage):
    calls = [{"functionCall": {"name": c["name"], "args": c["input"]}} for c in tool_calls(reply)]
    return {
        "responseId": serial,
        "modelVersion": model,
        "candidates": [{"content": {"role": "model", "parts": calls or reply}, "finishReason": "STOP"}],
        "usageMetadata": {
            "promptTokenCount": usage.total,
            "candidatesTokenCount": usage.output,
            "totalTokenCount": usage.total + usage.output,
            **({"cachedContentTokenCount": usage.read} if usage.read else {}),
        },
    }


def text(reply):
    return "".join(part.get("text", "") for part in reply)


def tool_calls(reply):
    return [part for part in reply if "name" in part]


def function(call):
    return {"name": call["name"], "arguments": json.dumps(call["input"])}
