import subprocess

import duckdb

from support import ROOT

READER = """
import sys, duckdb
db = duckdb.connect(sys.argv[1], read_only=True)
db.execute("set enable_progress_bar = false")
print(duckdb.__version__, [db.execute(query).fetchall() for query in sys.argv[2:]])
"""


def test_duckdb_1_1_reads_every_value_and_description(marts):
    file = marts.folder / "marts.duckdb"
    queries = [f"from {table} order by all" for table in marts.values("show tables")]
    queries.append("select column_name, comment from duckdb_columns() where not internal order by all")
    seen = subprocess.check_output(
        [ROOT / ".venv-duckdb1/bin/python", "-c", READER, file, *queries], text=True
    )
    with duckdb.connect(file, read_only=True) as db:
        expected = f"1.1.3 {[db.execute(query).fetchall() for query in queries]}\n"
    assert seen.split("), (") == expected.split("), (")
