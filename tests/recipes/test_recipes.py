"""The examples in docs/capture.md, as printed, with the real libraries. Run `make test-recipes`."""

import os
import re
import subprocess
import sys

import pytest

from capture.logs import Logs, counts
from capture.provider import BEDROCK_CLAUDE, GEMINI, KEY, Provider
from support import ROOT, read_file

MANUAL = (ROOT / "docs/capture.md").read_text()
WHOLE = (100, 2000, 7)


def section(heading):
    return MANUAL.partition(f"# {heading}\n")[2].partition("\n## ")[0]


def example(heading):
    return re.search(r"```\w+\n(.*?)```", section(heading), re.DOTALL)[1]


@pytest.fixture
def run(tmp_path):
    with Provider() as provider:
        addresses = ("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "AWS_ENDPOINT_URL")
        keys = (
            "ANTHROPIC_API_KEY",
            "OPENAI_API_KEY",
            "GOOGLE_API_KEY",
            "AWS_ACCESS_KEY_ID",
            "AWS_SECRET_ACCESS_KEY",
        )
        environment = dict.fromkeys(addresses, provider.url) | dict.fromkeys(keys, KEY)
        environment |= {name: os.environ[name] for name in ("PATH", "HOME")} | {
            "PYTHONPATH": str(ROOT / "ingest")
        }
        # So that no library looks for anything but the mock.
        environment |= {"AWS_EC2_METADATA_DISABLED": "true", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}

        def run(*command):
            result = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
            assert result.returncode == 0, result.stdout + result.stderr
            assert "cacheledger_capture:" not in result.stderr

        yield run


def check(folder, number):
    logs = Logs(folder / "logs")
    assert "Hello" not in str(logs.lines())
    calls = logs.calls()
    assert [(counts(call), call.team) for call in calls] == [(WHOLE, "support")] * number
    assert all(call.prompt_hash for call in calls)
    return calls


def test_the_first_example(run, tmp_path):
    run(sys.executable, "-c", example("Recording an application's calls"))
    assert check(tmp_path, 1)[0].tags == {"customer": "acme"}


OTHER_WAYS_IN_LANGCHAIN = """
import asyncio

async def ask():
    await model.ainvoke("Hello")
    [_ async for _ in model.astream("Hello")]

with labels(conversation_id="chat-17"):
    list(model.stream("Hello"))
    model.batch(["Hello", "Hello"])
    asyncio.run(ask())
"""
MODELS = {
    "ChatAnthropic": ("langchain_anthropic", 'model="claude-sonnet-4-5"'),
    "ChatOpenAI": ("langchain_openai", 'model="gpt-5", stream_usage=True'),
    "ChatGoogleGenerativeAI": ("langchain_google_genai", f'model="{GEMINI}"'),
    "ChatBedrockConverse": ("langchain_aws", f'model="{BEDROCK_CLAUDE}", region_name="us-east-1"'),
}


@pytest.mark.parametrize("name", MODELS)
def test_langchain(name, run, tmp_path):
    clients = dict(re.findall(r"^\| `(\w+)` \| `(.+?)`", section("LangChain"), re.MULTILINE))
    assert clients.keys() == MODELS.keys()
    code = example("LangChain").replace(clients["ChatAnthropic"], clients[name] + ",")
    for printed, other in zip(
        ("ChatAnthropic", *MODELS["ChatAnthropic"]), (name, *MODELS[name]), strict=True
    ):
        code = code.replace(printed, other)
    run(ROOT / ".venv-langchain/bin/python", "-c", code + OTHER_WAYS_IN_LANGCHAIN)
    assert {call.conversation_id for call in check(tmp_path, 6)} == {"chat-17"}


OTHER_WAYS_IN_LITELLM = """
import asyncio
from litellm.llms.custom_httpx.http_handler import AsyncHTTPHandler

MODELS = ("openai/gpt-5", "anthropic/claude-sonnet-4-5")
STREAM = {"stream": True, "stream_options": {"include_usage": True}}

async def ask():
    clients = record(openai.AsyncOpenAI(), "logs/", team="support"), AsyncHTTPHandler()
    record(clients[1].client, "logs/", team="support")
    for model, client in zip(MODELS, clients):
        await litellm.acompletion(model, messages, client=client)
        [_ async for _ in await litellm.acompletion(model, messages, client=client, **STREAM)]

with labels(conversation_id="chat-17"):
    for model, client in zip(MODELS, (for_openai, for_anthropic)):
        list(litellm.completion(model, messages, client=client, **STREAM))
    asyncio.run(ask())
"""


def test_litellm(run, tmp_path):
    run(ROOT / ".venv-litellm/bin/python", "-c", example("LiteLLM") + OTHER_WAYS_IN_LITELLM)
    assert {call.conversation_id for call in check(tmp_path, 8)} == {"chat-17"}


OTHER_WAYS_IN_TYPESCRIPT = """
import OpenAI from "openai";
const messages = [{ role: "user" as const, content: "Hello" }];
await client.messages.stream({ model: "claude-sonnet-4-5", max_tokens: 9, messages }).finalMessage();
await client.messages.countTokens({ model: "claude-sonnet-4-5", messages });
const openai = new OpenAI({ fetch: loggingFetch });
await openai.responses.create({ model: "gpt-5", input: "Hello" });
const options = { stream: true as const, stream_options: { include_usage: true } };
for await (const _ of await openai.chat.completions.create({ model: "gpt-5", messages, ...options }));
"""


def test_typescript(run, tmp_path):
    (tmp_path / "logs").mkdir()
    (tmp_path / "node_modules").symlink_to(ROOT / "target/typescript/node_modules")
    (tmp_path / "app.mts").write_text(example("TypeScript and other languages") + OTHER_WAYS_IN_TYPESCRIPT)
    run(
        "node_modules/.bin/tsc",
        "--strict",
        "--skipLibCheck",
        "--module",
        "nodenext",
        "--types",
        "node",
        "app.mts",
    )
    run("node", "app.mjs")
    (path,) = (tmp_path / "logs").iterdir()
    name, records, rejected = read_file(path)
    calls = [record for record in records if type(record).__name__ == "Call"]
    assert (name, rejected, list(map(counts, calls))) == ("call_log", [], [WHOLE] * 4)
    assert all(call.prompt_hash for call in calls)
    assert "Hello" not in str(records)
