"""What the file holds. It gets forwarded, so a filter must leave the rest out, not hide it."""

import base64
import gzip
import json
import re
from datetime import timedelta

import pytest

from cacheledger.marts import open_marts
from cacheledger.reporting.figures import dollars
from cacheledger.reporting.page import detail
from cacheledger.reporting.page.data import page_data
from cacheledger.reporting.page.names import Names
from cacheledger.reporting.slices import Filters
from cacheledger.workspace import Workspace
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
    assert tables["fixes"]["rank"]
    assert not tables["issues"]["issue"]
    assert {name for table in tables.values() for name in table.get(key, [])} == {kept}
    cells = str([cells for table in tables.values() for name, cells in table.items() if name != "dimension"])
    for other in demo.values(f"select distinct {key} from fct_cache_savings where {key} != ?", kept):
        assert not re.search(rf"\b{re.escape(other)}\b", markup + cells)


@pytest.mark.parametrize("option", ["--since", "--until"])
def test_other_days_are_not_in_the_file(demo, option):
    day = str(demo.value("select min(usage_date) + 10 from fct_cache_savings"))
    markup, data = page_of(demo, option, day)
    days = re.findall(r"\d{4}-\d\d-\d\d", markup + data)
    assert (min(days) if option == "--since" else max(days)) == day
    fixes = json.loads(data)["tables"]["fixes"]
    assert fixes["rank"]
    assert set(fixes["evidence"]) == {None}  # it counts the calls of other days
    test = ">=" if option == "--since" else "<="
    tokens = demo.value(
        f"select sum(total_input_tokens) from fct_cache_hit_rate where usage_date {test} ?", day
    )
    assert sum(filter(None, json.loads(data)["tables"]["usage"]["total_input_tokens"])) == tokens


def test_data_issues_come_without_their_files(edge_cases):
    markup, data = page_of(edge_cases)
    assert "tokens_from_bill" in json.loads(data)["tables"]["issues"]["issue"]
    assert list(json.loads(data)["tables"]["issues"]) == ["issue", "meaning", "remedy"]
    assert str(edge_cases.folder) not in markup + data


def test_an_alert_does_not_tell_of_days_outside_the_file(demo):
    jump = demo.row("from fct_alerts where alert = 'cost_jump' order by alert_date desc limit 1")
    for days, message in [(0, None), (14, jump["message"])]:
        since = jump["alert_date"] - timedelta(days=days)
        alerts = json.loads(page_of(demo, "--since", since, "--team", jump["team"])[1])["tables"]["alerts"]
        assert alerts["message"][alerts["alert"].index("cost_jump")] == message


def test_one_persons_page_has_nothing_of_a_workload_that_others_share(demo):
    shared = demo.row(
        """select workload, min(user_name) as user
        from fct_usage semi join fct_action_savings using (workload)
        group by 1 order by count(distinct user_name) desc, 1 limit 1"""
    )
    tables = json.loads(page_of(demo, "--names", "--where", f"user={shared['user']}")[1])["tables"]
    assert {user for table in tables.values() for user in table.get("user_name", [])} == {shared["user"]}
    assert shared["workload"] in tables["usage"]["workload"]
    assert shared["workload"] not in tables["savings"]["workload"]


def test_one_conversations_page_has_only_its_calls(demo):
    dearest = demo.row("from fct_conversations order by cost_usd desc limit 1")
    tables = json.loads(page_of(demo, "--where", f"conversation={dearest['conversation_id']}")[1])["tables"]
    assert set(tables["conversations"]["conversation_id"]) == {dearest["conversation_id"]}
    assert sum(tables["usage"]["request_count"]) == dearest["request_count"]
    assert not any(tables["usage"]["untraced_tokens"])


def test_people_and_paths_are_named_only_on_request(people):
    hidden, shown = ("".join(page_of(people, *arguments)) for arguments in ([], ["--names"]))
    for name in ("alice", "bob", "carol", "example.com", "shop", "/home", "Users"):
        assert name in shown
        assert name not in hidden
    usage = json.loads(page_of(people)[1])["tables"]["usage"]
    assert len(set(usage["api_key"])) == len(set(usage["workload"])) == 3


def test_a_project_is_named_by_its_last_folder_unless_that_is_a_persons(people):
    paths = ["/home/dee/src/shop", "C:\\Users\\dee\\shop\\", "/Users/dee", "/srv/alice", "/", ""]
    with open_marts(Workspace(people.folder)) as db:
        shown = Names(db, are_shown=False).hidden_in({"project": paths})["project"]
    assert shown == ["shop", "shop (2)", "home folder", "home folder (2)", "root folder", ""]


def test_a_file_too_large_by_months_loses_its_finest_dimension_and_no_dollar(demo, monkeypatch):
    monkeypatch.setattr(detail, "_MOST_ROWS", 60)
    with open_marts(Workspace(demo.folder)) as db:
        data = page_data(db, Filters(), shows_names=True)
    assert data["dimensions_left_out"][0] == "User"
    total = sum(filter(None, data["tables"]["usage"]["cost_usd"])) / 10**9
    assert total == pytest.approx(float(demo.value("select sum(cost_usd) from fct_usage")), abs=1e-6)


def test_a_preview_without_scripts_has_the_headline(demo):
    markup, _ = page_of(demo)
    for name in ("cost_usd", "net_savings_usd", "wasted_usd", "idle_storage_usd"):
        assert dollars(demo.value(f"select sum({name}) from fct_usage")) in markup
