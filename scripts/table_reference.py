"""Print docs/tables.md from the marts' dbt descriptions."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import yaml
from jinja2 import Template

MODELS = Path(__file__).parents[1] / "models"
_DOC_BLOCK = re.compile(r"{% docs (\w+) %}(.*?){% enddocs %}", re.S)
_INTRODUCTION = """# Tables

Every table in `marts.duckdb`. [cookbook.md](cookbook.md) has queries on them. This page is generated from the
dbt descriptions by `python scripts/table_reference.py > docs/tables.md`."""


class Column(NamedTuple):
    name: str
    type: str
    description: str


def read_marts() -> Iterator[tuple[str, str, list[Column]]]:
    blocks = dict(
        block for path in MODELS.rglob("*.md") for block in _DOC_BLOCK.findall(path.read_text("utf-8"))
    )

    def described(node: dict[str, str]) -> str:
        return " ".join(Template(node["description"]).render(doc=blocks.__getitem__).split())

    for path in sorted((MODELS / "marts").rglob("*.yml")):
        for mart in yaml.safe_load(path.read_bytes()).get("models", []):
            columns = [Column(each["name"], each["data_type"], described(each)) for each in mart["columns"]]
            yield mart["name"], described(mart), columns


def table(columns: Iterable[Column]) -> str:
    rows = (f"| `{name}` | {kind} | {text.replace('|', '&#124;')} |" for name, kind, text in columns)
    return "\n".join(["| Column | Type | Meaning |", "|---|---|---|", *rows])


def page() -> str:
    marts = sorted(read_marts())
    uses = Counter(column for _, _, columns in marts for column in columns)
    # A name with two meanings is shared in its commoner one only.
    shared = {column.name: column for column, count in reversed(uses.most_common()) if count > 1}
    parts = [_INTRODUCTION]
    for name, description, columns in marts:
        parts += [f"## {name}", description]
        if common := [f"`{column.name}`" for column in columns if column in shared.values()]:
            parts.append(f"[Shared columns](#shared-columns): {', '.join(common)}.")
        if own := [column for column in columns if column not in shared.values()]:
            parts.append(table(own))
    return "\n\n".join([*parts, "## Shared columns", table(sorted(shared.values()))])


if __name__ == "__main__":
    print(page())
