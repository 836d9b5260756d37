"""docs/month-end.md, run as it is written, gives each team its true share."""

import os
from collections import Counter
from decimal import Decimal

import pytest

from fixtures.recipes import BIN, blocks, follow, shell
from month_end import simulated_month
from support import ROOT, Marts, run

CALLS = simulated_month.simulate()


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    marts = Marts(tmp_path_factory.mktemp("walk") / "november")
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "CACHELEDGER_DIR": "."}
    (_, setup), *steps = blocks("month-end.md")
    (generate,) = (line for line in setup.splitlines() if "simulated_month" in line)
    shell(generate.replace("/tmp/november", str(marts.folder)), ROOT, **environment)
    marts.outputs = follow(steps, marts.folder, **environment)
    return marts


def assert_true_shares(marts, where, calls):
    owed = Counter()
    for row in marts.rows(f"from fct_chargeback where {where}"):
        owed[row["team"], row["platform"]] += row["charge_usd"]
    assert owed == pytest.approx(simulated_month.true_shares(calls), abs=Decimal("0.001"))


def test_the_closed_month_gives_each_team_its_true_share_of_each_bill(marts):
    assert_true_shares(marts, "is_closed", simulated_month.without_the_late_day(CALLS))


def test_the_adjustment_makes_up_the_late_day(marts):
    assert_true_shares(marts, "true", CALLS)
    assert set(marts.values("select basis from fct_chargeback")) == {"billed", "adjustment"}


def test_the_page_shows_the_real_output(marts):
    assert len(marts.outputs) == 3
    for shown, printed in marts.outputs:
        assert shown in printed


def test_the_focus_file_loads_back_to_the_same_totals(marts, tmp_path):
    totals = "select team, platform, sum(charge_usd) from fct_chargeback where {} group by all order by all"
    loaded = run(tmp_path, marts.folder / "november-focus.csv")
    assert loaded.rows(totals.format("true")) == marts.rows(totals.format("is_closed"))
