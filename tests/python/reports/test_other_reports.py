"""DeepSeek, Cursor and OpenRouter."""

import zipfile
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from cacheledger.errors import BadFile
from cacheledger.loading.load import load
from cacheledger.workspace import Workspace
from fixtures import reports
from fixtures.reports import Cost, Usage
from support import read_file


def test_deepseek_rows_fold_into_buckets_and_repeats_add_up(tmp_path):
    usage = Usage(uncached=1, read=20, output=300, requests=4)
    path = reports.deepseek_usage(tmp_path / "amount", [usage, Usage(key="cold", read=0), usage])
    _, (both, cold), _ = read_file(path)
    assert (both.input_tokens, both.cache_read_tokens, both.output_tokens) == (2, 40, 600)
    assert (both.request_count, cold.api_key, cold.cache_read_tokens) == (8, "cold", 0)


def test_a_deepseek_day_keeps_its_own_date(tmp_path):
    row = {
        "start_time_iso": "2026-08-02T00:00:00+08:00",
        "end_time_iso": "2026-08-03T00:00:00+08:00",
        "model": reports.DEEPSEEK,
        "wallet_type": "Paid",
        "cost": "1.5",
        "currency": "CNY",
    }
    _, (cost,), _ = read_file(reports.write_csv(tmp_path / "cost", [row]))
    assert (cost.own_date, cost.period_start) == (date(2026, 8, 2), datetime(2026, 8, 1, 16, tzinfo=UTC))


def test_deepseek_zip_loads_with_its_currency(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.write(reports.deepseek_usage(tmp_path / "a", [Usage("20260725")]), "amount-2026-7.csv")
        archive.write(reports.deepseek_cost(tmp_path / "c", [Cost()], "CNY"), "cost-2026-7.csv")
    load(workspace := Workspace(tmp_path), [tmp_path / "export.zip"])
    with workspace.db as db:
        assert db.sql("select own_date from raw.usage_buckets").fetchall() == [(date(2026, 7, 25),)]
        assert db.sql("select amount, currency from raw.billed_costs").fetchall() == [
            (Decimal("12.34"), "CNY")
        ]


def test_cursor_columns_are_disjoint(tmp_path):
    usage = Usage(uncached=1, read=20, written=300, output=4)
    _, (call,), _ = read_file(reports.cursor_usage(tmp_path / "cursor", [usage]))
    assert (call.input_tokens, call.cache_read_tokens, call.cache_write_tokens) == (1, 20, 300)
    assert call.is_rollup and not call.input_includes_reads and not call.input_includes_writes


@pytest.mark.parametrize(
    ("charge", "cost", "reported", "billed", "charged", "subscription"),
    [
        ("On-Demand", "0.25", Decimal("0.25"), True, True, False),
        ("Included", "0.25", Decimal("0.25"), False, True, True),
        ("Included in Pro", "Included", None, False, True, True),
        ("Errored, No Charge", "0.25", Decimal("0.25"), False, False, False),
        ("Aborted, Not Charged", "-", None, False, False, False),
        ("On-Demand", "Free", None, False, False, False),
        ("User API Key", "0.25", Decimal("0.25"), False, True, False),
    ],
)
def test_cursor_charges(tmp_path, charge, cost, reported, billed, charged, subscription):
    _, (call,), _ = read_file(reports.cursor_usage(tmp_path / "cursor", [Usage(charge=charge, cost=cost)]))
    assert (call.reported_cost_usd, call.is_cost_billed) == (reported, billed)
    assert (call.is_charged, call.is_subscription) == (charged, subscription)


def test_cursor_ids_join_exports_and_keep_equal_rows_apart(tmp_path):
    team = reports.cursor_usage(tmp_path / "team", [Usage("2026-06-21 16:30:45")] * 2)
    personal = reports.cursor_usage(tmp_path / "personal", [Usage("2026-06-21 16:30", user="You")])
    (first, second), (copy,) = read_file(team)[1], read_file(personal)[1]
    assert copy.request_id == first.request_id != second.request_id
    assert copy.user is None


def test_a_blank_cursor_count_is_zero_only_if_the_total_agrees(tmp_path):
    path = reports.cursor_usage(tmp_path / "cursor", [Usage(read=0), Usage(read=777)])
    path.write_text(path.read_text().replace(",0,", ",,").replace(",777,", ",,"))
    _, (call,), (rejected,) = read_file(path)
    assert (call.cache_read_tokens, rejected.line) == (0, 3)


def test_openrouter_hides_writes_and_bills_its_own_cost(tmp_path):
    usage = Usage(uncached=1, read=20, written=300)
    _, (call,), _ = read_file(reports.openrouter_activity(tmp_path / "activity", [usage]))
    assert (call.input_tokens, call.cache_read_tokens, call.cache_write_tokens) == (321, 20, None)
    assert (call.platform, call.reported_cost_usd, call.is_cost_billed) == (
        "openrouter",
        Decimal("0.25"),
        True,
    )
    assert call.input_includes_reads and call.quirk is None


def test_openrouter_after_a_spreadsheet_and_with_blank_reads(tmp_path):
    path = reports.openrouter_activity(tmp_path / "activity", [Usage("2026-06-21 17:23:48", read=777)])
    path.write_text(path.read_text().replace("2026-06-21 17:23:48", "23:48.0").replace(",777,", ",,"))
    _, (call,), _ = read_file(path)
    assert call.started_at == datetime(2026, 6, 21, 17, 23, 48, tzinfo=UTC)
    assert call.quirk == "cache_counts_missing"


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ("Date,Kind,Max Mode,Model,Tokens", "only total tokens"),
        ("Date,Slug,Usage,Requests,Prompt Tokens", "no cache counts"),
    ],
)
def test_an_export_without_cache_counts_says_which_to_take(tmp_path, header, message):
    (tmp_path / "export").write_text(header + "\n")
    with pytest.raises(BadFile, match=message):
        read_file(tmp_path / "export")
