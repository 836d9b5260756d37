import subprocess
import sys

from support import ROOT


def pages(docs):
    return {path.name: path.read_text() for path in [docs / "tables.md", *docs.glob("tables/*")]}


def test_the_pages_are_up_to_date(tmp_path):
    subprocess.check_call([sys.executable, ROOT / "scripts/table_reference.py", tmp_path])
    assert pages(ROOT / "docs") == pages(tmp_path), "run: python scripts/table_reference.py"


def test_each_published_column_is_on_its_tables_page_as_the_database_describes_it(demo):
    written = pages(ROOT / "docs")
    for column in demo.rows(
        "select table_name, column_name, comment from duckdb_columns() where not internal"
    ):
        lines = written[f"{column['table_name']}.md"].splitlines()
        (line,) = (line for line in lines if line.startswith(f"| `{column['column_name']}` |"))
        assert " ".join(column["comment"].split()) in line
