"""The page as a reader uses it: its wording, its address, the keyboard, spreadsheets and print."""

from decimal import Decimal

import pytest

from fixtures.browsers import Chromium
from fixtures.page_workspaces import ODD_NAMES
from support import Marts, cacheledger

BILLIONTHS = 10**9


def test_unknowns_estimates_and_ranges_are_marked(open_report, edge_cases):
    report = open_report(edge_cases)
    teams = report.table("left")
    assert teams["uncached"] == ["0.0%", "$4.00", "–", "caching not used"]
    assert teams["unpriced"][:3] == ["50.0%", "unknown", "unknown"]
    assert teams["unpriced writes"][3] == "unknown"
    assert teams["part priced"][1] == "$4.00+"
    assert teams["tiny"][1] == "$0.0044"
    assert teams["half a cent"][1] == "$1.01"
    assert teams["totals"][3] == "$0.00 to $3.00"
    assert teams["bill"][0].startswith("~")
    assert teams["bill"][1:3] == ["$15.34", "~$27.00"]
    assert teams["=1+1"] == ["0.0%", "$1.50", "-$0.30", "$0.30"]

    for team, verdict in [
        ("=1+1", "Caching cost $0.30 more than it saved. Dollars are list prices."),
        ("uncached", "Caching was not used. Dollars are list prices."),
        ("unpriced", "What caching saved is unknown."),
    ]:
        report.choose(team=team)
        assert report.text("#verdict") == verdict
    assert set(report.chart("savings")) == {None}


def test_totals_say_what_cannot_be_known_and_what_to_do(open_report, edge_cases):
    report = open_report(edge_cases)
    report.choose(team="totals")
    assert 3 * BILLIONTHS in report.chart("waste", dataset=1)
    assert "0.0% of written" not in report.text("#headline")
    assert report.text("#misses").startswith("Misses cannot be known")
    assert "Load a log of the calls" in report.text("#gaps")
    assert edge_cases.value(
        "select any_value(remedy) from fct_data_issues where issue = 'tokens_from_bill'"
    ) in report.text("#gaps")
    report.choose(team="both")
    assert report.text("#misses") == "No miss was found in the logged calls."


def test_a_flat_plans_dollars_stay_apart(open_report, edge_cases):
    report = open_report(edge_cases)
    everything = report.headline()
    report.choose(team="plan")
    assert "not billed" in report.text("#verdict")
    report.choose(team="All teams")
    assert report.headline() == everything

    report.choose(team="both")
    assert report.headline()[0] == "$2.00"
    assert "$100.00 at list prices, not billed" in report.text("#notice")
    report.choose(billing="Flat plans")
    assert report.headline()[0] == "$100.00"
    report.choose(team="uncached")
    assert report.headline()[0] == "$4.00"
    assert not report.text("#notice")


def test_a_link_and_back_restore_the_filters(open_report, demo):
    report = open_report(demo)
    everything = report.headline()
    report.click("#left-row-support")
    team = report.headline()
    report.click("#left-row-support-triage")  # the ranking has moved on to workloads
    report.choose(span="Last 7 days")
    chosen, chips = report.headline(), report.texts("#chips button")
    assert chips[:2] == ["Team: support", "Workload: support-triage"]
    assert everything != team != chosen
    link = report.run("() => location.href")

    report.run("() => history.go(-2)")
    report.browser.wait_until("() => document.querySelectorAll('#chips button').length === 1")
    assert report.headline() == team
    report.click("#chip-team")
    assert report.headline() == everything

    report.browser.open(link)
    assert (report.headline(), report.texts("#chips button")) == (chosen, chips)
    report.click("#clear")
    assert report.headline() == everything


def test_a_click_on_a_chart_chooses_that_day(open_report, demo):
    report = open_report(demo)
    report.click("#cost-chart")
    report.browser.wait_until("() => location.hash.includes('since')")
    assert len(report.chart("cost")) == 1
    assert report.rows("effects")


def test_a_link_that_the_file_cannot_follow_says_so(open_report, demo):
    report = open_report(demo)
    everything = report.headline()
    report.follow(user_name="someone", since="soon", left_by="constructor", left_order="__proto__")
    assert report.headline() == everything
    assert "user_name, which this file lacks" in report.text("#notice")
    report.follow(team="nobody")
    assert report.text("#empty") == "No usage matches."
    assert not report.headline()


def test_sorting_keeps_the_keyboards_focus(open_report, demo):
    report = open_report(demo)
    report.run("() => document.getElementById('left-sort-1').focus()")
    for is_descending in (True, False):
        report.browser.press_enter()
        rates = [float(row[1].rstrip("%")) for row in report.rows("left")]
        assert rates == sorted(rates, reverse=is_descending)


def test_downloads_hold_every_chosen_row_exactly(open_report, demo):
    report = open_report(demo)
    models = {row["model"]: row["cost_usd"] for row in report.download("#right-download")}
    for row in demo.rows("select model, round(sum(cost_usd), 6) as usd from fct_usage group by 1"):
        assert (round(Decimal(text), 6) if (text := models[row["model"]]) else None) == row["usd"]

    report.choose(team="support")
    rows = report.download("#download")
    assert {row["team"] for row in rows} == {"support"}
    tokens = demo.value("select sum(total_input_tokens) from fct_usage where team = 'support'")
    assert sum(int(row["total_input_tokens"]) for row in rows) == tokens


def copied(report, selector):
    select = """(selector) => {
        getSelection().selectAllChildren(document.querySelector(selector));
        addEventListener("copy", (event) => (window.copied = event.clipboardData.getData("text/plain")));
    }"""
    report.run(select, selector)
    report.browser.press_copy()
    return [line.split("\t") for line in report.run("() => window.copied").splitlines()]


def test_spreadsheets_get_columns_under_their_headings_and_no_formula(open_report, edge_cases):
    report = open_report(edge_cases)
    report.show_all("left")
    report.click("h1")
    headings, *rows = copied(report, "#left tbody")
    assert headings == ["Team", "Hit rate", "Cost", "Net savings", "Waste"]
    assert {len(row) for row in rows} == {5}
    assert ["'=1+1", "0.0%", "$1.50", "-$0.30", "$0.30"] in rows

    teams = {row["team"]: row for row in report.download("#left-download")}
    assert teams["'=1+1"]["net_savings_usd"] == "-0.3"
    assert {"x';'@drop, \"table\"", "研究 équipe"} <= teams.keys()


def test_print_has_the_rows_that_the_screen_folds(open_report, demo):
    report = open_report(demo)
    counted = "() => ['#right tbody tr', '#fixes li'].map((rows) => document.querySelectorAll(rows).length)"
    on_screen = report.run(counted)
    report.run(f"() => addEventListener('beforeprint', () => (window.printed ??= ({counted})()))")
    report.browser.print()
    whole = [
        demo.value(f"select count(distinct {rows}")
        for rows in ("model) from fct_usage", "rank) from fct_recommendations")
    ]
    assert report.run("() => window.printed") == whole != on_screen
    assert report.run(counted) == on_screen


def test_names_stay_text_and_fit_a_phone(open_report, edge_cases):
    report = open_report(edge_cases, *(f"--team={name}" for name in ODD_NAMES), width=360)
    assert set(report.table("left")) == set(ODD_NAMES)
    for name in ODD_NAMES:
        assert name in report.text("header div")
        report.choose(team=name)
        assert report.texts("#chips button") == [f"Team: {name}"]
        assert name in report.text("#fixes")
        assert report.run("() => document.documentElement.scrollWidth <= innerWidth")
    assert report.run("() => document.images.length") == 0


def test_dark_mode_recolours_the_page_and_its_charts(open_report, browser, demo):
    if not isinstance(browser, Chromium):
        pytest.skip("only Chromium's driver can change the colour scheme")
    report = open_report(demo)
    colours = """() => [getComputedStyle(document.body).backgroundColor,
        Chart.getChart("hit-chart").data.datasets[0].borderColor]"""
    light = report.run(colours)
    browser.page.emulate_media(color_scheme="dark")
    report.run("() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    dark = report.run(colours)
    browser.page.emulate_media(color_scheme="light")
    assert not set(light) & set(dark)


@pytest.fixture(scope="session")
def nothing_loaded(tmp_path_factory, scratch_home):
    folder = tmp_path_factory.mktemp("empty")
    for command in ("init", "build", "publish"):
        cacheledger(folder, command)
    return Marts(folder)


def test_no_usage_is_said_in_words(open_report, demo, nothing_loaded):
    assert open_report(demo, "--team", "nobody").text("#empty") == "No usage matches."
    assert open_report(nothing_loaded).text("#empty") == "No usage is loaded yet."
