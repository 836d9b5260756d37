"""Each API's request body as the blocks that its cache sees, in the provider's order."""

import json

from closed_loop.mock.caches import FIVE_MINUTES, HALF_HOUR, HOUR, TWELVE_HOURS, Block

TTLS = {"5m": FIVE_MINUTES, "30m": HALF_HOUR, "1h": HOUR, "12h": TWELVE_HOURS}
MARKERS = ("cache_control", "prompt_cache_breakpoint")
# Providers add text of their own, which is billed and is in no body.
TOOL_PREAMBLE = "You may call these tools . " * 50


def rendered(part):
    """Keys stay in the order sent."""
    if "text" in part:
        return part["text"]
    return json.dumps({key: value for key, value in part.items() if key not in MARKERS})


def parts(content):
    return [{"text": content}] if isinstance(content, str) else content or []


def settings(body, *names):
    return json.dumps([body.get(name) for name in names], sort_keys=True)


def with_role(role, blocks):
    blocks[0].text = f"<{role}>\n{blocks[0].text}"
    return blocks


def claude_levels(tools, system, messages, system_settings, message_settings):
    messages[0].settings = message_settings
    (system or messages)[0].settings += system_settings
    if tools:
        tools[0].text = TOOL_PREAMBLE + tools[0].text
    return tools + system + messages


def anthropic_blocks(body):
    def ttl(holder):
        return TTLS[holder["cache_control"].get("ttl", "5m")] if "cache_control" in holder else None

    def blocks(content):
        runs = {"tool_use": "calls", "tool_result": "results"}
        return [Block(rendered(part), ttl(part), run=runs.get(part.get("type"))) for part in parts(content)]

    messages = [
        b for message in body["messages"] for b in with_role(message["role"], blocks(message["content"]))
    ]
    messages[-1].ttl = messages[-1].ttl or ttl(body)
    return claude_levels(
        blocks(body.get("tools")),
        blocks(body.get("system")),
        messages,
        settings(body, "speed"),
        settings(body, "tool_choice", "thinking", "output_config"),
    )


def converse_blocks(body):
    def blocks(content):
        found = []
        for part in parts(content):
            if "cachePoint" in part:
                found[-1].ttl = TTLS[part["cachePoint"].get("ttl", "5m")]
            else:
                found.append(Block(rendered(part)))
        return found

    tools = body.get("toolConfig", {})
    return claude_levels(
        blocks(tools.get("tools")),
        blocks(body.get("system")),
        [b for message in body["messages"] for b in with_role(message["role"], blocks(message["content"]))],
        "",
        settings(tools, "toolChoice") + settings(body, "additionalModelRequestFields"),
    )


def openai_blocks(body):
    """Chat Completions and Responses."""
    options = body.get("prompt_cache_options", {})
    ttl, is_implicit = TTLS[options.get("ttl", "30m")], options.get("mode") != "explicit"
    blocks = [Block(rendered(part)) for part in parts(body.get("tools")) + parts(body.get("instructions"))]
    items = body.get("messages") or body["input"]
    roles = [item.get("role") or item["type"] for item in items]
    for item, role, next_role in zip(items, roles, [*roles[1:], None], strict=True):
        content = parts(item.get("content")) + item.get("tool_calls", []) or [item]
        found = [
            Block(rendered(part), ttl if "prompt_cache_breakpoint" in part else None) for part in content
        ]
        ends_group = role not in ("assistant", "function_call") and role != next_role
        found[-1].is_ending = is_implicit and (role == "user" or ends_group)
        blocks += with_role(role, found)
    if is_implicit:
        blocks[-1].ttl = ttl
    blocks[0].settings = settings(
        body, "reasoning", "reasoning_effort", "text", "verbosity", "response_format", "prompt_cache_key"
    )
    return blocks


def gemini_blocks(body):
    opening = body.get("systemInstruction", {}).get("parts", []) + body.get("tools", [])
    blocks = [Block(rendered(part)) for part in opening]
    for content in body["contents"]:
        blocks += with_role(content["role"], [Block(rendered(part)) for part in content["parts"]])
    return blocks
