"""Sends a prompt through each maker's real SDK, and returns the response as an application would log it."""

import json
from collections.abc import Callable
from dataclasses import dataclass

import anthropic
import boto3
import openai
from botocore.config import Config
from google import genai

from closed_loop.prompt import Text, ToolCall

KEY = "not-a-key"
MAX_TOKENS = 1024


def anthropic_client(url):
    return anthropic.Anthropic(base_url=url, api_key=KEY, max_retries=0)


def openai_client(url):
    return openai.OpenAI(base_url=f"{url}/v1", api_key=KEY, max_retries=0)


def gemini_client(url):
    return genai.Client(api_key=KEY, vertexai=False, http_options={"base_url": url})


def bedrock_client(url):
    session = boto3.Session(aws_access_key_id=KEY, aws_secret_access_key=KEY, region_name="us-east-1")
    return session.client("bedrock-runtime", endpoint_url=url, config=Config(retries={"max_attempts": 0}))


def given(**arguments):
    return {name: value for name, value in arguments.items() if value}


def plain_text(parts):
    """Applications send a lone text as a string."""
    return len(parts) == 1 and isinstance(parts[0], Text) and not parts[0].marked and parts[0].text


def send_messages(client, model, prompt):
    marker = {"type": "ephemeral", **given(ttl=prompt.long_ttl and "1h")}

    def block(part):
        if isinstance(part, Text):
            body = {"type": "text", "text": part.text}
        elif isinstance(part, ToolCall):
            body = {"type": "tool_use", "id": part.id, "name": part.name, "input": part.input}
        else:
            body = {"type": "tool_result", "tool_use_id": part.call.id, "content": part.text}
        return body | given(cache_control=part.marked and marker)

    def content(parts):
        return plain_text(parts) or [block(part) for part in parts]

    tools = [
        {"name": t["name"], "description": t["description"], "input_schema": t["schema"]}
        for t in prompt.tools
    ]
    return client.messages.create(
        model=model,
        max_tokens=MAX_TOKENS if prompt.reply else 0,
        messages=[{"role": role, "content": content(parts)} for role, parts in prompt.messages],
        **given(system=content(prompt.system), tools=tools, cache_control=prompt.marks_latest and marker),
        **prompt.parameters,
    ).model_dump(mode="json")


def send_converse(client, model, prompt):
    point = {"cachePoint": {"type": "default", **given(ttl=prompt.long_ttl and "1h")}}

    def content(parts):
        for part in parts:
            if isinstance(part, Text):
                yield {"text": part.text}
            elif isinstance(part, ToolCall):
                yield {"toolUse": {"toolUseId": part.id, "name": part.name, "input": part.input}}
            else:
                yield {"toolResult": {"toolUseId": part.call.id, "content": [{"text": part.text}]}}
            if part.marked or (prompt.marks_latest and part is prompt.transcript[-2][-1]):
                yield point

    tools = [
        {
            "toolSpec": {
                "name": t["name"],
                "description": t["description"],
                "inputSchema": {"json": t["schema"]},
            }
        }
        for t in prompt.tools
    ]
    return client.converse(
        modelId=model,
        inferenceConfig={"maxTokens": MAX_TOKENS if prompt.reply else 1},
        messages=[{"role": role, "content": list(content(parts))} for role, parts in prompt.messages],
        **given(system=list(content(prompt.system)), toolConfig=given(tools=tools)),
        **prompt.parameters,
    )


def has_boundaries(model):
    return model.startswith("gpt-5.6")


def openai_content(model, parts, kind):
    def marker(part):
        return given(prompt_cache_breakpoint=has_boundaries(model) and part.marked and {"mode": "explicit"})

    if len(parts) == 1 and not marker(parts[0]):
        return parts[0].text
    return [{"type": kind, "text": part.text, **marker(part)} for part in parts]


def openai_options(model, prompt, **options):
    options = given(mode=not prompt.marks_latest and "explicit", **options)
    return given(prompt_cache_options=has_boundaries(model) and options) | prompt.parameters


def openai_function(tool):
    return {"name": tool["name"], "description": tool["description"], "parameters": tool["schema"]}


def openai_call(call):
    return {"name": call.name, "arguments": json.dumps(call.input)}


def send_chat(client, model, prompt):
    messages = []
    for role, parts in [*given(system=prompt.system).items(), *prompt.messages]:
        if isinstance(parts[0], Text):
            messages.append({"role": role, "content": openai_content(model, parts, "text")})
        elif isinstance(parts[0], ToolCall):
            calls = [{"id": call.id, "type": "function", "function": openai_call(call)} for call in parts]
            messages.append({"role": role, "tool_calls": calls})
        else:
            messages += [{"role": "tool", "tool_call_id": r.call.id, "content": r.text} for r in parts]
    return client.chat.completions.create(
        model=model,
        max_completion_tokens=MAX_TOKENS if prompt.reply else 1,
        messages=messages,
        **given(tools=[{"type": "function", "function": openai_function(tool)} for tool in prompt.tools]),
        **openai_options(model, prompt),
    ).model_dump(mode="json")


def send_responses(client, model, prompt):
    # `instructions` cannot hold a breakpoint, so GPT-5.6 gets a developer message.
    instructions = not has_boundaries(model) and "\n".join(part.text for part in prompt.system)
    items = []
    for role, parts in [*given(developer=not instructions and prompt.system).items(), *prompt.messages]:
        if isinstance(parts[0], Text):
            items.append({"role": role, "content": openai_content(model, parts, "input_text")})
        elif isinstance(parts[0], ToolCall):
            items += [{"type": "function_call", "call_id": call.id, **openai_call(call)} for call in parts]
        else:
            items += [{"type": "function_call_output", "call_id": r.call.id, "output": r.text} for r in parts]
    tools = [{"type": "function", **openai_function(tool)} for tool in prompt.tools]
    return client.responses.create(
        model=model,
        input=items,
        **given(instructions=instructions, tools=tools),
        **openai_options(model, prompt, ttl=prompt.long_ttl and "12h", prewarm=not prompt.reply),
    ).model_dump(mode="json")


def send_gemini(client, model, prompt):
    def spelled(part):
        if isinstance(part, Text):
            return {"text": part.text}
        if isinstance(part, ToolCall):
            return {"function_call": {"name": part.name, "args": part.input}}
        return {"function_response": {"name": part.call.name, "response": {"output": part.text}}}

    functions = [
        {"name": t["name"], "description": t["description"], "parameters_json_schema": t["schema"]}
        for t in prompt.tools
    ]
    return client.models.generate_content(
        model=model,
        contents=[
            {"role": "user" if role == "user" else "model", "parts": [spelled(part) for part in parts]}
            for role, parts in prompt.messages
        ],
        config=given(
            system_instruction="\n".join(part.text for part in prompt.system),
            tools=functions and [{"function_declarations": functions}],
            automatic_function_calling={"disable": True},
            **prompt.parameters,
        ),
    ).model_dump(mode="json", exclude_none=True, exclude={"sdk_http_response"})


@dataclass(frozen=True)
class Api:
    platform: str
    model: str
    connect: Callable
    send: Callable
    short_ttl: int = 300


CLAUDE = Api("anthropic", "claude-sonnet-4-6", anthropic_client, send_messages)
BEDROCK = Api("bedrock", "global.anthropic.claude-sonnet-4-6", bedrock_client, send_converse)
GPT_4_CHAT = Api("openai", "gpt-4.1", openai_client, send_chat)
GPT_4_RESPONSES = Api("openai", "gpt-4.1", openai_client, send_responses)
GPT_5_6_CHAT = Api("openai", "gpt-5.6-terra", openai_client, send_chat, 1800)
GPT_5_6_RESPONSES = Api("openai", "gpt-5.6-terra", openai_client, send_responses, 1800)
GEMINI = Api("gemini_api", "gemini-2.5-flash", gemini_client, send_gemini)
