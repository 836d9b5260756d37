"""`cacheledger ship` leaves Trino's raw tables equal to the warehouse's."""

import socket

import duckdb
import pytest

from cacheledger import raw
from cacheledger.shipping import ship
from cacheledger.shipping.server import Destination, connect
from fixtures import reports
from fixtures.calls import call
from support import ROOT, cacheledger, rows, write_jsonl
from twins import Twins, differences

TABLES = [table for table in raw.TABLES.values() if table != "runs"]
AWKWARD = """o'neil "x" \\n; -- ? %s é 日本 🙂"""


@pytest.fixture
def twins(cluster, tmp_path):
    twins = Twins(cluster, tmp_path / "workspace", tmp_path.name)
    calls = [call(second + 0.000001, write=2000, team=AWKWARD, tags={"a": AWKWARD}) for second in range(60)]
    cacheledger(twins.folder, "load", write_jsonl(tmp_path / "first.jsonl", calls))
    return twins


def assert_mirrored(twins):
    with duckdb.connect(twins.folder / "warehouse.duckdb", read_only=True) as db:
        for table in TABLES:
            theirs = twins.cluster.rows(f"select * from {twins.schema}_raw.{table}")
            assert differences(rows(db, f"from raw.{table}"), theirs) == {}, table


def test_it_sends_only_what_changed_and_carries_deletions_and_settings(twins, tmp_path):
    bill = reports.console_cost(tmp_path / "bill.csv", [reports.Cost(amount="123456789.00000000000001")])
    cacheledger(twins.folder, "load", bill)
    assert "61 records sent, 0 deleted" in twins.ship("--max-query-length", 10_000).stdout
    assert_mirrored(twins)
    assert "0 records sent, 0 deleted" in twins.ship().stdout

    cacheledger(twins.folder, "load", write_jsonl(tmp_path / "second.jsonl", [call(100, read=2000)]))
    cacheledger(twins.folder, "forget", tmp_path / "first.jsonl")
    (twins.folder / "teams.csv").write_text("field,pattern,team\nsource,*,everyone\n")
    assert "1 record sent, 60 deleted" in twins.ship().stdout
    assert_mirrored(twins)
    assert twins.cluster.values(f"select team from {twins.schema}_raw.team_rules") == ["everyone"]


def test_it_carries_a_month_that_is_closed_and_reopened(twins):
    count = f"select count(*) from {twins.schema}_raw.closed_charges"
    for options, expected in (([], 1), (["--undo"], 0)):
        cacheledger(twins.folder, "close", "2026-12", *options)
        twins.ship()
        assert_mirrored(twins)
        assert twins.cluster.values(count) == [expected]


def test_a_shipment_that_was_cut_short_stops_builds_until_the_next_mends_it(twins):
    twins.ship()
    twins.cluster.rows(f"delete from {twins.schema}_raw.state")
    twins.cluster.rows(f"delete from {twins.schema}_raw.calls where line > 40")
    twins.cluster.rows(f"drop table {twins.schema}_raw.files")
    twins.dbt("seed")
    with pytest.raises(AssertionError, match="raw tables are incomplete"):
        twins.dbt("run", "--select", "+int_cacheledger__changes")
    assert "60 records sent, 40 deleted" in twins.ship().stdout
    assert_mirrored(twins)


def test_it_leaves_another_workspaces_records_alone(twins, tmp_path):
    twins.ship()
    other = Twins(twins.cluster, tmp_path / "other", twins.schema)
    cacheledger(other.folder, "load", write_jsonl(tmp_path / "other.jsonl", [call(0, write=2000)]))
    assert "never made" in other.ship(status=1).stderr
    assert_mirrored(twins)


def test_it_leaves_other_peoples_tables_alone(twins):
    twins.cluster.rows(f"create schema {twins.schema}_raw")
    twins.cluster.rows(f"create table {twins.schema}_raw.files as select 1 as precious")
    assert "holds other tables" in twins.ship(status=1).stderr
    assert twins.cluster.values(f"select precious from {twins.schema}_raw.files") == [1]


def test_a_wrong_address_gets_a_message(twins, monkeypatch):
    assert "nowhere" in twins.ship("--catalog", "nowhere", status=1).stderr
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assert "Could not ship" in twins.ship("--port", closed.getsockname()[1], status=1).stderr
    monkeypatch.setenv("CACHELEDGER_TRINO_PASSWORD", "open-sesame")
    refusal = twins.ship(status=1).stderr  # this server speaks only HTTP
    assert "SSL" in refusal and "open-sesame" not in refusal


def test_a_schema_shipped_in_format_1_is_sent_again_without_its_keys(cluster, tmp_path):
    twins, key = Twins(cluster, tmp_path, tmp_path.name), "sk-ant-api03-" + "simulated0" * 3
    destination = Destination("127.0.0.1", cluster.port, "tests", "iceberg", f"{twins.schema}_raw", 10**6)
    cluster.rows(f"create schema {destination.schema}")
    with duckdb.connect(tmp_path / "warehouse.duckdb") as db, connect(destination) as server:
        db.execute((ROOT / "tests/python/running/raw_format_1.sql").read_text())
        db.execute("update raw.calls set project = ?", [key])
        for table in ("state", "loads", "files", "calls"):
            server.create(table, ship._columns(db, table))
            ship._send(db, server, table)
    assert "6 records sent" in twins.ship().stdout
    assert_mirrored(twins)
    assert key not in cluster.values(f"select project from {destination.schema}.calls")
    assert "0 records sent, 0 deleted" in twins.ship().stdout
