"""Real exports, loaded into raw and compared with a plain count of their columns."""

import csv
import json
from decimal import Decimal

import pytest

from cacheledger.loading.load import load
from cacheledger.workspace import Workspace
from support import SHARED, needs_shared

pytestmark = needs_shared
_TOKENS = ("input_tokens", "cache_read_tokens", "output_tokens", "cache_write_tokens")
_CONSOLE = (
    *("usage_input_tokens_no_cache", "usage_input_tokens_cache_read", "usage_output_tokens"),
    "usage_input_tokens_cache_write_5m+usage_input_tokens_cache_write_1h",
)
_CURSOR = ("Input (w/o Cache Write)", "Cache Read", "Output+Output Tokens", "Input (w/ Cache Write)")
_OPENAI = ("input_tokens", "input_cached_tokens", "output_tokens")
_OPENROUTER = ("tokens_prompt", "tokens_cached", "tokens_completion", "cost_total")


def plain_rows(path):
    text = path.read_text(encoding="utf-8-sig")
    if path.suffix == ".json":
        return [result for bucket in json.loads(text)["data"] for result in bucket["results"]]
    return list(csv.DictReader(text.splitlines()))


@pytest.mark.parametrize(
    ("pattern", "table", "fields", "columns"),
    [
        ("anthropic_console/*tokens*.csv", "usage_buckets", _TOKENS, _CONSOLE),
        ("anthropic_*/*cost*.csv", "billed_costs", ["amount"], ["cost_usd"]),
        ("openai_dashboard/*.json", "usage_buckets", _TOKENS[:3], _OPENAI),
        ("cursor_csv/*/usage-[et]*.csv", "calls", _TOKENS, _CURSOR),
        ("openrouter_csv/*/*.csv", "calls", [*_TOKENS[:3], "reported_cost_usd"], _OPENROUTER),
    ],
)
def test_totals(tmp_path, pattern, table, fields, columns):
    paths = sorted((SHARED / "samples").glob(pattern))
    rows = [row for path in paths for row in plain_rows(path)]
    sums = [sum(Decimal(row.get(name, 0)) for row in rows for name in names.split("+")) for names in columns]
    result = load(workspace := Workspace(tmp_path), paths)
    assert (result.read_files, result.rejected_count) == (len(paths), 0)
    with workspace.db as db:
        totals = ", ".join(f"sum({field})" for field in fields)
        assert db.sql(f"select count(*), {totals} from raw.{table}").fetchall() == [(len(rows), *sums)]


def test_cursor_details_are_passed_over_with_the_reason(tmp_path):
    (file,) = load(Workspace(tmp_path), [SHARED / "samples" / "cursor_csv"]).passed_over
    assert file.path.endswith("usage-details.csv")
    assert "only total tokens" in file.problem
