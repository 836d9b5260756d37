"""Which tools a response, a stream's event or a message calls."""

from typing import Any

_CALL_TYPES = ("tool_use", "server_tool_use", "mcp_tool_use", "function_call", "custom_tool_call", "mcp_call")
_CALL_KEYS = ("toolUse", "functionCall", "function_call", "function", "custom")
# The ways down to a call. Not `tools`, under which the Responses API echoes those that were offered.
_HOLDERS = (
    *("response", "output", "choices", "candidates", "message", "delta", "content", "parts", "tool_calls"),
    *("content_block", "item", "contentBlockStart", "start", "step", "steps", "outputs"),
)


def called_tools(body: Any) -> set[str]:
    if isinstance(body, list):
        return {name for item in body for name in called_tools(item)}
    if not isinstance(body, dict):
        return set()
    calls = [body] if body.get("type") in _CALL_TYPES else [body[key] for key in _CALL_KEYS if key in body]
    names = {call["name"] for call in calls if isinstance(call, dict) and isinstance(call.get("name"), str)}
    return names.union(*(called_tools(body[key]) for key in _HOLDERS if key in body))
