"""Half an emoji or a NaN costs no call and no count, wherever the JSON is held."""

import json

import pytest

from bodies.examples import AT, chat, claude_events, disjoint, invocation, logged, message
from fixtures.agents import opencode_db, opencode_message
from fixtures.gateways import helicone_request, litellm_row, write_csv
from fixtures.turns import Turn
from support import read_file, write_jsonl

TURN = Turn(fresh=3, read=900, write=50, output=7)
COUNTS = (3, 900, 50, 7)
flaws = pytest.mark.parametrize(
    "flaw", [{"note": "cut \ud83d"}, {"score": float("nan")}], ids=["emoji", "nan"]
)


def only_call(path, **options):
    _, (call,), rejected = read_file(path, **options)
    assert rejected == []
    return call


def sse(events):
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


@flaws
def test_a_response_logged_as_text(tmp_path, flaw):
    lines = [logged(json.dumps(message() | flaw))]
    assert disjoint(only_call(write_jsonl(tmp_path / "log.jsonl", lines))) == COUNTS


@flaws
def test_a_stream_logged_as_text(tmp_path, flaw):
    lines = [logged(sse(event | flaw for event in claude_events()))]
    assert disjoint(only_call(write_jsonl(tmp_path / "log.jsonl", lines))) == (3, 900, 80, 198)


@flaws
def test_a_capture_of_server_sent_events(tmp_path, flaw):
    path = tmp_path / "capture.txt"
    path.write_text(sse([chat() | {"object": "chat.completion.chunk"} | flaw]))
    assert disjoint(only_call(path)) == (100, 900, None, 7)


@flaws
def test_a_cloudwatch_message(tmp_path, flaw):
    lines = [{"message": json.dumps(invocation() | flaw)}]
    assert disjoint(only_call(write_jsonl(tmp_path / "log.jsonl", lines))) == (3, 900, 80, 198)


@flaws
def test_a_row_of_opencodes_database(tmp_path, flaw):
    path = opencode_db(tmp_path / "opencode.db", second=[opencode_message(TURN) | flaw])
    assert disjoint(only_call(path)) == COUNTS


@flaws
def test_litellms_metadata_cell(tmp_path, flaw):
    row = litellm_row(TURN)
    row["metadata"] |= flaw
    call = only_call(write_csv(tmp_path / "spend.csv", [row]))
    assert (disjoint(call), call.team, call.quirk) == (COUNTS, "search", None)


@flaws
def test_helicones_body_as_text(tmp_path, flaw):
    request = helicone_request(TURN, prompt_tokens=1, response_body=json.dumps(message() | flaw))
    assert disjoint(only_call(write_jsonl(tmp_path / "log.jsonl", [request]))) == COUNTS


@flaws
@pytest.mark.parametrize("write", [write_csv, write_jsonl])
def test_a_mapped_path(tmp_path, flaw, write):
    path = write(tmp_path / "log", [{"at": AT, "body": json.dumps(message() | flaw)}])
    assert disjoint(only_call(path, fields={"timestamp": "at", "usage": "body.usage"})) == COUNTS


@pytest.mark.parametrize("write", [write_csv, write_jsonl])
def test_a_mapped_cache_count_of_nan_stays_unknown(tmp_path, write):
    path = write(tmp_path / "log", [{"at": AT, "n": json.dumps({"in": 3, "hit": float("nan"), "out": 7})}])
    fields = {"uncached_input_tokens": "n.in", "cache_read_tokens": "n.hit", "output_tokens": "n.out"}
    assert only_call(path, fields={"timestamp": "at"} | fields).quirk == "cache_counts_missing"
