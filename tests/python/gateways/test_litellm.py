from base64 import b64encode
from decimal import Decimal

import polars
import pytest

from cacheledger.errors import BadFile
from fixtures.gateways import flattened, litellm_payload, litellm_row, litellm_usage, write_csv
from fixtures.turns import Turn, counted, read_calls, totals, write_json
from support import read_file, write_jsonl

TURNS = ONE, TWO = Turn(1, write=700, long=200), Turn(2, read=8700)
ROWS = [litellm_row(turn) for turn in TURNS]
FORMS = {
    "rows.jsonl": lambda path: write_jsonl(path, ROWS),
    "text_metadata.jsonl": lambda path: write_jsonl(path, map(flattened, ROWS)),
    "payloads.json": lambda path: write_json(path, [litellm_payload(turn) for turn in TURNS]),
    "page.json": lambda path: write_json(path, {"data": ROWS, "total": 2}),
    "rows.csv": lambda path: write_csv(path, ROWS),
    "pandas.csv": lambda path: write_csv(path, [{name: str(it) for name, it in row.items()} for row in ROWS]),
    "rows.parquet": lambda path: polars.DataFrame(list(map(flattened, ROWS))).write_parquet(path),
}


@pytest.fixture
def read(tmp_path):
    return lambda *rows: read_calls(write_jsonl(tmp_path / "spend.jsonl", rows))


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_calls(name, tmp_path):
    FORMS[name](tmp_path / name)
    first, _ = calls = read_calls(tmp_path)
    assert counted(calls) == totals(TURNS)
    assert (first.request_id, first.started_at, first.ended_at) == ("chatcmpl-1", ONE.at(), ONE.at(4))
    assert (first.team, first.tags, first.cache_write_long_tokens) == ("search", {"env": "prod"}, 200)
    assert (first.reported_cost_usd, first.is_cost_billed) == (Decimal("0.0125"), False)


def test_a_failure_that_cost_nothing_is_not_a_call(read):
    assert read(litellm_row(ONE, status="failure", spend=0)) == []


@pytest.mark.parametrize("metadata", [{}, "{cut off"])
def test_a_row_without_usage_does_not_claim_that_nothing_was_cached(read, metadata):
    (call,) = read(litellm_row(ONE, metadata=metadata))
    assert (call.quirk, call.cache_write_tokens) == ("cache_counts_missing", None)


def test_older_rows_keep_their_usage_elsewhere(read):
    row = litellm_row(ONE, metadata={"additional_usage_values": litellm_usage(ONE)})
    assert counted(read(row)) == totals([ONE])


def test_the_providers_response_id_is_unwrapped(read):
    wrapped = b64encode(b"litellm:custom_llm_provider:azure;model_id:7;response_id:resp_abc").decode()
    (call,) = read(litellm_row(ONE, request_id=f"resp_{wrapped}", custom_llm_provider="azure"))
    assert (call.request_id, call.platform) == ("resp_abc", "azure")


def test_a_batch_is_a_rollup_at_the_batch_tier(read):
    (call,) = read(litellm_row(ONE, call_type="aretrieve_batch"))
    assert (call.is_rollup, call.service_tier) == (True, "batch")


def test_a_table_without_metadata_is_refused(tmp_path):
    row = {name: value for name, value in ROWS[0].items() if name != "metadata"}
    with pytest.raises(BadFile, match="`metadata` column"):
        read_file(write_csv(tmp_path / "spend.csv", [row]))
