"""What the file holds. It gets forwarded, so a filter must leave the rest out, not hide it."""

import base64
import gzip
import json
import re

import pytest

from support import cacheledger


def page_of(marts, *arguments):
    """The page less Chart.js, and its unpacked data."""
    page = cacheledger(marts.folder, "report", "--format", "html", *arguments, encoding="utf-8").stdout
    packed = re.search(r'<script id="data"[^>]*>(.*?)</script>', page)[1]
    markup = re.sub(r"<(script|style).*?</\1>", "", page, flags=re.DOTALL)
    return markup, gzip.decompress(base64.b64decode(packed)).decode()


@pytest.mark.parametrize(("key", "kept"), [("team", "support"), ("model", "gemini-3.1-pro-preview")])
def test_other_teams_and_models_are_not_in_the_file(demo, key, kept):
    markup, data = page_of(demo, f"--{key}", kept)
    tables = json.loads(data)["tables"]
    assert tables["fixes"]
    assert not tables["issues"]
    assert {name for table in tables.values() for name in table.get(key, [])} == {kept}
    for other in demo.values(f"select distinct {key} from fct_cache_savings where {key} != ?", kept):
        assert not re.search(rf"\b{re.escape(other)}\b", markup + data)


@pytest.mark.parametrize("option", ["--since", "--until"])
def test_other_days_are_not_in_the_file(demo, option):
    day = str(demo.value("select min(usage_date) + 10 from fct_cache_savings"))
    markup, data = page_of(demo, option, day)
    days = re.findall(r"\d{4}-\d\d-\d\d", markup + data)
    assert (min(days) if option == "--since" else max(days)) == day
    test = ">=" if option == "--since" else "<="
    tokens = demo.value(
        f"select sum(total_input_tokens) from fct_cache_hit_rate where usage_date {test} ?", day
    )
    assert sum(filter(None, json.loads(data)["tables"]["usage"]["total_input_tokens"])) == tokens


def test_data_issues_come_without_their_files(edge_cases):
    markup, data = page_of(edge_cases)
    assert "tokens_from_bill" in json.loads(data)["tables"]["issues"]["issue"]
    assert list(json.loads(data)["tables"]["issues"]) == ["issue", "meaning"]
    assert str(edge_cases.folder) not in markup + data
