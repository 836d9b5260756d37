"""The manual's recipes for bills and for LiteLLM's database, run as they are written."""

import json
import os
import re
import shutil
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from fixtures.cloud_bills import write_bill
from fixtures.gateways import PROMPT, litellm_row
from fixtures.postgres import postgres, postgres_port  # noqa: F401
from fixtures.recipes import shell
from fixtures.turns import Turn
from support import ROOT, read_file, run

SPEND_LOGS = """create table "LiteLLM_SpendLogs" (
    request_id text primary key, call_type text, api_key text, spend double precision, total_tokens integer,
    prompt_tokens integer, completion_tokens integer, "startTime" timestamp(3), "endTime" timestamp(3),
    model text, model_group text, custom_llm_provider text, api_base text, "user" text, metadata jsonb,
    cache_hit text, request_tags jsonb, team_id text, end_user text, messages jsonb, response jsonb,
    session_id text, status text, proxy_server_request jsonb
)"""


def block_with(page, words):
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    return next(block for block in blocks if words in block)


def test_a_dump_of_litellms_table(postgres, tmp_path):  # noqa: F811
    if not shutil.which("psql"):
        pytest.skip("psql is not installed")
    now = datetime.now(UTC).replace(microsecond=0)
    starts = [now - timedelta(days=days) for days in (1, 2, 30)]
    rows = [
        litellm_row(Turn(number, fresh=10, read=9_000, write=500, output=70), startTime=at.isoformat())
        for number, at in enumerate(starts)
    ]
    postgres.execute(f"""{SPEND_LOGS}; insert into "LiteLLM_SpendLogs"
        select * from jsonb_populate_recordset(null::"LiteLLM_SpendLogs", $${json.dumps(rows)}$$)""")
    recipe = block_with("sources.md", "LiteLLM_SpendLogs")
    shell(recipe, tmp_path, PATH=os.environ["PATH"], LITELLM_DATABASE_URL=postgres.uri, PGTZ="Asia/Tokyo")
    name, calls, rejected = read_file(dump := tmp_path / "exports/litellm/spend-logs.csv")
    assert (name, rejected) == ("litellm", [])
    assert {
        (call.started_at, call.cache_read_tokens, call.cache_write_tokens, call.team) for call in calls
    } == {(at, 9_000, 500, "search") for at in starts[:2]}
    assert PROMPT not in dump.read_text()


def test_the_mapping_of_another_bill(tmp_path):
    (tmp_path / "cacheledger.toml").write_text(block_with("cloud-bills.md", "sources.reseller"))
    shared = {"Day": "2026-11-02", "Model": "Claude Sonnet 4.6"}
    lines = [
        shared | {"Item": item, "Tokens": tokens, "Net cost": cost, "Cost centre": team}
        for item, tokens, cost, team in (
            ("Input", 10**6, 2.7, "search"),
            ("Cached input", 3 * 10**6, 0.81, "search"),
            ("Input", 10**6, 2.7, "support"),
        )
    ]
    write_bill(tmp_path / "exports/reseller/november.csv", lines)
    query = "select team, cache_read_tokens, cost_usd, net_savings_usd from fct_usage order by team"
    assert [tuple(row.values()) for row in run(tmp_path).rows(query)] == [
        ("search", 3 * 10**6, Decimal("3.51"), Decimal("7.29")),
        ("support", 0, Decimal("2.7"), 0),
    ]
