"""A copy of a workspace is that workspace in another place, whether or not the original is kept."""

import shutil

import pytest

from cacheledger.loading.load import load
from cacheledger.workspace import Workspace
from fixtures.reports import Cost, console_cost


def billed_after_load(project, *paths, sql=""):
    workspace = Workspace(project / "warehouse")
    load(workspace, paths)
    with workspace.db as db:
        return db.execute(f"{sql}; select sum(amount) from raw.billed_costs").fetchall()[0][0]


def start(project, bill, source):
    console_cost(bill, [Cost("2026-06-01", amount="100")])
    (project / "warehouse").mkdir(parents=True, exist_ok=True)
    if source:
        (project / "warehouse/cacheledger.toml").write_text(f'[sources.bills]\npath = "{source}"')


@pytest.mark.parametrize("carry", [shutil.copytree, shutil.move])
@pytest.mark.parametrize("is_loaded_between", [True, False])
@pytest.mark.parametrize(
    ("folder", "source"), [("warehouse/bills", "bills"), ("bills", "../bills"), ("bills", None)]
)
def test_a_bill_restated_there_replaces_the_earlier_one(tmp_path, carry, is_loaded_between, folder, source):
    old, new = tmp_path / "old", tmp_path / "deeper/new"

    def billed(project):
        return billed_after_load(project, *([] if source else [project / folder]))

    start(old, old / folder / "cost.csv", source)
    assert billed(old) == 100
    carry(old, new)
    if is_loaded_between:
        assert billed(new) == 100
    console_cost(new / folder / "cost.csv", [Cost("2026-06-01", amount="88")])
    assert billed(new) == 88


@pytest.mark.parametrize("is_source", [True, False])
def test_a_bill_that_stayed_behind_is_still_restated_where_it_is(tmp_path, is_source):
    old, new, bill = tmp_path / "old", tmp_path / "new", tmp_path / "old/bills/cost.csv"
    paths = [] if is_source else [bill]
    start(old, bill, is_source and bill.parent)
    billed_after_load(old, *paths)
    shutil.copytree(old / "warehouse", new / "warehouse")
    console_cost(bill, [Cost("2026-06-01", amount="88")])
    assert billed_after_load(new, *paths) == 88


def test_a_source_follows_its_copied_folder_in_a_warehouse_that_does_not_know_where_it_was(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    start(old, old / "bills/cost.csv", "../bills")
    billed_after_load(old, sql="delete from raw.state where key = 'folder'")
    shutil.copytree(old, new)
    assert billed_after_load(new) == 100
    console_cost(new / "bills/cost.csv", [Cost("2026-06-01", amount="88")])
    assert billed_after_load(new) == 88
