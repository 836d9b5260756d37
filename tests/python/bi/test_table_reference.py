import subprocess
import sys

from support import ROOT

PAGE = ROOT / "docs/tables.md"


def test_the_page_is_up_to_date():
    generated = subprocess.check_output([sys.executable, ROOT / "scripts/table_reference.py"], text=True)
    assert PAGE.read_text() == generated, "run: python scripts/table_reference.py > docs/tables.md"


def test_each_published_column_is_on_the_page_as_the_database_describes_it(demo):
    sections = dict(section.split("\n", 1) for section in PAGE.read_text().split("\n## "))
    for column in demo.rows(
        "select table_name, column_name, comment from duckdb_columns() where not internal"
    ):
        section = sections[column["table_name"]]
        assert f"`{column['column_name']}`" in section
        assert " ".join(column["comment"].split()) in section + sections["Shared columns"]
