"""A closed month never changes, and its adjustments make up the difference."""

import csv
import io
import shutil
from datetime import UTC, datetime

import duckdb
import pytest

from month_end.company import charges, line, write_bill, write_company
from support import Marts, cacheledger, run, write_jsonl

OCTOBER = {"search": 51, "ads": 71}


def october(marts):
    tables = ("fct_chargeback", "fct_chargeback_lines")
    return [marts.rows(f"from {table} where usage_month = '2026-10-01' order by all") for table in tables]


def adjustments(marts):
    rows = marts.rows(
        """select strftime(usage_month, '%m ') || strftime(corrects_month, 'for %m ') || team as name,
            charge_usd
        from fct_chargeback where basis = 'adjustment'"""
    )
    return {row["name"]: row["charge_usd"] for row in rows}


@pytest.fixture(scope="module")
def closed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("closed") / "working"
    write_company(folder)
    cacheledger(folder, "load")
    assert "Chargeback for 2026-10, which is closed" in cacheledger(folder, "close", "2026-10").stdout
    return Marts(shutil.copytree(folder, folder.with_name("kept")))


@pytest.fixture
def marts(closed):
    """The workspace as it was closed, and where it was."""
    folder = closed.folder.with_name("working")
    shutil.rmtree(folder)
    return Marts(shutil.copytree(closed.folder, folder))


def late_file(folder):
    write_jsonl(folder / "app/late.jsonl", [line("2026-10-05", "ads", 4, tags={"customer": "late"})])


def restated_bill(folder):
    write_bill(folder, usage="60")


def new_prices(folder):
    (folder / "prices.csv").write_text("model,discount_percent\nclaude-opus-5-5,15\n")


def new_teams(folder):
    (folder / "teams.csv").write_text("field,pattern,team\nteam,ads,growth\n")


def forgotten_bill(folder):
    shutil.rmtree(folder / "bill")
    (folder / "bill").mkdir()
    cacheledger(folder, "forget", "bill", "--yes")


def full_refresh(folder):
    cacheledger(folder, "build", "--full-refresh")


def upgrade(folder):
    """As a later release would find it: in an older format, with other columns and other models."""
    with duckdb.connect(folder / "warehouse.duckdb") as db:
        db.execute("update raw.state set value = '2' where key = 'format_version'")
        db.execute("alter table raw.closed_charges add column retired varchar")
        db.execute("drop schema main_cacheledger_intermediate cascade")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (late_file, {"search": -25.5, "ads": 25.5}),
        (restated_bill, {"search": -3, "ads": -1}),
        (new_prices, {"ads": -3}),
        (new_teams, {"ads": -71, "growth": 71}),
        (forgotten_bill, {"search": 3, "ads": 1}),
        (full_refresh, {}),
        (upgrade, {}),
    ],
)
def test_a_closed_month_stays_and_the_change_is_an_adjustment(closed, marts, change, expected):
    change(marts.folder)
    printed = cacheledger(marts.folder, "run").stdout
    assert october(marts) == october(closed) and charges(marts.folder, "2026-10") == OCTOBER
    assert charges(marts.folder, "2026-10", "tag:customer") == {"acme": 52, "zenith": 53, None: 17}
    assert adjustments(marts) == {f"11 for 10 {team}": usd for team, usd in expected.items()}
    assert ("2026-10 changed after it was closed" in printed) == bool(expected)


def test_closed_months_and_their_adjustments_equal_the_bills(marts, tmp_path):
    folder = marts.folder
    write_bill(folder, usage="60")
    run(folder)
    cacheledger(folder, "close", "2026-11")
    write_bill(folder, usage="72")
    run(folder)
    assert adjustments(marts) == {
        "11 for 10 search": -3,
        "11 for 10 ads": -1,
        "12 for 10 search": 9,
        "12 for 10 ads": 3,
    }
    bills = marts.value("select sum(billed_usd) from fct_reconciliation")
    assert marts.value("select sum(charge_usd) from fct_chargeback where basis != 'estimate'") == bills == 92
    focus = cacheledger(folder, "chargeback", "--month", "2026-12", "--format", "focus").stdout
    assert {
        (row["ChargeClass"], row["BillingPeriodStart"][:7], row["ChargePeriodStart"][:7])
        for row in csv.DictReader(io.StringIO(focus))
    } == {("Correction", "2026-12", "2026-10")}
    (tmp_path / "december.csv").write_text(focus)
    assert (
        run(tmp_path / "fresh", tmp_path / "december.csv").value("select sum(charge_usd) from fct_chargeback")
        == 12
    )

    assert "close --undo 2026-11" in cacheledger(folder, "close", "--undo", "2026-10", status=1).stderr
    cacheledger(folder, "close", "--undo", "2026-11")
    assert adjustments(marts) == {"11 for 10 search": 6, "11 for 10 ads": 2}
    cacheledger(folder, "close", "--undo", "2026-10")
    assert adjustments(marts) == {} and charges(folder, "2026-10") == {"search": 57, "ads": 73}


def test_a_tag_that_is_an_id_is_not_stored(tmp_path):
    lines = [line("2026-10-05", "ads", 1, tags={"o'rg/Unit": "a", "run": f"r{n}"}) for n in range(1001)]
    cacheledger(tmp_path, "load", write_jsonl(tmp_path / "calls.jsonl", lines))
    cacheledger(tmp_path, "close", "2026-10")
    assert Marts(tmp_path).values("select tags from fct_chargeback_lines") == ['{"o\'rg/Unit":"a"}']
    assert charges(tmp_path, "2026-10", "team", "--where", "tag:o'rg/Unit=a") == {"ads": 20_020}
    printed = cacheledger(tmp_path, "chargeback", "--by", "tag:run", "--where", "tag:run=r7").stdout
    assert "$20.00" in printed and "follows today's calls" in printed


def test_closing_twice_changes_nothing(closed, marts):
    new_prices(marts.folder)
    assert "closed already" in cacheledger(marts.folder, "close", "2026-10").stdout
    assert october(marts) == october(closed)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([f"{datetime.now(UTC):%Y-%m}"], "has not ended"),
        (["2025-10"], "has no charges"),
        (["--undo", "2026-11"], "is not closed"),
    ],
)
def test_a_month_that_cannot_be_closed_or_reopened(marts, arguments, message):
    assert message in cacheledger(marts.folder, "close", *arguments, status=1).stderr
