"""Providers' reports, alone and beside each other."""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from counting.scenes import M, Scenes, claude_code_report
from fixtures import reports
from fixtures.reports import anthropic_cost_page, anthropic_usage_page, console_cost, console_usage

scene = Scenes("America/Los_Angeles")
WASTE = "wasted_tokens open_tokens unknown_tokens wasted_usd"


@scene
def a_daily_export_is_priced_and_keeps_its_date(s):
    row = s.usage(2, uncached=M, read=10 * M, written=2 * M, written_long=M, output=M)
    console_usage(s.source("console") / "a.csv", [row, replace(row, is_batch=True)])
    yield
    assert s.tokens("day(usage_date)") == {2: (2 * M, 20 * M, 6 * M, 2 * M)}
    assert s.dollars() == (4 + 2 + 10 + 8 + 20) * Decimal("1.5")
    assert s.sums("fct_cache_savings", "net_savings_usd") == (38 - 2 - 4) * Decimal("1.5")
    assert s.sums("fct_cache_hit_rate", "request_count") is None
    assert s.charges() == {"unassigned estimate": 66}


@scene
def hours_fall_on_local_days(s):
    hours = [s.usage(2, "03:00", output=M), s.usage(2, "12:00", output=2 * M)]
    console_usage(s.source("console") / "a.csv", hours)
    yield
    assert s.dollars("day(usage_date)") == {1: 20, 2: 40}


@scene
def daily_and_hourly_count_once(s):
    folder = s.source("console")
    console_usage(folder / "daily.csv", [s.usage(2, uncached=3 * M), s.usage(3, uncached=5 * M)])
    console_usage(
        folder / "hourly.csv", [s.usage(2, "00:00", uncached=M), s.usage(2, "23:00", uncached=2 * M)]
    )
    yield
    assert (s.tokens(), s.warnings()) == ((8 * M, 0, 0, 0), set())


@scene
def the_larger_of_two_exports_counts(s):
    folder = s.source("console")
    console_usage(folder / "at-noon.csv", [s.usage(uncached=M, read=M)])
    console_usage(folder / "later.csv", [s.usage(uncached=3 * M)])
    yield
    assert (s.tokens(), s.warnings()) == ((3 * M, 0, 0, 0), {"exports_disagree"})


@scene
def two_keys_add_and_so_do_rows_repeated_in_one_export(s):
    folder = s.source("console")
    console_usage(folder / "a.csv", [s.usage(key=s.key("search"), output=M)] * 2)
    console_usage(folder / "b.csv", [s.usage(1, "12:00", key=s.key("support"), output=M)])
    yield
    assert (s.dollars("team"), s.warnings()) == ({"search": 40, "support": 20}, set())


@scene
def two_accounts_add(s):
    for name in ("one", "two"):
        console_usage(s.source(name, account=name) / "a.csv", [s.usage(output=M)])
    yield
    assert (s.dollars(), s.warnings()) == (40, set())


@scene
def an_export_without_an_account_adds_with_a_warning(s):
    console_usage(s.source("named") / "a.csv", [s.usage(output=M)])
    console_usage(s.source("unnamed", account=None) / "a.csv", [s.usage(output=M)])
    yield
    assert (s.dollars(), s.warnings()) == (40, {"account_missing"})


@scene
def ids_and_names_count_once_without_a_list_of_names(s):
    rows = [s.usage(key=s.key("search"), output=M), s.usage(key=s.key("ads"), workspace="Ads", output=2 * M)]
    console_usage(s.source("console") / "a.csv", rows)
    anthropic_usage_page(s.source("api") / "a.json", rows)
    yield
    assert (s.dollars("team"), s.warnings()) == ({"search": 20, "ads": 40}, set())


@scene
def a_list_of_names_tells_keys_apart_across_formats(s):
    both, console, api = (s.usage(key=s.key(team), output=M) for team in ("both", "console", "api"))
    console_usage(s.source("console") / "a.csv", [both, console])
    anthropic_usage_page((folder := s.source("api")) / "a.json", [both, api])
    reports.names_page(folder / "names.json", [both.key, api.key])
    yield
    assert (s.dollars("team"), s.warnings()) == ({"both": 20, "console": 20, "api": 20}, set())


@scene
def pages_of_one_day_add_though_one_shows_no_workspace(s):
    folder = s.source("api")
    anthropic_usage_page(folder / "1.json", [s.usage(2, "11:00", output=M)])
    anthropic_usage_page(folder / "2.json", [s.usage(2, "12:00", workspace="Ads", output=2 * M)])
    yield
    assert (s.dollars(), s.warnings()) == (60, set())


@scene
def claude_codes_report_is_part_of_the_organisations(s):
    console_usage(s.source("console") / "a.csv", [s.usage(key="claude_code_key_dev", output=M)])
    claude_code_report(s.source("code") / "a.json", s.day(), "dev@example.com", output=M)
    yield
    assert s.dollars() == 20


@scene
def a_bill_alone_gives_exact_dollars_and_estimated_tokens(s):
    kinds = {"uncached": "4.00", "read": "2.00", "written": "5.00", "output": "10.00", "web_search": "0.30"}
    console_cost(s.source("bill") / "a.csv", [s.cost(amount, kind=kind) for kind, amount in kinds.items()])
    yield
    assert s.tokens() == (M, 10 * M, M, M // 2)
    assert s.sums("fct_cache_savings", "cost_usd net_savings_usd", where="is_estimate") == (
        Decimal("21.3"),
        37,
    )
    assert s.sums("fct_wasted_writes", WASTE) == (0, 0, M, 0)
    assert s.charges() == {"unassigned billed": 21, "unallocated billed": Decimal("0.3")}


@scene
def a_bill_for_an_unknown_model_has_dollars_and_no_tokens(s):
    console_cost(s.source("bill") / "a.csv", [s.cost("7.00", model="Claude Ode 9")])
    yield
    assert s.tokens() == (None,) * 4
    assert s.sums("fct_cache_savings", "cost_usd net_savings_usd") == (7, None)


@scene
def usage_of_an_unknown_model_has_tokens_and_no_dollars(s):
    console_usage(s.source("console") / "a.csv", [s.usage(model="claude-ode-9", read=M, output=5)])
    yield
    assert s.sums("fct_cache_savings", "cost_usd net_savings_usd unpriced_tokens") == (None, None, M + 5)
    assert (s.charges(), s.warnings()) == ({"unassigned estimate": None}, {"unknown_model"})


@scene
def a_bill_supplies_only_the_days_and_keys_that_usage_lacks(s):
    search, ads = s.key("search"), s.key("ads")
    console_usage(s.source("console") / "a.csv", [s.usage(key=search, uncached=M)])
    costs = [s.cost("4.00", key=search), s.cost("8.00", key=ads), s.cost("12.00", 2, key=search)]
    console_cost(s.source("bill") / "a.csv", costs)
    yield
    assert s.dollars("team || ' ' || cost_basis") == {
        "search list": 4,
        "ads reported": 8,
        "search reported": 12,
    }


@scene
def a_bill_beyond_its_usage_report_is_an_issue(s):
    console_usage(s.source("console") / "a.csv", [s.usage(uncached=M)])
    anthropic_cost_page(s.source("bill") / "a.json", [s.cost("10")])
    yield
    assert (s.dollars(), s.charges()) == (4, {"unassigned billed": 10})
    assert s.warnings() == {"bill_beyond_usage"}


@scene
def usage_that_names_no_model_is_an_issue(s):
    console_usage(s.source("console") / "a.csv", [s.usage(model="--", uncached=M)])
    yield
    assert (s.dollars(), s.warnings()) == (None, {"model_missing"})


@scene
def bills_that_agree_but_for_rounding_keep_their_keys(s):
    key = s.key("search")
    console_cost(s.source("console") / "a.csv", [s.cost("4.00", key=key)])
    anthropic_cost_page(s.source("api") / "a.json", [s.cost("4.004")])
    yield
    assert (s.charges(), s.warnings()) == ({"search billed": 4}, set())


@scene
def searches_on_a_bill_count_where_the_usage_report_has_none(s):
    folder, gpt = s.source("openai"), {"model": "gpt-5.6-sol"}
    reports.openai_usage_csv(folder / "usage.csv", [s.usage(uncached=M, read=2 * M, **gpt)])
    costs = [s.cost("5", **gpt), s.cost("1", kind="read", **gpt), s.cost("2.5", kind="web_search")]
    reports.openai_cost_csv(folder / "cost.csv", costs)
    yield
    assert (s.tokens(), s.dollars()) == ((M, 2 * M, 0, 0), Decimal("8.5"))
    assert s.reconciliation() == {
        "1 uncached_input matches": (5, 5),
        "1 cache_read matches": (1, 1),
        "1 web_search bill_only": (None, Decimal("2.5")),
    }


@scene
def writes_beyond_all_reads_in_reach_are_wasted(s):
    days = [s.usage(1, written=10 * M, read=M), s.usage(2, written=M, read=2 * M), s.usage(3, written=3 * M)]
    console_usage(s.source("console") / "a.csv", days)
    yield
    assert s.sums("fct_wasted_writes", WASTE, "day(usage_date)") == {
        1: (7 * M, 0, 3 * M, 7),
        2: (0, 0, M, 0),
        3: (0, 3 * M, 0, 0),
    }


@scene
def another_key_may_have_read_a_write_but_no_other_workspace(s):
    rows = [
        s.usage(1, "12:00", key="writer", written=M, written_long=4 * M),
        s.usage(1, "13:00", key="reader", read=2 * M),
        s.usage(1, "13:00", workspace="Ads", read=9 * M),
        s.usage(1, "14:00", read=9 * M),
    ]
    console_usage(s.source("console") / "a.csv", rows)
    yield
    assert s.sums("fct_wasted_writes", WASTE) == (3 * M, 0, 2 * M, 1 + 2 * 4)


@scene
def a_report_with_nothing_cached_bounds_what_caching_could_save(s):
    console_usage(s.source("console", team="uncached") / "a.csv", [s.usage(uncached=10 * M, output=M)])
    yield
    advice = s.marts.row(
        "select action, savings_usd, is_upper_bound from fct_recommendations where team = 'uncached'"
    )
    assert list(advice.values()) == ["enable_caching", 38, True]


class BeijingDay(reports.Usage):
    @property
    def end(self):
        return self.start + timedelta(days=1)


def deepseek_day(path, day, **counts):
    row = BeijingDay(f"{day}T00:00:00+08:00", **{"read": 0, "output": 0} | counts)
    reports.deepseek_usage(path, [row])


@scene
def deepseeks_days_begin_in_beijing_and_yuan_are_no_dollars(s):
    s.month = s.month.replace(2026, 6)
    folder = s.source("deepseek", team="rest")
    deepseek_day(folder / "amount.csv", s.day(2), uncached=2 * M, read=M)
    reports.deepseek_cost(folder / "cost.csv", [s.cost("2.02", 2, model=reports.DEEPSEEK)], "CNY")
    usage = {"prompt_tokens": M, "completion_tokens": 0, "prompt_cache_hit_tokens": 0}
    body = {"object": "chat.completion", "id": "ds-1", "model": reports.DEEPSEEK, "usage": usage}
    s.log(s.call(1, "17:00", team="app") | {"response": body}, covered_by="deepseek")
    yield
    assert s.dollars("team || day(usage_date)") == {"app1": Decimal("0.14"), "rest2": Decimal("0.1428")}
    assert s.charges() == {"app estimate": Decimal("0.14"), "rest estimate": Decimal("0.1428")}
    assert s.sums("fct_reconciliation", "billed_amount billed_usd", where="currency = 'CNY'") == (
        Decimal("2.02"),
        None,
    )
    assert s.warnings() == {"other_currency"}


@scene
def deepseeks_old_and_new_exports_of_a_day_count_once(s):
    folder = s.source("deepseek")
    deepseek_day(folder / "new.csv", s.day(2), uncached=M)
    reports.deepseek_usage(folder / "old.csv", [s.usage(2, model=reports.DEEPSEEK, uncached=M)])
    yield
    assert s.tokens() == (M, 0, 0, 0)


built, test_scene = scene.tests()
