"""Copies of clients, labels, times, and the calls that are not plain ones."""

import asyncio
import copy
import gc
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import anthropic
import httpx2
import openai
import pytest

from cacheledger_capture import dropped, labels, record
from capture import provider as answers
from capture.clients import ASK, MESSAGES, WAYS, bedrock, chat, converse, gemini, invoke, messages
from capture.logs import counts
from capture.provider import GEMINI, GPT, KEY, PROMPT, REPLY

WHOLE = (100, 2000, 7)


@pytest.fixture
def claude(provider, logs):
    return record(WAYS["anthropic"].connect(provider.url), logs.folder, team="support", tags={"env": "prod"})


@pytest.mark.parametrize(
    "name", ["anthropic", "anthropic bedrock", "anthropic vertex async", "chat azure", "responses"]
)
def test_copies_are_recorded(name, provider, logs):
    way = WAYS[name]
    client = record(way.connect(provider.url), logs.folder, team="support")
    way.run(client.with_options(timeout=30).copy(max_retries=0), False)
    assert [(call.team, call.platform) for call in logs.calls()] == [("support", way.platform)]


def test_a_shallow_copy_sends_with_its_own_settings(claude, logs):
    other = copy.copy(claude)
    other.base_url = claude.base_url.join("/other")
    sent = [each.messages.with_raw_response.create(**ASK).http_request for each in (other, claude)]
    assert [request.url.path for request in sent] == ["/other/v1/messages", "/v1/messages"]
    assert [call.team for call in logs.calls()] == ["support"] * 2


def test_a_cancelled_task_leaves_its_stream_in_the_log(provider, logs):
    async def ask():
        client = record(WAYS["anthropic async"].connect(provider.url), logs.folder)
        async for _ in await messages(client, stream=True):
            asyncio.current_task().cancel()

    provider.may_go_on.clear()
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(ask())
    assert [call.quirk for call in logs.calls()] == ["output_is_a_floor"]


def test_clients_that_share_an_http_client_keep_their_own_labels(provider, logs):
    plain = WAYS["chat"].connect(provider.url)
    first, second = (record(plain.copy(), logs.folder, team=team) for team in "ab")
    for client in (first, plain, second, first):
        chat(client)
    assert [call.team for call in logs.calls()] == ["a", "b", "a"]


def test_a_bare_http_client_alone_and_under_a_recorded_one(provider, logs):
    http_client = record(httpx2.Client(), logs.folder, team="bare")
    http_client.post(f"{provider.url}/v1/messages", json=ASK)
    http_client.post(f"{provider.url}/orders", json=ASK)
    client = anthropic.Anthropic(api_key=KEY, base_url=provider.url, http_client=http_client)
    list(messages(client, stream=True))
    messages(record(client, logs.folder, team="sdk"))
    assert [call.team for call in logs.calls()] == ["bare", "bare", "sdk"]


def test_a_first_line_of_megabytes_is_recognised(claude, logs):
    tools = [{"name": f"tool_{number}", "input_schema": {"type": "object"}} for number in range(9000)]
    claude.messages.create(**ASK, tools=tools)
    assert logs.files()[0].stat().st_size > 2 * 10**6
    assert list(map(counts, logs.calls())) == [WHOLE]


def test_helpers_and_raw_responses(claude, logs):
    with claude.messages.stream(**ASK) as stream:
        assert "".join(stream.text_stream) == REPLY
    claude.messages.with_raw_response.create(**ASK).parse()
    with claude.messages.with_streaming_response.create(**ASK) as response:
        assert len(list(response.iter_bytes(50))) > 1
    claude.beta.messages.create(**ASK)
    assert list(map(counts, logs.calls())) == [WHOLE] * 4


def test_a_transport_that_answers_from_memory(logs):
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, json=answers.message(False)))
    client = anthropic.Anthropic(api_key=KEY, http_client=httpx2.Client(transport=transport))
    messages(record(client, logs.folder))
    assert [(counts(call), call.platform) for call in logs.calls()] == [(WHOLE, "anthropic")]


@pytest.mark.parametrize(
    ("url", "place"),
    [
        ("https://api.groq.com/openai/v1", ("groq", None)),
        ("https://eu.api.openai.com/v1", ("openai", "eu")),
        ("https://shop.openai.azure.com/openai/v1", ("azure", None)),
        ("https://llm.shop.example/v1", (None, None)),
    ],
)
def test_the_host_says_who_bills(url, place, logs):
    transport = httpx2.MockTransport(lambda _: httpx2.Response(200, json=answers.chat({})))
    chat(
        record(
            openai.OpenAI(api_key=KEY, base_url=url, http_client=httpx2.Client(transport=transport)),
            logs.folder,
        )
    )
    assert [(call.platform, call.region) for call in logs.calls()] == [place]


def test_a_government_region(provider, logs):
    converse(record(bedrock(provider.url, "us-gov-west-1"), logs.folder))
    assert [call.region for call in logs.calls()] == ["us-gov-west-1"]


def test_labels_nest_and_end(claude, logs):
    chat_id = uuid.uuid4()
    with labels(conversation_id=chat_id, tags={"customer": "acme", "paid": True}):
        with labels(team="sales", thread="subagent", user=None, tags={"customer": 7}):
            messages(claude)
        stream = messages(claude, stream=True)
    list(stream)
    messages(claude)
    assert [(call.team, call.conversation_id, call.thread, call.tags) for call in logs.calls()] == [
        ("sales", str(chat_id), "subagent", {"env": "prod", "customer": "7", "paid": "true"}),
        ("support", str(chat_id), None, {"env": "prod", "customer": "acme", "paid": "true"}),
        ("support", None, None, {"env": "prod"}),
    ]


def test_a_bad_label_costs_only_itself(claude, logs, caplog):
    with labels(teem="x", response=PROMPT, follows="lunch", tags=7, project="shop\ud800"):
        messages(claude)
    assert [(call.project, call.tags) for call in logs.calls()] == [("shop?", {"env": "prod"})]
    assert len(caplog.messages) == 4


def test_threads_and_tasks_keep_their_own_labels(claude, provider, logs):
    def ask(number):
        with labels(conversation_id=number):
            result = messages(claude, stream=number % 2 == 1)
            return next(iter(list(result))).message.id if number % 2 else result.id

    async def ask_together():
        client = record(WAYS["anthropic async"].connect(provider.url), logs.folder)

        async def ask(number):
            with labels(conversation_id=number):
                return (await messages(client)).id

        return await asyncio.gather(*map(ask, range(60, 80)))

    with ThreadPoolExecutor(12) as pool:
        ids = [*pool.map(ask, range(60)), *asyncio.run(ask_together())]
    assert sorted((int(call.conversation_id), call.request_id) for call in logs.calls()) == list(
        enumerate(ids)
    )


def test_times_come_from_the_clock_and_each_day_has_a_file(claude, provider, logs, monkeypatch):
    now = [datetime(2026, 11, 1, 23, 58, tzinfo=UTC).timestamp()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    provider.may_go_on.clear()
    stream = messages(claude, stream=True)
    next(stream)
    now[0] += 30
    provider.may_go_on.set()
    list(stream)
    now[0] += 3600
    messages(claude)
    times = [f"{call.started_at:%d %T} {call.ended_at:%T}" for call in logs.calls()]
    assert times == ["01 23:58:00 23:58:30", "02 00:58:30 00:58:30"]
    assert [path.name[:16] for path in logs.files()] == ["calls-2026-11-01", "calls-2026-11-02"]


def test_an_abandoned_stream_is_written_when_it_is_collected(claude, logs):
    next(messages(claude, stream=True))
    gc.collect()
    assert [counts(call)[:2] for call in logs.calls()] == [WHOLE[:2]]


def test_a_chat_stream_without_usage_is_counted_and_set_aside(provider, logs, caplog):
    client = record(WAYS["chat"].connect(provider.url), logs.folder)
    for _ in range(2):
        list(client.chat.completions.create(model=GPT, messages=MESSAGES, stream=True))
    records, rejected = logs.read()
    assert (records, len(rejected), dropped()) == ([], 2, 2)
    assert ["include_usage" in message for message in caplog.messages] == [True]
    assert not any("fingerprint" in line for line in logs.lines())  # later lines would lean on its blocks


def test_what_is_not_billed_leaves_no_line(claude, provider, logs):
    claude.messages.count_tokens(model="claude", messages=MESSAGES)
    provider.next_answers = [[{"type": "error", "error": {"type": "overloaded_error", "message": PROMPT}}]]
    with pytest.raises(anthropic.APIError):
        list(messages(claude, stream=True))
    provider.failures = 1
    with pytest.raises(anthropic.APIStatusError):
        messages(claude.with_options(max_retries=0))
    assert (logs.lines(), dropped()) == ([], 0)


def test_embeddings_have_usage_and_no_fingerprint(provider, logs):
    usage = {"prompt_tokens": 5, "total_tokens": 5}
    provider.next_answers = [
        {"object": "list", "model": "text-embedding-3-small", "data": [{"embedding": [0.5]}], "usage": usage}
    ]
    record(WAYS["chat"].connect(provider.url), logs.folder).embeddings.create(model="small", input=PROMPT)
    assert list(map(counts, logs.calls())) == [(5, 0, 0)]
    assert "fingerprint" not in logs.lines()[0]


def test_an_explicit_cache_from_creation_to_deletion(provider, logs):
    client = record(gemini(provider.url), logs.folder)
    name = client.caches.create(model=GEMINI, config={"contents": PROMPT}).name
    client.models.generate_content(model=GEMINI, contents=PROMPT, config={"cached_content": name})
    client.caches.update(name=name, config={"ttl": "60s"})
    client.caches.delete(name=name)
    caches = [(each.name, each.token_count, bool(each.deleted_at)) for each in logs.records("ExplicitCache")]
    assert caches == [(name, 2000, False), (name, 2000, False), (name, 0, True)]
    assert [call.explicit_cache for call in logs.calls()] == [name]


def test_bedrocks_own_counts_serve_for_models_without_usage(provider, logs):
    client = record(bedrock(provider.url), logs.folder)
    metrics = {"amazon-bedrock-invocationMetrics": {"inputTokenCount": 30, "outputTokenCount": 4}}
    provider.headers = {"x-amzn-bedrock-input-token-count": "30", "x-amzn-bedrock-output-token-count": "4"}
    provider.next_answers = [{"generation": REPLY}]
    invoke(client)
    client.invoke_model(modelId="meta.llama3-8b-instruct-v1:0", body="{}")["body"].close()
    provider.headers = {}
    provider.next_answers = [[answers.as_chunk({"generation": REPLY} | extra) for extra in ({}, {}, metrics)]]
    list(invoke(client, stream=True))
    assert list(map(counts, logs.calls())) == [(30, 0, 4)] * 3


@pytest.mark.parametrize(
    "read",
    [lambda body: body.read(), lambda body: b"".join(body.iter_chunks(7)), lambda body: body.readlines()[0]],
)
def test_each_way_to_read_the_body_of_invoke_model(read, provider, logs):
    body = record(bedrock(provider.url), logs.folder).invoke_model(modelId="anthropic.claude", body="{}")[
        "body"
    ]
    assert read(body).endswith(b"}")
    assert list(map(counts, logs.calls())) == [WHOLE]


def test_the_fingerprint_is_of_the_request_as_sent(provider, logs, tmp_path):
    history = [{"role": "user", "content": [{"text": PROMPT}]}]
    client = record(bedrock(provider.url), logs.folder)
    list(client.converse_stream(modelId="anthropic.claude", messages=history)["stream"])
    stream = client.converse_stream(modelId="anthropic.claude", messages=history)["stream"]
    history.append({"role": "assistant", "content": [{"text": REPLY}]})
    list(stream)
    first, second = (line["fingerprint"]["prompt"] for line in logs.lines())
    assert first == second


def test_anything_else_is_returned_with_a_warning(logs, caplog):
    thing = object()
    assert record(thing, logs.folder) is thing
    assert "not recorded" in caplog.text
