"""Requests in each format that holds them become fingerprints, each stored once."""

import json

import pytest

from cacheledger import raw
from cacheledger.loading import planning
from cacheledger.loading.forget import forget
from cacheledger.loading.load import load
from cacheledger.records import Call, PromptBlock
from cacheledger.workspace import Workspace
from fixtures.calls import START, call
from fixtures.prompts import chat_request, prose
from support import read_file, write_jsonl

REQUEST = chat_request([prose("manual", 2_000)], 1, tools=[{"name": "find"}, {"name": "cancel"}])
RESPONSE = call(0, write=2_500, body={"content": [{"type": "tool_use", "name": "find"}]})["response"]
WHEN, URL = START.isoformat(), "https://api.anthropic.com/v1/messages"
COUNTS = {"prompt_tokens": 2_500, "completion_tokens": 5}
LITELLM = {"startTime": WHEN, "call_type": "completion", "model": "m", "response": RESPONSE, **COUNTS}
FORMATS = {
    "call_log": {"timestamp": WHEN, "request": REQUEST, "response": RESPONSE},
    "call_log as text": {"timestamp": WHEN, "request": json.dumps(REQUEST), "response": json.dumps(RESPONSE)},
    "claude_trace": {
        "logged_at": WHEN,
        "request": {"timestamp": WHEN, "url": URL, "body": REQUEST},
        "response": {"status_code": 200, "body": RESPONSE},
    },
    "har": {
        "log": {
            "version": "1.2",
            "entries": [
                {
                    "startedDateTime": WHEN,
                    "request": {"method": "POST", "url": URL, "postData": {"text": json.dumps(REQUEST)}},
                    "response": {"status": 200, "content": {"text": json.dumps(RESPONSE)}},
                }
            ],
        }
    },
    "bedrock_log": {
        "schemaType": "ModelInvocationLog",
        "timestamp": WHEN,
        "requestId": "r",
        "modelId": "anthropic.claude-opus-5-5",
        "input": {"inputBodyJson": REQUEST},
        "output": {"outputBodyJson": RESPONSE},
    },
    "helicone": {
        "request_id": "r",
        "request_created_at": WHEN,
        "request_body": REQUEST,
        "response_body": RESPONSE,
        **COUNTS,
    },
    "litellm spend log": {"request_id": "r", "proxy_server_request": REQUEST, **LITELLM},
    "litellm callback": {
        "id": "r",
        "messages": REQUEST["messages"],
        "model_parameters": {"tools": REQUEST["tools"], "system": REQUEST["system"]},
        **LITELLM,
    },
}


def assert_fingerprinted(records):
    (found,) = (record for record in records if isinstance(record, Call))
    assert found.prompt_hash and found.called_tools == "find"
    blocks = [(record.path, record.tool_name) for record in records if isinstance(record, PromptBlock)]
    assert blocks == [
        ("tools[0]", "find"),
        ("tools[1]", "cancel"),
        ("system[0]", None),
        ("messages[0]", None),
    ]
    assert "ledger" not in repr(records)


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_with_bodies_gives_a_fingerprint(tmp_path, name):
    reader, records, _ = read_file(
        write_jsonl(tmp_path / "log.jsonl", [FORMATS[name]]), with_fingerprints=True
    )
    assert reader == name.split()[0]
    assert_fingerprinted(records)


def test_a_mapping_can_name_the_request(tmp_path):
    log = write_jsonl(tmp_path / "log.jsonl", [{"at": WHEN, "sent": REQUEST, "got": RESPONSE}])
    assert_fingerprinted(
        read_file(
            log, with_fingerprints=True, fields={"timestamp": "at", "request": "sent", "response": "got"}
        )[1]
    )


@pytest.mark.parametrize(
    "damage",
    [
        {"request": "{cut"},
        {"request": {"messages": [{"role": "user", "content": "a... (litellm_truncated 900 chars)"}]}},
        {"fingerprint": {"prompt": {"last_path": "a whole sentence"}}},
    ],
)
def test_a_call_loads_without_a_prompt_that_cannot_be_read(tmp_path, damage):
    _, (found,), rejected = read_file(
        write_jsonl(tmp_path / "log.jsonl", [FORMATS["call_log"] | damage]), with_fingerprints=True
    )
    assert (found.prompt_hash, found.cache_write_tokens, rejected) == (None, 2_500, [])


def conversation(turns):
    """Its first line changes on every call, so that no two of its prompts share a prefix."""
    for turn in turns:
        yield call(turn, write=2_000, request=chat_request([f"Turn {turn}", "Be brief."], turn, tokens=5))


def stored_rows(workspace):
    tables = raw.FINGERPRINT_TABLES.values()
    return sum(workspace.db.sql(f"from raw.{table}").shape[0] for table in tables)


def test_raw_grows_with_the_turns_and_not_their_square(tmp_path, monkeypatch):
    monkeypatch.setattr(planning, "PIECE_BYTES", 2**20)
    workspace, log, sizes = Workspace(tmp_path / "w"), tmp_path / "log.jsonl", []
    for turns in (range(1, 251), range(251, 501)):
        with log.open("a") as file:
            file.writelines(json.dumps(line) + "\n" for line in conversation(turns))
        with workspace.writing():
            load(workspace, [log])
            sizes.append(stored_rows(workspace))
    # A prompt, two system blocks and two turns for each call, less the first call's turns, and the opening.
    assert sizes == [5 * 250 - 1, 5 * 500 - 1]


def test_forgetting_one_file_leaves_the_fingerprints_of_another(tmp_path):
    workspace = Workspace(tmp_path / "w")
    first, second = (write_jsonl(tmp_path / f"{turn}.jsonl", conversation([turn])) for turn in (3, 4))
    with workspace.writing():
        load(workspace, [first, second])
        forget(workspace, [str(first)])
        assert stored_rows(workspace) == 1 + 3 + 6
    assert workspace.fingerprint_key.stat().st_mode & 0o777 == 0o600
