"""Where each provider's request keeps its tools, system text, settings and messages."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]
Placed = tuple[str, Any]  # a path in the body as sent, and what stands there

_MESSAGES = ("messages", "contents", "input")
_SYSTEM = ("system", "instructions", "systemInstruction", "system_instruction")
# The provider holds part of these prompts, so their sizes say nothing about their tokens.
_HELD_ELSEWHERE = (
    *("previous_response_id", "conversation", "previous_interaction_id"),
    *("cachedContent", "cached_content", "promptVariables"),
)
_SETTINGS = (
    *("tool_choice", "thinking", "speed", "output_config", "output_format", "reasoning", "reasoning_effort"),
    *("response_format", "text", "verbosity", "parallel_tool_calls", "prompt_cache_key"),
    *("additionalModelRequestFields", "tool_config"),
)
_SAME_AS_UNSET: tuple[Any, ...] = (
    "auto",
    "none",
    "standard",
    {"type": "auto"},
    {"type": "disabled"},
    {"auto": {}},
)


@dataclass
class Layout:
    tools: list[Placed]
    system: list[Placed]  # each as a message
    settings: list[Placed]
    messages: list[Placed]


def layout(request: Json) -> Layout | None:
    name = next((name for name in _MESSAGES if request.get(name)), None)
    if name is None or any(request.get(name) for name in _HELD_ELSEWHERE):
        return None
    messages, system = _numbered(name, request[name]), list(_system(request))
    if not all(isinstance(message, dict) for _, message in messages):
        return None  # an embedding's input
    while messages and messages[0][1].get("role") in ("system", "developer"):
        system.append(messages.pop(0))
    return Layout(list(_tools(request)), system, list(_settings(request)), messages)


def is_reply(message: Json) -> bool:
    """Whether the model wrote it. The Responses API gives the model's tool calls no role."""
    kind = message.get("type") or ""
    return message.get("role") in ("assistant", "model") or kind == "reasoning" or kind.endswith("_call")


def _numbered(name: str, messages: Any) -> list[Placed]:
    if isinstance(messages, list):
        return [(f"{name}[{number}]", message) for number, message in enumerate(messages)]
    return [(name, messages if isinstance(messages, dict) else {"role": "user", "content": messages})]


def _system(request: Json) -> Iterator[Placed]:
    for name in _SYSTEM:
        if isinstance(system := request.get(name), list):
            yield from ((f"{name}[{number}]", {"content": [block]}) for number, block in enumerate(system))
        elif system:
            yield name, system if isinstance(system, dict) else {"content": system}


def _tools(request: Json) -> Iterator[Placed]:
    for number, tool in enumerate((request.get("toolConfig") or {}).get("tools") or ()):
        yield f"toolConfig.tools[{number}]", tool
    for name in ("tools", "functions"):
        for number, tool in enumerate(request.get(name) or ()):
            group = next(
                (key for key in ("functionDeclarations", "function_declarations") if key in tool), ""
            )
            if group:
                yield from _numbered(f"{name}[{number}].{group}", tool[group] or [])
            elif not tool.get("defer_loading"):
                yield f"{name}[{number}]", tool


def _settings(request: Json) -> Iterator[Placed]:
    found = {name: request.get(name) for name in _SETTINGS}
    config = request.get("toolConfig") or {}
    found |= {f"toolConfig.{name}": config.get(name) for name in ("toolChoice", "functionCallingConfig")}
    for name, value in found.items():
        keeps_prefix = isinstance(value, dict) and value.get("type") == "allowed_tools"
        if value is not None and value not in _SAME_AS_UNSET and not keeps_prefix:
            yield name, value
