"""Each real SDK, pointed at the loopback provider, and each way to make a call with it."""

import asyncio
import inspect
import json
from collections.abc import Callable
from dataclasses import dataclass

import anthropic
import boto3
import httpx2
import openai
from botocore.config import Config
from google import genai
from google.oauth2.credentials import Credentials

from capture.provider import BEDROCK_CLAUDE, CLAUDE, GEMINI, GPT, KEY, PROMPT

MESSAGES = [{"role": "user", "content": PROMPT}]
ASK = {"model": CLAUDE, "max_tokens": 9, "system": PROMPT, "messages": MESSAGES}


def plain(kind):
    return lambda url: kind(api_key=KEY, base_url=url)


def on_bedrock(kind):
    return lambda url: kind(aws_access_key=KEY, aws_secret_key=KEY, aws_region="us-east-1", base_url=url)


def on_vertex(kind):
    return lambda url: kind(access_token=KEY, project_id="shop", region="us-east5", base_url=url)


def on_azure(kind):
    return lambda url: kind(api_key=KEY, azure_endpoint=url, api_version="2025-04-01-preview")


def google_options(url, **options):
    return {"base_url": url, "retry_options": {"initial_delay": 0.001, "jitter": 0.001}, **options}


def gemini(url):
    return genai.Client(api_key=KEY, http_options=google_options(url))


def gemini_without_aiohttp(url):
    return genai.Client(
        api_key=KEY, http_options=google_options(url, httpx_async_client=httpx2.AsyncClient())
    )


def gemini_on_vertex(url):
    place = {"project": "shop", "location": "europe-west4"}
    return genai.Client(
        vertexai=True, credentials=Credentials(KEY), http_options=google_options(url), **place
    )


def bedrock(url, region="us-east-1"):
    keys = {"aws_access_key_id": KEY, "aws_secret_access_key": KEY}
    return boto3.client(
        "bedrock-runtime", region, endpoint_url=url, config=Config(retries={"mode": "standard"}), **keys
    )


def messages(client, stream=False, model=CLAUDE):
    return client.messages.create(**ASK | {"model": model}, stream=stream)


def bedrock_messages(client, stream):
    return messages(client, stream, BEDROCK_CLAUDE)


def chat(client, stream=False, model=GPT):
    options = {"stream": True, "stream_options": {"include_usage": True}} if stream else {}
    return client.chat.completions.create(model=model, messages=MESSAGES, **options)


def azure_chat(client, stream):
    return chat(client, stream, f"our-{GPT}-deployment")


def responses(client, stream=False):
    return client.responses.create(model=GPT, instructions=PROMPT, input=PROMPT, stream=stream)


def generate(client, stream=False):
    method = client.models.generate_content_stream if stream else client.models.generate_content
    return method(model=GEMINI, contents=PROMPT)


def async_generate(client, stream):
    return generate(client.aio, stream)


def interact(client, stream):
    return client.interactions.create(model=GEMINI, input=PROMPT, stream=stream)


def async_interact(client, stream):
    return interact(client.aio, stream)


def converse(client, stream=False):
    image = {"image": {"format": "png", "source": {"bytes": PROMPT.encode()}}}
    ask = {"modelId": BEDROCK_CLAUDE, "messages": [{"role": "user", "content": [{"text": PROMPT}, image]}]}
    return client.converse_stream(**ask)["stream"] if stream else client.converse(**ask)


def invoke(client, stream=False):
    body = {"anthropic_version": "bedrock-2023-05-31", "max_tokens": 9, "messages": MESSAGES}
    ask = {"modelId": BEDROCK_CLAUDE, "body": json.dumps(body)}
    return (
        client.invoke_model_with_response_stream(**ask)["body"]
        if stream
        else json.load(client.invoke_model(**ask)["body"])
    )


@dataclass
class Way:
    connect: Callable
    ask: Callable
    model: str
    platform: str | None = None
    region: str | None = None

    def run(self, client, stream, on_event=lambda: None):
        """What the application gets: the response, or the events until `on_event` returns true."""

        async def run():
            result = await settled(self.ask(client, stream))
            if stream:
                result = await read(result, on_event)
            if isinstance(client, genai.Client):
                await client.aio.aclose()
            elif inspect.iscoroutinefunction(client.close):
                await client.close()
            return result

        return asyncio.run(run())


async def settled(value):
    return await value if inspect.isawaitable(value) else value


async def read(stream, on_event):
    events = []
    if hasattr(stream, "__aiter__"):
        async for event in stream:
            events.append(event)
            if on_event():
                await (getattr(stream, "close", None) or stream.aclose)()
                break
    else:
        for event in stream:
            events.append(event)
            if on_event():
                stream.close()
                break
    return events


WAYS = {
    "anthropic": Way(plain(anthropic.Anthropic), messages, CLAUDE),
    "anthropic async": Way(plain(anthropic.AsyncAnthropic), messages, CLAUDE),
    "anthropic bedrock": Way(
        on_bedrock(anthropic.AnthropicBedrock), bedrock_messages, BEDROCK_CLAUDE, "bedrock"
    ),
    "anthropic bedrock async": Way(
        on_bedrock(anthropic.AsyncAnthropicBedrock), bedrock_messages, BEDROCK_CLAUDE, "bedrock"
    ),
    "anthropic vertex": Way(on_vertex(anthropic.AnthropicVertex), messages, CLAUDE, "vertex", "us-east5"),
    "anthropic vertex async": Way(
        on_vertex(anthropic.AsyncAnthropicVertex), messages, CLAUDE, "vertex", "us-east5"
    ),
    "chat": Way(plain(openai.OpenAI), chat, GPT),
    "chat async": Way(plain(openai.AsyncOpenAI), chat, GPT),
    "chat azure": Way(on_azure(openai.AzureOpenAI), azure_chat, GPT, "azure"),
    "responses": Way(plain(openai.OpenAI), responses, GPT),
    "responses azure async": Way(on_azure(openai.AsyncAzureOpenAI), responses, GPT, "azure"),
    "gemini": Way(gemini, generate, GEMINI, "gemini_api"),
    "gemini aiohttp": Way(gemini, async_generate, GEMINI, "gemini_api"),
    "gemini httpx async": Way(gemini_without_aiohttp, async_generate, GEMINI, "gemini_api"),
    "gemini vertex": Way(gemini_on_vertex, generate, GEMINI, "vertex", "europe-west4"),
    "interactions": Way(gemini, interact, GEMINI, "gemini_api"),
    "interactions async": Way(gemini, async_interact, GEMINI, "gemini_api"),
    "boto3 converse": Way(bedrock, converse, BEDROCK_CLAUDE, "bedrock"),
    "boto3 invoke": Way(bedrock, invoke, BEDROCK_CLAUDE, "bedrock"),
}
