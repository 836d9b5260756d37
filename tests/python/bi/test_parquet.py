import duckdb
import pytest

from cacheledger.publishing import parquet
from support import Marts, cacheledger, rows


def current(folder):
    return folder / (folder / "CURRENT").read_text()


@pytest.fixture
def marts():
    with duckdb.connect() as db:
        yield db.execute("create table fct_a as select 1 as n; create table fct_b as select 1 as n")


def test_the_files_hold_the_marts(workspace):
    (workspace / "cacheledger.toml").write_text('[publish]\nparquet = "it\'s a lake"')
    output = cacheledger(workspace, "publish").stdout
    version = current(workspace / "it's a lake")
    assert str(version) in output
    with duckdb.connect() as db:
        files = {
            file.stem: rows(db, "from read_parquet(?) order by all", str(file)) for file in version.iterdir()
        }
    assert files == Marts(workspace).snapshot()


def test_only_our_old_versions_are_pruned(marts, tmp_path):
    (tmp_path / "marts-2025").mkdir()
    versions = [parquet.write_parquet(marts, tmp_path, 2) for _ in range(4)]
    assert set(tmp_path.iterdir()) == {*versions[-2:], tmp_path / "CURRENT", tmp_path / "marts-2025"}
    assert current(tmp_path) == versions[-1]


def test_a_clock_set_back_does_not_prune_the_new_version(marts, tmp_path):
    for year in (2998, 2999):
        (tmp_path / f"marts-{year}0101T000000000000Z").mkdir()
    parquet.write_parquet(marts, tmp_path, 2)
    assert (current(tmp_path) / "fct_a.parquet").exists()


def test_a_failure_leaves_the_pointer_and_the_next_publish_tidies_up(marts, tmp_path):
    first = parquet.write_parquet(marts, tmp_path, 3)
    marts.execute("create view fct_c as select error('disk full') as n")
    with pytest.raises(duckdb.Error, match="disk full"):
        parquet.write_parquet(marts, tmp_path, 3)
    assert current(tmp_path) == first
    second = parquet.write_parquet(marts.execute("drop view fct_c"), tmp_path, 3)
    assert set(tmp_path.iterdir()) == {first, second, tmp_path / "CURRENT"}
    assert {file.stem for file in second.iterdir()} == {"fct_a", "fct_b"}
