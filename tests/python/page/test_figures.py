"""Under every filter, the page's figures equal the marts, `advise` and `compare`."""

from datetime import date, timedelta

import duckdb
import pytest

from cacheledger.reporting.advice import recommendations, worth
from cacheledger.reporting.comparison import compare
from cacheledger.reporting.figures import count, dollars, percent
from cacheledger.reporting.page.detail import DIMENSIONS
from cacheledger.reporting.prompt_parts import dearest_parts
from cacheledger.reporting.report import cost, savings, waste
from cacheledger.reporting.slices import Filters
from cacheledger.reporting.totals import totals
from fixtures.page_workspaces import build_200_teams, build_mended
from support import SHARED, needs_shared, run

BILLIONTHS = 10**9
DAY = timedelta(days=1)


def connect(marts):
    return duckdb.connect(marts.folder / "marts.duckdb", read_only=True)


@pytest.fixture
def db(demo):
    with connect(demo) as db:
        yield db


def filters_of(choices):
    values = {name: [value] for name, value in choices.items() if name not in ("since", "until")}
    return Filters(choices.get("since"), choices.get("until"), values)


def figures(row):
    """Cost, hit rate, net savings and waste, as the terminal words them. Waste has idle storage too."""
    if row["idle_storage_usd"]:
        row = row | {"wasted_usd": (row["wasted_usd"] or 0) + row["idle_storage_usd"]}
    return [
        cost(row),
        percent(row["cache_hit_rate"]),
        savings(row).replace("-", "–", savings(row) == "-"),
        waste(row),
    ]


def ranked(report, name):
    return {key: [rest[-3], rest[-4], *rest[-2:]] for key, *rest in report.rows(name)}


def sums(db, sql):
    """The sums of each group of rows, in no order."""
    return sorted([count(number), dollars(amount)] for number, amount in db.execute(sql).fetchall())


def assert_equals_the_marts(report, db, filters):
    (total,) = totals(db, [], filters).rows
    assert report.headline() == figures(total)
    assert ranked(report, "right") == {
        row["model"]: figures(row) for row in totals(db, ["model"], filters).rows
    }

    chosen = f"semi join {filters.calls} using (call_id)"
    reasons = (
        f"select sum(wasted_tokens), sum(wasted_usd) from fct_cache_writes {chosen} where wasted_tokens > 0"
    )
    assert sorted(row[1:] for row in report.rows("reasons")) == sums(db, f"{reasons} group by waste_reason")
    misses = f"select count(*), sum(rebuild_cost_usd) from fct_cache_misses {chosen} group by miss_cause"
    assert sorted([row[1], row[2].split()[-1]] for row in report.rows("misses")) == sums(db, misses)
    breaks = f"""select sum(lost_tokens), sum(lost_usd) from fct_prefix_breaks where {filters.sql}
        group by team, workload, break_kind, break_at, break_detail"""
    assert sorted(row[-2:] for row in report.rows("breaks")) == sums(db, breaks)
    sizes = f"""select sum(request_count), sum(cost_usd) from fct_context_usage where {filters.sql}
        group by context"""
    assert sorted([row[1], row[2].rstrip("+")] for row in report.rows("contexts")) == sums(db, sizes)
    parts = [[count(part["tokens"]), dollars(part["cost_usd"])] for part in dearest_parts(db, filters, 100)]
    assert sorted(row[-2:] for row in report.rows("parts")) == sorted(parts)
    assert_fixes_equal_advise(report, db, filters)


def assert_fixes_equal_advise(report, db, filters):
    advice = recommendations(db, filters)
    fixes = [fix for fix in advice if not fix["is_fixed"]]
    report.show_all("fixes")
    assert report.texts("#fixes .worth") == [worth(fix) for fix in fixes]
    assert report.texts("#fixes h3") == [fix["summary"] for fix in fixes]
    assert report.texts("#fixed h3") == [fix["summary"] for fix in advice if fix["is_fixed"]]


def some_dates(demo):
    first = demo.value("select min(usage_date) from fct_usage")
    return {"since": first + 11 * DAY, "until": first + 22 * DAY}


def test_under_no_filter_dates_and_each_dimension(open_report, demo, db):
    report = open_report(demo, "--names")
    dates = some_dates(demo)
    cases = [{}, dates, {"since": dates["since"]}, {"until": dates["since"]}, {"user_name": ""}]
    for name in DIMENSIONS:
        for value in demo.values(
            f"select {name} from fct_usage where {name} != '' group by 1 order by sum(cost_usd) desc limit 1"
        ):
            cases.append({name: value} | dates)
    cases += [{"team": team} | dates for team in demo.values("select distinct team from fct_usage")]
    cases += demo.rows(
        "select team, model, user_name from fct_usage where user_name != '' order by all limit 1"
    )
    for choices in cases:
        report.follow(**choices)
        assert_equals_the_marts(report, db, filters_of(choices))


def test_a_page_made_with_filters(open_report, demo, db):
    dates = some_dates(demo)
    report = open_report(demo, "--team=support", *(f"--{name}={day}" for name, day in dates.items()))
    assert report.texts("#fixes .worth")
    assert_equals_the_marts(report, db, filters_of({"team": "support"} | dates))


def test_a_ranking_by_each_dimension(open_report, demo, db):
    report = open_report(demo, "--names")
    offered = report.run("() => [...document.querySelector('#left-by').options].map((each) => each.value)")
    assert {"team", "workload", "user_name", "api_key", "source"} <= set(offered)
    for name in offered:
        report.follow(left_by=name)
        rows = totals(db, [name], Filters()).rows
        assert ranked(report, "left") == {row[name] or "(none)": figures(row) for row in rows}


def test_conversations(open_report, demo, db):
    report = open_report(demo)
    choices = {"team": "research"} | some_dates(demo)
    report.follow(**choices)
    rows = totals(db, ["conversation_id"], filters_of(choices)).rows
    assert ranked(report, "conversations") == {
        r["conversation_id"]: figures(r) for r in rows if r["conversation_id"]
    }


def test_charts(open_report, demo):
    report = open_report(demo)
    report.choose(team="support")
    for chart, expression in [
        ("cost", f"sum(cost_usd) * {BILLIONTHS}"),
        ("hit", "sum(cache_read_tokens) / sum(total_input_tokens)"),
        ("savings", f"sum(net_savings_usd) * {BILLIONTHS}"),
        ("waste", f"sum(wasted_usd) * {BILLIONTHS}"),
    ]:
        days = f"""select {expression} from fct_usage where team = 'support'
            group by usage_date order by usage_date"""
        assert report.chart(chart) == pytest.approx([float(value) for value in demo.values(days)])
        inked = """(id) => {
            const canvas = document.getElementById(id), { width, height } = canvas;
            const pixels = canvas.getContext("2d").getImageData(0, 0, width, height).data;
            return pixels.filter((value, i) => i % 4 === 3 && value).length / (width * height);
        }"""
        assert report.run(inked, f"{chart}-chart") > 0.1  # the axes alone ink far less


def assert_effects_equal_compare(report, db, first, last, before, choices):
    found = compare(db, Filters(before, first - DAY), Filters(first, last), filters_of(choices))
    shown = [change.removeprefix("+") for _, change in report.rows("effects")]
    assert shown == [dollars(effect["usd"]) for effect in found.effects]
    earlier, later = (side["cost_usd"] for side in found.sides)
    assert report.text("#change b").removeprefix("+") == f"{dollars(later - earlier)}: "
    return earlier


def test_the_change_from_the_period_before_equals_compare(open_report, demo, db):
    report = open_report(demo)
    last = demo.value("select max(usage_date) from fct_usage")
    assert_effects_equal_compare(report, db, last - 6 * DAY, last, last - 13 * DAY, {})
    assert not report.texts(".before")

    monday = last - (last.weekday() + 7) * DAY
    assistant = {"team": "support", "workload": "support-assistant"}
    for choices in [{}, {"team": "support"}, {"model": "claude-opus-5-5"}, assistant]:
        for days in (1, 7):
            end = monday + (days - 1) * DAY
            report.follow(since=monday, until=end, **choices)
            earlier = assert_effects_equal_compare(report, db, monday, end, monday - days * DAY, choices)
            assert f"from {dollars(earlier)}" in report.texts(".before")[0]


@pytest.mark.parametrize(
    ("days", "choices"), [(3, {}), (7, {"team": "platform", "model": "claude-opus-5-5"})]
)
def test_effects_that_the_file_lacks_are_not_guessed(open_report, demo, days, choices):
    report = open_report(demo)
    last = demo.value("select max(usage_date) from fct_usage")
    first = last - (days - 1) * DAY
    report.follow(since=first, **choices)
    assert f"--before {first - days * DAY}..{first - DAY} --after {first}..{last}" in report.text("#effects")
    where = Filters(first - days * DAY, first - DAY, filters_of(choices).values).sql
    assert f"from {dollars(demo.value(f'select sum(cost_usd) from fct_usage where {where}'))}" in report.text(
        "#change"
    )


def test_alerts_and_the_achievable_hit_rate(open_report, demo):
    report = open_report(demo)
    for choices in [{}, {"team": "support"}, {"team": "analytics"} | some_dates(demo)]:
        report.follow(**choices)
        where = filters_of(choices).sql
        report.show_all("alerts")
        messages = f"""select replace(max_by(message, usage_date), '`', '')
            from (select *, alert_date as usage_date from fct_alerts) where {where}
            group by alert, team, model, subject"""
        assert sorted(report.texts("#alerts li > :last-child")) == sorted(demo.values(messages))
        rate = f"""select sum(coalesce(achievable_read_tokens, cache_read_tokens)) / sum(total_input_tokens)
            from fct_usage where {where}"""
        assert f"{percent(demo.value(rate))} achievable" in report.text("#headline")
    report.follow(team="legal")
    assert "achievable" not in report.text("#headline")
    assert "cannot be known" in report.text("#breaks")


def test_idle_storage_counts_in_the_ranking_of_waste(open_report, demo):
    report = open_report(demo)
    report.click("#left-sort-4")
    worst = "select team from fct_usage group by 1 order by sum({}) desc limit 1"
    assert report.rows("left")[0][0] == demo.value(worst.format("wasted_usd + idle_storage_usd"))
    assert report.rows("left")[0][0] != demo.value(worst.format("wasted_usd"))


def test_every_teams_figures_are_worded_as_in_the_terminal(open_report, edge_cases):
    with connect(edge_cases) as db:
        rows = [row for row in totals(db, ["team"], Filters()).rows if row["billing"] == "per_token"]
    printed = {row["team"]: figures(row) for row in rows}
    printed["bill"][1] = f"~{printed['bill'][1]}"
    assert ranked(open_report(edge_cases), "left") == printed


@pytest.fixture(scope="session")
def mended(tmp_path_factory, scratch_home):
    return build_mended(tmp_path_factory.mktemp("mended"))


def test_a_problem_is_fixed_only_in_dates_that_reach_its_end(open_report, mended):
    problem = mended.row("from fct_fixed_problems order by rank limit 1")
    eve = problem["fixed_on"] - DAY
    with connect(mended) as db:
        report = open_report(mended)
        assert_fixes_equal_advise(report, db, Filters())
        assert f"saved about {dollars(problem['saved_since_usd'])}" in report.text("#fixed")
        report.choose(until=eve)
        assert_fixes_equal_advise(report, db, Filters(until=eve))
        assert problem["summary"] in report.text("#fixes")
        assert "This was fixed on" in report.text("#fixes")

        report = open_report(mended, f"--until={eve}")
        assert_fixes_equal_advise(report, db, Filters(until=eve))
        assert "This was fixed on" not in report.text("#fixes")  # that day is outside the file


@pytest.fixture(scope="session")
def developer(tmp_path_factory, scratch_home):
    return run(tmp_path_factory.mktemp("developer"), SHARED / "samples/claude_code")


@needs_shared
def test_one_developer_sees_projects_and_context_sizes(open_report, developer):
    report = open_report(developer)
    with connect(developer) as db:
        assert_equals_the_marts(report, db, Filters())
        projects = totals(db, ["project"], Filters()).rows
    assert sorted(ranked(report, "left").values()) == sorted(map(figures, projects))
    assert report.rows("left")[0][0] == projects[0]["project"].rpartition("/")[2]
    estimates = (
        "select sum(estimated_savings_usd) from fct_context_estimates group by estimate order by 1 desc"
    )
    assert report.texts("#estimates .worth") == [
        f"about {dollars(usd)}" for usd in developer.values(estimates)
    ]
    sizes = "select context from fct_context_usage group by context order by min(above_tokens)"
    assert list(report.table("contexts")) == developer.values(sizes)
    assert "team" not in report.run("() => document.body.innerText").lower()


@pytest.fixture(scope="session")
def year(tmp_path_factory, scratch_home):
    return build_200_teams(tmp_path_factory.mktemp("year"))


@pytest.mark.slow
def test_a_year_of_200_teams_goes_by_weeks_with_the_same_sums(open_report, page_file, year):
    report = open_report(year)
    assert page_file(year).stat().st_size < 5_000_000
    assert len(report.chart("savings")) == 53
    assert len(report.rows("left")) == 200
    with connect(year) as db:
        assert_equals_the_marts(report, db, Filters())

        report.choose(since=date(2026, 3, 4), until=date(2026, 3, 10))
        assert report.text("#scope").startswith("Mar 2 – 15, 2026 · in whole weeks")
        assert_equals_the_marts(report, db, Filters(date(2026, 3, 2), date(2026, 3, 15)))

        report.choose(span="Oct 2026", team="team-7")
        first, last, team = date(2026, 10, 1), date(2026, 10, 31), {"team": "team-7"}
        assert_equals_the_marts(report, db, filters_of(team | {"since": first, "until": last}))
        assert_effects_equal_compare(report, db, first, last, date(2026, 9, 1), team)
        assert report.rows("conversations")


@pytest.mark.slow
def test_a_year_of_one_team_is_drawn_by_weeks_and_filtered_by_days(open_report, year):
    report = open_report(year, "--team", "team-7")
    weeks = f"""select sum(cost_usd) * {BILLIONTHS} from fct_usage where team = 'team-7'
        group by date_trunc('week', usage_date) order by min(usage_date)"""
    assert report.chart("cost") == pytest.approx(list(map(float, year.values(weeks))))
    report.choose(since=date(2026, 3, 4), until=date(2026, 3, 10))
    assert len(report.chart("cost")) == 7
