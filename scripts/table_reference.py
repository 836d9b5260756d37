"""Write docs/tables.md, and a page for each table in docs/tables/, from the marts' dbt descriptions."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml
from jinja2 import Template

ROOT = Path(__file__).parents[1]
_DOC_BLOCK = re.compile(r"{% docs (\w+) %}(.*?){% enddocs %}", re.S)
_INTRODUCTION = """# Tables

These are the tables in `marts.duckdb`. Each has a page that explains all of its columns. Start with
`fct_usage`, and see the [cookbook](cookbook.md) for queries. A column whose name ends in `_usd` is in US
dollars. A figure that is unknown is null, and never zero.

`python scripts/table_reference.py` writes these pages from the descriptions in `models/marts/`."""


class Column(NamedTuple):
    name: str
    type: str
    description: str


class Mart(NamedTuple):
    name: str
    description: str
    columns: list[Column]


def read_marts() -> Iterator[Mart]:
    models = ROOT / "models"
    blocks = dict(
        block for path in models.rglob("*.md") for block in _DOC_BLOCK.findall(path.read_text("utf-8"))
    )

    def described(node: dict[str, str]) -> str:
        return " ".join(Template(node["description"]).render(doc=blocks.__getitem__).split())

    for path in (models / "marts").rglob("*.yml"):
        for mart in yaml.safe_load(path.read_bytes()).get("models", []):
            columns = [Column(each["name"], each["data_type"], described(each)) for each in mart["columns"]]
            yield Mart(mart["name"], described(mart), columns)


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(cell.replace('|', '&#124;') for cell in line)} |" for line in lines)


def index(marts: list[Mart]) -> str:
    rows = [
        [f"[`{name}`](tables/{name}.md)", description.split(". ")[0].rstrip(".")]
        for name, description, _ in marts
    ]
    return f"{_INTRODUCTION}\n\n{table(['Table', 'What it holds'], rows)}\n"


def page(mart: Mart) -> str:
    rows = [[f"`{name}`", kind, description] for name, kind, description in mart.columns]
    columns = table(["Column", "Type", "Meaning"], rows)
    return f"# {mart.name}\n\n{mart.description}\n\n{columns}\n\n[All tables](../tables.md)\n"


def write_pages(docs: Path) -> None:
    marts = sorted(read_marts())
    (folder := docs / "tables").mkdir(parents=True, exist_ok=True)
    for old_page in folder.glob("*.md"):
        old_page.unlink()
    for mart in marts:
        (folder / f"{mart.name}.md").write_text(page(mart), "utf-8")
    (docs / "tables.md").write_text(index(marts), "utf-8")


if __name__ == "__main__":
    write_pages(Path(sys.argv[1]) if sys.argv[1:] else ROOT / "docs")
