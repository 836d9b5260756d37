"""What a release stored opens, whole, in every later one. Each raw format has a dump beside this file."""

import hashlib
import json
from decimal import Decimal
from functools import partial
from pathlib import Path

import duckdb
import pytest

from cacheledger import raw
from cacheledger.loading.load import load
from cacheledger.masking import mask_secrets
from cacheledger.records import Call
from cacheledger.workspace import Workspace
from fixtures.calls import DAY, call
from fixtures.cloud_bills import SONNET_INPUT
from fixtures.reports import Usage, console_usage
from support import cacheledger, rows, run, write_jsonl

SHAPE = (
    "select table_name, column_name, data_type from duckdb_columns() where schema_name = 'raw' order by all"
)


@pytest.fixture(params=range(1, raw.FORMAT_VERSION + 1))
def stored(request, tmp_path):
    with duckdb.connect(tmp_path / "warehouse.duckdb") as db:
        db.execute(Path(__file__).with_name(f"raw_format_{request.param}.sql").read_text())
    (tmp_path / "teams.csv").write_text("field,pattern,team\napi_key,search-*,search\n")
    return tmp_path


def test_it_opens_with_the_tables_of_a_new_warehouse(stored, tmp_path_factory):
    with Workspace(stored).db as old, Workspace(tmp_path_factory.mktemp("new")).db as new:
        assert old.sql(SHAPE).fetchall() == new.sql(SHAPE).fetchall()


def test_its_usage_is_kept_and_a_copy_of_a_stored_call_counts_once(stored):
    again = call(DAY, uncached=1_000, api_key="other", body={"id": "msg_2"})
    later = call(2 * DAY, uncached=250_000, api_key="search-2", body={"id": "msg_later"})
    marts = run(stored, write_jsonl(stored / "more.jsonl", [again, later]))
    assert dict(marts.values("select (team, sum(cost_usd)) from fct_cache_savings group by team")) == {
        "search": Decimal("1.064"),
        "unassigned": Decimal("30.056"),
    }
    assert marts.value("select sum(wasted_tokens) from fct_wasted_writes") == 2_000
    assert marts.value("select record_count from fct_data_issues where issue = 'rejected_records'") == 1


def in_format(version, folder, *edits):
    with duckdb.connect(folder / "warehouse.duckdb") as db:
        db.execute(";".join([Path(__file__).with_name(f"raw_format_{version}.sql").read_text(), *edits]))
    return Workspace(folder)


format_1 = partial(in_format, 1)


@pytest.mark.parametrize("version", range(2, raw.FORMAT_VERSION + 1))
def test_every_value_of_every_table_is_kept(tmp_path, version):
    workspace = in_format(version, tmp_path)
    with duckdb.connect(workspace.warehouse) as db:
        tables = {name for (name,) in db.sql("show tables from raw").fetchall()} - {"state"}
        before = {table: old for table in tables if (old := rows(db, f"from raw.{table} order by all"))}
    assert before.keys() >= {"calls", "usage_buckets", "billed_costs", "rejected_records", "files"}
    with workspace.db as db:
        for table, old in before.items():
            now = rows(db, f"select {', '.join(old[0])} from raw.{table} order by all")
            assert (now[: len(old)] if table == "loads" else now) == old  # an upgrade is a load of its own


def test_fingerprints_a_clouds_bill_and_a_closed_month_open_whole(tmp_path):
    in_format(3, tmp_path)
    # At these prices, and with this team, an open November would come out otherwise.
    (tmp_path / "prices.csv").write_text("model,discount_percent\nclaude-sonnet-4-6,50\n")
    (tmp_path / "teams.csv").write_text("field,pattern,team\napi_key,search,search\n")
    marts = run(tmp_path, write_jsonl(tmp_path / "more.jsonl", [call(4 * DAY, uncached=1_000)]))
    charges = (
        "select (team, sum(charge_usd)) from fct_chargeback where usage_month = '2026-11-01' group by team"
    )
    assert dict(marts.values(charges)) == {"unassigned": Decimal("30.052")}
    with Workspace(tmp_path).db as db:
        assert db.sql(
            """select request_id, called_tools, prompts.size, tools.tool_name, pieces != '', turns.position
            from raw.calls join raw.prompts using (prompt_hash)
            join raw.prompt_blocks as tools on tools.section_hash = tools_hash
            join raw.prompt_blocks as system on system.section_hash = system_hash
            join raw.prompt_texts as texts on texts.masked_hash = system.masked_hash
            join raw.prompt_turns as turns on turns.turn_hash = prompts.last_turn_hash"""
        ).fetchall() == [("msg_3", "find", 2_656, "find", True, 1)]
        bill = """select sku, billing_period::varchar, is_replaced, amount from raw.billed_costs
            where platform = 'bedrock' order by amount"""
        assert db.sql(bill).fetchall() == [(SONNET_INPUT, "2026-11-01", False, usd) for usd in (-1.5, 1.5)]


def test_every_value_of_every_record_is_kept(tmp_path):
    workspace, tables = format_1(tmp_path), ("calls", "usage_buckets", "billed_costs", "rejected_records")
    with duckdb.connect(workspace.warehouse) as db:
        before = {table: rows(db, f"from raw.{table} order by line") for table in tables}
    with workspace.db as db:
        for table, old in before.items():
            assert rows(db, f"select {', '.join(old[0])} from raw.{table} order by line") == old


def test_keys_that_format_1_stored_whole_leave_the_file(tmp_path):
    key, bare = "sk-ant-api03-" + "Zq7" * 12, "0f1e2d3c" * 4
    tags = json.dumps({"auth": f"prod_{key}", "ask": "what do you make of this", "env": "prod"})
    workspace = format_1(
        tmp_path,
        f"update raw.calls set project = '{key}', api_key = '{bare}', request_id = '{key}', tags = '{tags}'",
        f"update raw.files set path = '/srv/{key}/' || file_id, path_user = '{key}'",
        f"update raw.team_rules set regex = '(?is)^{bare}$', literal = '{bare}'",
        "create table int_contexts as select project from raw.calls; create table build_marks (mark bigint)",
        "create table mine as select 1 as n; create view my_view as from mine",
    )
    secrets = [text.encode() for text in (key[-20:], bare, "what do you make")]
    assert all(text in workspace.warehouse.read_bytes() for text in secrets)
    with workspace.db as db:
        label = mask_secrets(key)
        assert rows(
            db,
            f"""select distinct project, tags, api_key ~ regex as is_matched,
            record_hash = {raw.record_hash_sql(Call)} as is_hashed from raw.calls, raw.team_rules""",
        ) == [
            {
                "project": label,
                "tags": f'{{"auth":"prod_{label}","env":"prod"}}',
                "is_matched": True,
                "is_hashed": True,
            }
        ]
        assert rows(db, "from my_view") == [{"n": 1}]
    for path in filter(Path.is_file, tmp_path.rglob("*")):
        assert not any(text in path.read_bytes() for text in secrets), path


def test_what_a_path_held_earlier_is_still_guarded_and_a_moved_file_is_still_known(tmp_path):
    log = write_jsonl(tmp_path / "moved.jsonl", [call(DAY, uncached=1_000, body={"id": "msg_2"})])
    content = log.read_bytes()
    format_1(
        tmp_path,
        "update raw.calls set load_id = 2 where request_id = 'msg_2'",
        "insert into raw.loads values (2, '2026-12-09', null)",
        f"""update raw.files set load_id = 2, content_load_id = 2, size = {len(content)},
        content_digest = '{hashlib.sha256(content * 2).hexdigest()[:16]}' where file_id = 1""",
    )
    cacheledger(tmp_path, "load", log)
    with Workspace(tmp_path).db as db:
        stored = (
            "select request_id, path, is_superseded from raw.calls join raw.files using (file_id) order by 1"
        )
        assert db.sql(stored).fetchall() == [
            ("msg_0", str(log), True),
            ("msg_1", str(log), True),
            ("msg_2", str(log), False),
        ]
    assert "--yes" in cacheledger(tmp_path, "forget", log, status=1).stderr


def test_a_file_that_never_held_usage_is_no_failure_when_a_newer_reader_reads_it(tmp_path):
    export = console_usage(tmp_path / "usage.csv", [Usage()])
    export.write_text(export.read_text().splitlines(keepends=True)[0])
    stat = export.stat()
    workspace = format_1(
        tmp_path,
        "delete from raw.usage_buckets",
        f"""update raw.files set path = '{export}', size = {stat.st_size}, modified_ns = {stat.st_mtime_ns},
        reader_version = 'older' where file_id = 3""",
    )
    result = load(workspace, [export])
    assert (result.passed_over, len(result.barren)) == ([], 1)


def test_a_call_of_trillions_of_tokens_is_set_aside(tmp_path):
    with format_1(tmp_path, "update raw.calls set input_tokens = 9e12 where request_id = 'msg_1'").db as db:
        assert db.sql("select request_id from raw.calls order by 1").fetchall() == [("msg_0",), ("msg_2",)]
        assert db.sql(
            "select count(*) from raw.rejected_records where reason like '%billion%'"
        ).fetchall() == [(1,)]
