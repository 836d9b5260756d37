"""Usage by any dimension: every slice has the same total."""

import json
from decimal import Decimal

import duckdb
import pytest

from cacheledger.reporting.slices import COLUMNS, Filters
from cacheledger.reporting.totals import totals
from fixtures import reports
from fixtures.calls import DAY, MINUTE, call
from fixtures.reports import Usage
from page.test_contents import page_of
from support import cacheledger, run, write_jsonl

MILLION = 10**6
SETTINGS = """
[sources.app]
path = "app"
account = "ours"
[sources.console]
path = "console"
account = "theirs"
"""
ODD_TAG = "Cost/centre ~'\"1"


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    """Input costs $4 a million at list prices, and calls get a quarter off."""
    folder = tmp_path_factory.mktemp("slices")
    (folder / "cacheledger.toml").write_text(SETTINGS)
    (folder / "prices.csv").write_text("model,discount_percent\nclaude-opus-5-5,25\n")
    shop = {"api_key": "shop", "project": "/src/shop", "conversation_id": "chat"}
    lines = [
        call(0, uncached=MILLION, tags={"customer": "acme", ODD_TAG: "x"}, client_version="v1", user="ana"),
        call(DAY, uncached=2 * MILLION, tags={"customer": "o'neil"}, client_version="v2", api_key="batch"),
        *(call(2 * DAY + turn * 20 * MINUTE, write=100_000, **shop) for turn in range(4)),
        call(3 * DAY, write=500, model="house-model"),
    ]
    write_jsonl(folder / "app/calls.jsonl", lines)
    reports.console_usage(folder / "console/usage.csv", [Usage("2026-12-07", key="only-in-the-report")])
    return run(folder)


def costs(marts, by, *options):
    printed = cacheledger(marts.folder, "report", "--by", by, "--format", "json", *options).stdout
    return {next(iter(row.values())): row["cost_usd"] for row in json.loads(printed, parse_float=Decimal)}


@pytest.mark.parametrize("column", [*COLUMNS.values(), "tag:customer", "tag:absent"])
@pytest.mark.parametrize("workspace", ["marts", "demo"])
def test_every_slice_has_the_same_total(request, workspace, column):
    marts = request.getfixturevalue(workspace)
    with duckdb.connect(marts.folder / "marts.duckdb", read_only=True) as db:
        rows = totals(db, [column], Filters()).rows
    measures = [name for name in rows[0] if name.endswith(("_usd", "_tokens", "_count"))]
    expected = marts.row(f"select {', '.join(f'sum({name}) as {name}' for name in measures)} from fct_usage")
    assert {name: sum(row[name] or 0 for row in rows) for name in measures} == expected


def test_a_key_known_only_from_a_report_has_its_cost(marts):
    reported = marts.value("select sum(cost_usd) from fct_usage_beyond_calls")
    assert reported > 0
    assert costs(marts, "api_key") == {
        "only-in-the-report": reported,
        "batch": 6,
        None: 3,
        "shop": Decimal("1.5"),
    }


def test_usage_without_a_tag_is_one_row(marts):
    rest = marts.value("select sum(cost_usd) from fct_usage") - 9
    assert costs(marts, "tag:customer") == {"acme": 3, "o'neil": 6, None: rest}
    assert costs(marts, f"tag:{ODD_TAG}")["x"] == 3
    assert "(none)" in cacheledger(marts.folder, "report", "--by", "user,version").stdout


@pytest.mark.parametrize(
    ("conditions", "dollars"),
    [
        (["version=v2"], "6"),
        (["version=v1", "client_version=v2"], "9"),
        (["version=v1", "version=v2", "User=ana"], "3"),
        (["tag:customer=o'neil"], "6"),
        (["conversation=chat"], "1.5"),
        (["source=app", "tag:customer="], "1.5"),
        (["source=app", "day=2026-12-08"], "6"),
        (["source=app", "week=2026-12-13", "month=2026-12"], "10.5"),
    ],
)
def test_where(marts, conditions, dollars):
    options = [part for condition in conditions for part in ("--where", condition)]
    assert costs(marts, "source", *options) == {"app": Decimal(dollars)}


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        (["--by", "colour"], "tag:NAME"),
        (["--where", "team"], "no = sign"),
        (["--where", "day=soon"], "%Y-%m-%d"),
    ],
)
def test_a_wrong_dimension_or_value_is_explained(marts, options, remedy):
    assert remedy in cacheledger(marts.folder, "report", *options, status=2).stderr


def test_advice_is_for_the_workloads_that_have_the_chosen_usage(marts):
    chosen = cacheledger(marts.folder, "advise", "--where", "project=/src/shop").stdout
    assert "use_long_ttl" in chosen and "whole workload" in chosen and "chat" in chosen
    other = cacheledger(marts.folder, "advise", "--where", "tag:customer=acme").stdout
    assert "use_long_ttl" not in other and "chat" not in other


@pytest.mark.parametrize(
    ("condition", "misses", "wasted", "workloads"),
    [("conversation=chat", 3, 400_000, {"shop"}), ("user=ana", 0, 0, set())],
)
def test_every_part_of_the_page_follows_the_filter(marts, condition, misses, wasted, workloads):
    tables = json.loads(page_of(marts, "--where", condition)[1])["tables"]
    assert sum(tables["misses"].get("miss_count", [])) == misses
    assert sum(tables["reasons"].get("wasted_tokens", [])) == sum(tables["usage"]["wasted_tokens"]) == wasted
    assert set(tables["fixes"]["workload"]) == workloads
    advised = marts.rows("select rank, workload from fct_recommendations order by rank")
    assert tables["fixes"]["rank"] == [fix["rank"] for fix in advised if fix["workload"] in workloads]


def test_list_cost_is_before_the_discount_and_unknown_without_a_price(marts):
    found = marts.values("select (model, (sum(cost_usd), sum(list_cost_usd))) from fct_usage group by model")
    assert dict(found)["claude-opus-5-5"] == (Decimal("10.5"), 14)
    assert dict(found)["house-model"] == (None, None)
