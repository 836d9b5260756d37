"""Reconciliation, chargeback, flat plans and explicit caches."""

import json
from decimal import Decimal

import pytest

from counting.scenes import M, Scenes
from fixtures import agents, reports
from fixtures.reports import anthropic_cost_page, console_cost, console_usage
from fixtures.turns import Turn, write_json
from support import write_jsonl

scene = Scenes("Europe/Berlin")
GEMINI = "gemini-3.1-pro-preview"
CACHE = "token_hours storage_cost_usd read_count net_savings_usd idle_storage_usd"


@scene
def a_discounted_bill_is_shared_by_usage_with_its_fees_and_credits(s):
    usage = [s.usage(key=s.key("search"), output=3 * M), s.usage(key=s.key("ads"), output=M)]
    console_usage(s.source("usage") / "a.csv", [*usage, s.usage(3, key=s.key("late"), output=M)])
    costs = [s.cost("60", kind="output"), s.cost("8", kind="code_execution"), s.cost("-4", 2, kind="credit")]
    anthropic_cost_page(s.source("bill") / "a.json", [*costs, s.cost("20", model="claude-haiku-4-5")])
    yield
    assert s.charges("usage_usd fees_usd credits_usd") == {
        "search billed": (45, Decimal("4.8"), Decimal("-2.4")),
        "ads billed": (15, Decimal("1.6"), Decimal("-0.8")),
        "unassigned billed": (20, Decimal("1.6"), Decimal("-0.8")),
        "late estimate": (20, 0, 0),
    }
    assert s.reconciliation() == {
        "1 output differs": (80, 60),
        "1 uncached_input bill_only": (None, 20),
        "1 fee bill_only": (None, 8),
        "2 credit bill_only": (None, -4),
        "3 output no_bill": (20, None),
    }


@scene
def a_fee_with_no_usage_is_unallocated_unless_its_key_has_a_team(s):
    costs = [s.cost("5", kind="code_execution"), s.cost("2", kind="code_execution", key=s.key("search"))]
    console_cost(s.source("bill") / "a.csv", costs)
    yield
    assert s.charges("fees_usd") == {"unallocated billed": 5, "search billed": 2}


@scene
def each_key_pays_its_own_bill(s):
    search, ads, unbilled = s.key("search"), s.key("ads"), s.key("unbilled")
    console_usage(s.source("usage") / "a.csv", [s.usage(key=key, uncached=M) for key in (search, unbilled)])
    console_cost(s.source("bill") / "a.csv", [s.cost("3.00", key=search), s.cost("9.00", key=ads)])
    yield
    assert s.charges() == {"search billed": 3, "ads billed": 9, "unbilled estimate": 4}


@scene
def usage_with_no_rate_shares_its_bill_by_tokens(s):
    model = {"model": "claude-ode-9"}
    usage = [
        s.usage(key=s.key("search"), output=3 * M, **model),
        s.usage(key=s.key("ads"), output=M, **model),
    ]
    console_usage(s.source("usage") / "a.csv", usage)
    anthropic_cost_page(s.source("bill") / "a.json", [s.cost("100", kind="output", **model)])
    yield
    assert s.charges() == {"search billed": 75, "ads billed": 25}
    assert s.reconciliation() == {"1 all unpriced": (None, 100)}


@scene
def searches_are_charged_to_those_who_searched(s):
    searching = s.call(output=M, team="search")
    searching["response"]["usage"]["server_tool_use"] = {"web_search_requests": 500}
    s.log(searching, s.call(output=M, team="ads"), covered_by="bill")
    costs = [s.cost("40", kind="output"), s.cost("5", kind="web_search")]
    anthropic_cost_page(s.source("bill") / "a.json", costs)
    yield
    assert (s.charges(), s.dollars()) == ({"search billed": 25, "ads billed": 20}, 45)


@scene
def what_calls_leave_of_a_bare_total_is_unallocated(s):
    s.log(s.call(output=M, team="app"), covered_by="bill")
    path = anthropic_cost_page(s.source("bill") / "a.json", [s.cost("100")])
    page = json.loads(path.read_text())
    page["data"][0]["results"] = [{"amount": "10000", "currency": "USD"}]
    write_json(path, page)
    yield
    assert (s.charges(), s.dollars()) == ({"app billed": 20, "unallocated billed": 80}, 100)
    assert s.reconciliation() == {"1 all differs": (20, 100)}


@scene
def cursors_auto_takes_its_own_cost_and_uncharged_rows_cost_nothing(s):
    rows = [
        s.usage(1, "12:00", model="auto", uncached=M, cost="0.40"),
        s.usage(2, "12:00", model="auto", uncached=M, cost="0.50", charge="Included"),
        s.usage(3, "12:00", output=M, cost="20.00", charge="Errored, No Charge"),
        s.usage(4, "12:00", output=M, cost="21.00"),
    ]
    reports.cursor_usage(s.source("cursor") / "a.csv", rows)
    yield
    assert s.sums("fct_cache_savings", "cost_usd net_savings_usd", "cost_basis || day(usage_date)") == {
        "reported1": (Decimal("0.4"), None),
        "subscription2": (Decimal("0.5"), None),
        "list3": (0, 0),
        "list4": (20, 0),
    }
    assert s.charges() == {"unassigned billed": Decimal("21.4"), "unassigned estimate": 0}
    assert s.reconciliation() == {"1 all bill_only": (None, Decimal("0.4")), "4 all differs": (20, 21)}


@scene
def openrouter_is_charged_back_at_what_it_billed(s):
    rows = [
        s.usage(1, "12:00", model="mistralai/mistral-large", uncached=M, read=M, cost="1.25"),
        s.usage(2, "12:00", model="anthropic/claude-opus-5.5", uncached=M, cost="4.50"),
        s.usage(3, "12:00", model="openai/gpt-4o", uncached=M, cost="2.60"),
    ]
    reports.openrouter_activity(s.source("openrouter") / "a.csv", rows)
    yield
    assert s.dollars("cost_basis") == {"reported": Decimal("5.75"), "list": Decimal("2.5")}
    assert s.charges() == {"unassigned billed": Decimal("8.35")}


@scene
def exact_charges_get_no_allowance_for_rounding(s):
    rows = [s.usage(1, f"12:0{n}", model="openai/gpt-4o", uncached=1000, cost="0.0005") for n in range(10)]
    reports.openrouter_activity(s.source("openrouter") / "a.csv", rows)
    yield
    assert s.reconciliation() == {"1 all differs": (Decimal("0.025"), Decimal("0.005"))}


@scene
def a_plan_is_paid_for_each_user_within_its_dates(s):
    plan = f"subscription = {{ monthly_fee_usd = 30, valid_to = {s.day(10)} }}"
    calls = [s.call(output=3 * M, user="a", team="search"), s.call(10, output=M, user="b", team="ads")]
    write_jsonl(s.source("app", plan) / "a.jsonl", [*calls, s.call(11, output=M, user="c", team="ads")])
    yield
    assert s.dollars("cost_basis") == {"subscription": 80, "list": 20}
    assert s.charges() == {"search subscription": 45, "ads subscription": 15, "ads estimate": 20}
    assert s.sums("fct_subscriptions", "user_count fee_usd list_cost_usd", "cheaper") == {"plan": (2, 60, 80)}


@scene
def usage_billed_beyond_a_plan_is_not_set_against_its_fee(s):
    rows = [s.usage(1, "12:00", output=M, charge="Included"), s.usage(2, "12:00", output=M, cost="20")]
    reports.cursor_usage(s.source("cursor", "subscription.monthly_fee_usd = 30") / "a.csv", rows)
    yield
    assert s.sums("fct_subscriptions", "fee_usd list_cost_usd", "cheaper") == {"per_token": (30, 20)}
    assert s.charges() == {"unassigned subscription": 30, "unassigned billed": 20}


@scene
def copilot_has_a_list_price_equivalent(s):
    s.month = s.month.replace(2026, 8)
    message = agents.opencode_message(Turn(fresh=M, read=M, output=0), providerID="github-copilot")
    write_json(s.source("opencode") / "export.json", agents.opencode_export([message]))
    yield
    assert s.dollars("platform") == {"github_copilot": Decimal("3.3")}


def cache(s, start, end, updated=None, tokens=M):
    start, end, updated = (f"{s.day(day)}T{time}:00Z" for day, time in (start, end, updated or start))
    resource = {"name": f"cachedContents/{s.name}", "model": f"models/{GEMINI}", "expireTime": end}
    usage = {"usageMetadata": {"totalTokenCount": tokens}}
    return {"timestamp": updated, "response": resource | usage | {"createTime": start, "updateTime": updated}}


def reading(s, time, tokens):
    usage = {"promptTokenCount": tokens, "cachedContentTokenCount": tokens, "candidatesTokenCount": 0}
    body = {"responseId": f"{s.name}{time}", "modelVersion": GEMINI, "usageMetadata": usage}
    return s.call(1, time) | {"response": body}


@scene
def an_idle_cache_is_waste(s):
    s.log(cache(s, (1, "10:00"), (1, "11:00")), team="idle")
    yield
    assert s.sums("fct_explicit_caches", CACHE) == (M, 4.5, 0, -4.5, 4.5)
    assert s.sums("fct_cache_savings", "storage_cost_usd cost_usd net_savings_usd") == (4.5, 4.5, -4.5)
    assert s.sums("fct_wasted_writes", "idle_storage_usd") == 4.5
    advice = s.marts.row("select action, savings_usd from fct_recommendations where team = 'idle'")
    assert advice == {"action": "delete_idle_cache", "savings_usd": 4.5}


@scene
def an_extended_cache_is_split_at_local_midnight(s):
    s.month = s.month.replace(2026, 1)  # Berlin is an hour ahead
    s.log(cache(s, (1, "22:00"), (2, "02:00"), updated=(1, "22:30")), cache(s, (1, "22:00"), (1, "23:00")))
    yield
    assert s.sums("fct_explicit_caches", "storage_cost_usd", "day(usage_date)") == {1: 4.5, 2: 13.5}


@scene
def deleting_a_cache_ends_its_storage(s):
    deletion = s.call(1, "10:30", cached_content=f"cachedContents/{s.name}") | {"response": {}}
    s.log(deletion, cache(s, (1, "10:00"), (5, "10:00")))
    yield
    assert s.dollars() == 2.25


@scene
def a_cache_that_is_read_often_pays(s):
    """At $2 input and $0.20 read, each read of 100,000 tokens saves $0.18, and each hour costs $0.45."""
    reads = [reading(s, time, 100_000) for time in ("10:10", "10:20", "10:30", "11:30")]
    s.log(cache(s, (1, "10:00"), (1, "11:00"), tokens=100_000), *reads)
    yield
    assert s.sums("fct_explicit_caches", CACHE) == (100_000, Decimal("0.45"), 3, Decimal("0.09"), 0)
    assert s.sums("fct_explicit_caches", "reads_per_hour break_even_reads_per_hour") == pytest.approx(
        (3, 2.5)
    )
    assert s.sums("fct_cache_savings", "net_savings_usd") == Decimal("0.27")


built, test_scene = scene.tests()
