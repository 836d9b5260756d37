"""`chargeback` on an open month. October has $68 billed, and $54 of calls on a day with no bill."""

import csv
import io
import json
from decimal import Decimal

import duckdb
import pytest

from cacheledger.reporting import chargeback as reporting
from cacheledger.reporting.slices import COLUMNS, PERIODS, Filters
from month_end.company import chargeback, charges, write_company
from support import Marts, cacheledger, run

MANDATORY = """
    BilledCost EffectiveCost ListCost ContractedCost BillingAccountId BillingAccountName BillingCurrency
    BillingPeriodStart BillingPeriodEnd ChargePeriodStart ChargePeriodEnd ChargeCategory ChargeClass
    ChargeDescription PricingQuantity PricingUnit ServiceCategory ServiceName ServiceProviderName
    HostProviderName InvoiceIssuerName
"""


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    marts = Marts(tmp_path_factory.mktemp("chargeback"))
    write_company(marts.folder)
    marts.output = cacheledger(marts.folder, "run").stdout
    return marts


def test_list_contract_and_billed_stand_side_by_side(marts):
    names = (
        "list_cost_usd contract_cost_usd discount_usd usage_usd fees_usd credits_usd billed_usd estimate_usd"
    )
    found = {row["team"]: [row[it] for it in names.split()] for row in chargeback(marts.folder, "2026-10")}
    assert found == {"search": [60, 54, 12, 48, 6, -3, 51, 0], "ads": [80, 72, 10, 70, 2, -1, 17, 54]}


def test_shared_dollars_follow_the_usage_into_every_dimension(marts):
    assert charges(marts.folder, "2026-10", "project") == {"web": 51, "app": 17, None: 54}
    assert charges(marts.folder, "2026-10", "basis") == {"billed": 68, "estimate": 54}
    assert charges(marts.folder, "2026-10", "tag:customer") == {"acme": 52, "zenith": 53, None: 17}
    assert charges(marts.folder, "2026-10", "team", "--where", "tag:customer=acme") == {
        "search": 34,
        "ads": 18,
    }
    assert charges(marts.folder, "2026-10", "team", "--where", "version=v1") == {"search": 34}


@pytest.mark.parametrize("column", sorted({*COLUMNS.values(), "tag:customer"} - {*PERIODS, "cost_basis"}))
@pytest.mark.parametrize("workspace", ["marts", "demo"])
def test_every_split_has_the_same_total(request, workspace, column):
    marts = request.getfixturevalue(workspace)
    month = marts.value("select min(usage_month) from fct_chargeback")
    with duckdb.connect(marts.folder / "marts.duckdb", read_only=True) as db:
        rows = reporting.charges(db, month, [column], Filters()).rows
    for name in ("charge_usd", "list_cost_usd", "unpriced_tokens"):
        expected = marts.value(f"select sum({name}) from fct_chargeback where usage_month = ?", month)
        assert sum(row[name] or 0 for row in rows) == expected


def test_the_table_totals_and_says_what_is_an_estimate(marts):
    printed = cacheledger(marts.folder, "chargeback", "--month", "2026-10").stdout
    assert "Total $140.00 $126.00 $68.00 $54.00 $122.00" in " ".join(printed.split())
    assert "which is open" in printed and "no loaded bill covers" in printed


def test_the_default_is_the_last_finished_month(marts):
    assert "Chargeback for 2026-11" in cacheledger(marts.folder, "chargeback").stdout


def test_unassigned_and_unpriced_usage_are_explained(demo):
    printed = cacheledger(demo.folder, "chargeback").stdout
    assert "+ leaves out usage that has no price" in printed
    assert all("unassigned is usage that has no team" in text for text in (printed, demo.output))


def test_names_stay_text_in_a_spreadsheet(marts):
    printed = cacheledger(marts.folder, "chargeback", "--month", "2026-10", "--by", "user", "--format", "csv")
    assert "2026-10-01,'=ana," in printed.stdout


def test_focus_has_the_mandatory_columns_and_the_same_totals(marts):
    options = ["--month", "2026-10", "--by", "project", "--format", "focus"]
    rows = list(csv.DictReader(io.StringIO(cacheledger(marts.folder, "chargeback", *options).stdout)))
    blank = {name for row in rows for name in MANDATORY.split() if not row[name]}
    assert blank == {"BillingAccountName", "ChargeClass"}  # the two that may be null
    costs = ("BilledCost", "ListCost", "ContractedCost")
    assert [sum(Decimal(row[name]) for row in rows) for name in costs] == [122, 144, 130]
    assert {row["ChargeCategory"] for row in rows} == {"Usage", "Purchase", "Credit"}
    assert {row["ChargePeriodEnd"] for row in rows} == {"2026-11-01T00:00:00Z"}
    assert {"team": "search", "project": "app"} in [json.loads(row["Tags"]) for row in rows]


def test_focus_loads_back_to_the_same_totals(marts, tmp_path):
    saved = tmp_path / "october.csv"
    cacheledger(marts.folder, "chargeback", "--month", "2026-10", "--format", "focus", "-o", saved)
    run(tmp_path / "fresh", saved)
    assert (
        charges(tmp_path / "fresh", "2026-10")
        == charges(marts.folder, "2026-10")
        == {"search": 51, "ads": 71}
    )


def test_the_summary_says_how_much_of_the_bill_was_compared(marts):
    assert "$90.00 computed, $80.00 billed. The bill's $84.00 also has $4.00 of fees" in marts.output


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--month", "2025-10"], 1, "They run from 2026-10 to 2026-11"),
        (["--month", "October"], 2, "--month"),
        (["--by", "day"], 2, "cacheledger report"),
        (["--by", "colour"], 2, "is not one of"),
    ],
)
def test_a_wrong_request_is_refused(marts, options, status, message):
    assert message in cacheledger(marts.folder, "chargeback", *options, status=status).stderr
