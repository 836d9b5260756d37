"""What a release stored opens, whole, in every later one. Each raw format has a dump beside this file."""

from decimal import Decimal
from pathlib import Path

import duckdb
import pytest

from cacheledger import raw
from cacheledger.workspace import Workspace
from fixtures.calls import DAY, call
from support import run, write_jsonl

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
