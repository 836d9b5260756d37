"""The page in Chromium. Expected figures come from the marts, or are worked out by hand."""

from datetime import date

import pytest

from cacheledger.marts import open_marts
from cacheledger.reporting.figures import count, dollars, percent
from cacheledger.reporting.report import cost, savings, waste
from cacheledger.reporting.totals import Filters, totals
from cacheledger.workspace import Workspace
from fixtures.page_workspaces import ODD_NAMES, spread_over_a_year
from support import Marts, cacheledger

BILLIONTHS = 10**9
PHONE = {"width": 360, "height": 740}


def expected(marts, where="true"):
    """Cost, hit rate, net savings and wasted writes, for usage that is exact and has a timeline."""

    def total(mart, expression):
        return marts.value(f"select {expression} from {mart} where {where}")

    unpriced = "+" if total("fct_cache_savings", "sum(unpriced_tokens)") else ""
    return [
        dollars(total("fct_cache_savings", "sum(cost_usd)")) + unpriced,
        percent(total("fct_cache_hit_rate", "sum(cache_read_tokens) / sum(total_input_tokens)")),
        dollars(total("fct_cache_savings", "sum(net_savings_usd)")),
        dollars(total("fct_wasted_writes", "sum(wasted_usd)")),
    ]


def test_the_headline_equals_the_marts_under_each_filter(open_report, demo):
    report = open_report(demo, timezone_id="America/Los_Angeles")
    first, last = demo.row("select min(usage_date) + 3, max(usage_date) - 5 from fct_cache_savings").values()
    model = demo.value("select max_by(model, cost_usd) from fct_cache_savings where team = 'research'")
    conditions, seen = ["true"], [report.headline()]
    assert seen[0] == expected(demo)
    for field, value, condition in [
        ("team", "research", "team ="),
        ("model", model, "model ="),
        ("since", first, "usage_date >="),
        ("until", last, "usage_date <="),
    ]:
        report.choose(**{field: value})
        conditions.append(f"{condition} '{value}'")
        assert report.headline() == expected(demo, " and ".join(conditions))
        assert report.headline() not in seen
        seen.append(report.headline())
    assert report.text("#scope").startswith(f"{first:%b} {first.day}")
    report.page.click("#clear")
    assert report.headline() == seen[0]


def test_rankings_equal_the_marts_and_sort_and_filter(open_report, demo):
    report = open_report(demo)
    ranked = "select team from fct_cache_savings group by 1 order by sum(cost_usd) desc"
    assert list(report.table("teams")) == demo.values(ranked)
    for team, (rate, amount, *rest) in report.table("teams").items():
        assert [amount, rate, *rest] == expected(demo, f"team = '{team}'")

    report.page.click("#models .more")
    assert set(report.table("models")) == set(demo.values("select model from fct_cache_savings"))
    report.page.click("#teams th >> text=Wasted")
    worst = demo.value("select team from fct_wasted_writes group by 1 order by sum(wasted_usd) desc limit 1")
    report.page.click("#teams td button >> nth=0")
    assert list(report.table("teams")) == [worst]


def test_charts_are_drawn_from_the_marts(open_report, demo):
    report = open_report(demo)
    report.choose(team="support")
    for chart, mart, expression in [
        ("hit", "fct_cache_hit_rate", "sum(cache_read_tokens) / sum(total_input_tokens)"),
        ("savings", "fct_cache_savings", f"sum(net_savings_usd) * {BILLIONTHS}"),
        ("waste", "fct_wasted_writes", f"sum(wasted_usd) * {BILLIONTHS}"),
    ]:
        days = (
            f"select {expression} from {mart} where team = 'support' group by usage_date order by usage_date"
        )
        drawn = [value for value in report.chart(chart) if value is not None]
        assert drawn == pytest.approx([float(value) for value in demo.values(days)])
        inked = report.page.locator(f"#{chart}-chart").evaluate(
            """canvas => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data
                .filter((value, i) => i % 4 === 3 && value).length / (canvas.width * canvas.height)"""
        )
        assert inked > 0.15  # the axes alone ink far less


def test_writes_misses_fixes_and_gaps_equal_the_marts(open_report, demo):
    report = open_report(demo)
    for words, column in [("Read back", "read_back_tokens"), ("Never read", "wasted_tokens")]:
        tokens = demo.value(f"select sum({column}) from fct_wasted_writes")
        assert report.table("fates")[words][0] == count(tokens)
    reasons = "select sum(wasted_usd) from fct_waste_reasons group by waste_reason order by 1 desc"
    assert [row[1] for row in report.table("reasons").values()] == list(map(dollars, demo.values(reasons)))

    causes = demo.rows(
        """select sum(miss_count) as calls, sum(rebuild_cost_usd) as most,
            sum(rebuild_cost_usd) filter (not is_upper_bound) as least
        from fct_miss_causes group by miss_cause order by most desc"""
    )
    assert {cause["least"] is None for cause in causes} == {True, False}
    for (calls, shown), cause in zip(report.table("misses").values(), causes, strict=True):
        least, most = cause["least"], cause["most"]
        start = "" if least == most else "up to " if least is None else f"{dollars(least)} to "
        assert (calls, shown) == (count(cause["calls"]), start + dollars(most))

    report.page.click("#fixes .more")
    fixes = demo.rows("from fct_recommendations order by rank")
    assert report.page.locator(".worth").all_text_contents() == [
        ("up to " if fix["is_upper_bound"] else "") + dollars(fix["savings_usd"]) for fix in fixes
    ]
    assert dollars(sum(fix["sure_savings_usd"] for fix in fixes)) in report.text("#fixes")
    unpriced = demo.value("select sum(unpriced_tokens) from fct_cache_savings")
    assert f"{unpriced:,} tokens of in-house-ranker" in report.text("#gaps")
    assert "spent" not in report.text("body").lower()


def test_figures_are_worded_as_in_the_terminal(open_report, edge_cases):
    report = open_report(edge_cases)
    report.page.click("#teams .more")
    teams = report.table("teams")
    assert teams["uncached"] == ["0.0%", "$4.00", "–", "caching not used"]
    assert teams["unpriced"][:3] == ["50.0%", "unknown", "unknown"]
    assert teams["part priced"][1] == "$4.00+"
    assert teams["tiny"][1] == "$0.0044"
    assert teams["half a cent"][1] == "$1.01"
    assert teams["totals"][3] == "$0.00 to $3.00"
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
    report.choose(team="totals")
    assert 3 * BILLIONTHS in report.chart("waste", dataset=1)
    assert "0.0% of written" not in report.text("#headline")


def test_every_teams_figures_equal_the_terminals(open_report, edge_cases):
    report = open_report(edge_cases)
    report.page.click("#teams .more")
    with open_marts(Workspace(edge_cases.folder)) as db:
        rows = [row for row in totals(db, ["team"], Filters()).rows if row["billing"] == "per_token"]
    printed = {
        row["team"]: [percent(row["cache_hit_rate"]), cost(row), savings(row), waste(row)] for row in rows
    }
    drawn = {team: [text.replace("–", "-") for text in row] for team, row in report.table("teams").items()}
    assert drawn == printed
    assert drawn["unpriced writes"][3] == "unknown"


def test_a_flat_plans_dollars_stay_apart(open_report, edge_cases):
    report = open_report(edge_cases)
    report.choose(team="both")
    assert report.headline()[0] == "$2.00"
    assert "$100.00 at list prices, not billed" in report.text("#notice")
    report.choose(billing="subscription")
    assert report.headline()[0] == "$100.00"
    assert "not billed" in report.text("#verdict")
    report.choose(team="uncached")
    assert report.headline()[0] == "$4.00"
    assert report.page.input_value("[name=billing]") == "per_token"
    assert report.page.is_hidden("#notice")


def test_names_stay_text(open_report, edge_cases):
    report = open_report(edge_cases, *(f"--team={name}" for name in ODD_NAMES), viewport=PHONE)
    assert set(report.table("teams")) == set(ODD_NAMES)
    for name in ODD_NAMES:
        assert name in report.text("header")
        report.choose(team=name)
        assert list(report.table("teams")) == [name]
        assert name in report.text("#fixes")
        assert report.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
    assert report.page.locator("img").count() == 0


def test_dark_mode_recolours_the_page_and_its_charts(open_report, demo):
    page = open_report(demo, color_scheme="light").page
    colours = """[getComputedStyle(document.body).backgroundColor,
        Chart.getChart("hit-chart").data.datasets[0].borderColor]"""
    light = page.evaluate(colours)
    page.emulate_media(color_scheme="dark")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    assert not set(light) & set(page.evaluate(colours))


def test_a_preview_without_scripts_has_the_headline(open_report, demo):
    text = open_report(demo, java_script_enabled=False).text("body")
    assert all(figure in text for figure in expected(demo))


def test_no_usage_is_said_in_words(open_report, demo, tmp_path):
    report = open_report(demo)
    report.choose(team="support", model="in-house-ranker")
    assert report.text("#empty") == "No usage matches."
    assert report.page.is_hidden("main")
    assert open_report(demo, "--team", "nobody").text("#empty") == "No usage matches."
    cacheledger(tmp_path, "init")
    cacheledger(tmp_path, "build")
    cacheledger(tmp_path, "publish")
    assert open_report(Marts(tmp_path)).text("#empty") == "No usage is loaded yet."


@pytest.fixture(scope="module")
def year(demo, tmp_path_factory):
    return spread_over_a_year(demo, tmp_path_factory.mktemp("year"), models_a_team=1)


def test_a_year_of_200_teams_goes_by_weeks_with_the_same_sums(open_report, year):
    report = open_report(year)
    assert report.headline() == expected(year)
    assert len(report.chart("savings")) == 53
    report.page.click("#teams .more")
    assert len(report.table("teams")) == 200

    report.choose(since=date(2026, 3, 4), until=date(2026, 3, 10))
    assert report.headline() == expected(year, "usage_date between '2026-03-02' and '2026-03-15'")
    assert report.text("#scope").split()[:8] == ["Mar", "2", "–", "15,", "2026", "·", "in", "whole"]


def test_a_year_of_one_team_is_drawn_by_weeks_and_filtered_by_days(open_report, year):
    report = open_report(year, "--team", "team-7")
    weeks = year.values(
        f"""select coalesce(sum(wasted_usd), 0) * {BILLIONTHS} from fct_wasted_writes where team = 'team-7'
        group by date_trunc('week', usage_date) order by min(usage_date)"""
    )
    assert [value or 0 for value in report.chart("waste")] == pytest.approx(list(map(float, weeks)))
    report.choose(since=date(2026, 3, 4), until=date(2026, 3, 10))
    assert len(report.chart("waste")) == 7
    assert report.headline() == expected(
        year, "team = 'team-7' and usage_date between '2026-03-04' and '2026-03-10'"
    )
