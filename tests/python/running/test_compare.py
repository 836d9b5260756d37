"""`compare`, `cost_jump` and `check --min-hit-rate`. Each team is one case.

Per million tokens, Opus 5.5 costs $4 uncached, $0.20 read, $5 written, $8 written for an hour and $20 output.
Haiku 4.5 costs $1, $0.10, $1.25, $2 and $5.
"""

import json
from decimal import Decimal

import pytest

from fixtures.calls import DAY, call
from support import cacheledger, run, write_jsonl

M = 10**6
HAIKU, SONNET = "claude-haiku-4-5", "claude-sonnet-4-5"
USUAL = {"uncached": M, "read": 8 * M, "write": M, "output": M}  # $30.60 on Opus, and $8.05 on Haiku
FIRST, SECOND = "2026-12-07", "2026-12-08"
CHANGES = {  # the first day's calls, the second's, and the effects
    "same": ([USUAL], [USUAL], (0, 0, 0, 0)),
    "busier": ([USUAL], [USUAL] * 3, ("61.2", 0, 0, 0)),
    "wordier": ([USUAL], [USUAL | {"output": 2 * M}], (20, 0, 0, 0)),
    "fixed": ([{"write": 10 * M}], [{"write": M, "read": 9 * M}], (0, 0, "-43.2", 0)),
    "broken": ([{"write": M, "read": 9 * M}], [{"uncached": 10 * M}], (0, 0, "33.2", 0)),
    "longer_lived": ([{"write": M}], [{"long": M}], (0, 0, 3, 0)),
    "switched": ([USUAL], [USUAL | {"model": HAIKU}], (0, "-22.55", 0, 0)),
    "switched_and_broken": (
        [{"uncached": M, "read": 9 * M}],
        [{"uncached": 9 * M, "read": M, "model": HAIKU}],
        (0, "-3.9", "7.2", 0),
    ),
    "manual": ([{"uncached": 10 * M}], [{"uncached": 10 * M, "read": 10 * M}], (40, 0, -38, 0)),
    "discounted": ([USUAL | {"model": SONNET}], [USUAL | {"model": SONNET}], (0, 0, 0, "-12.075")),
    "cheaper_reads": (
        [USUAL | {"model": "house"}],
        [USUAL | {"model": "house"}],
        (0, 0, 0, "-3.2"),
    ),
    "started": ([], [USUAL], ("30.6", 0, 0, 0)),
    "stopped": ([USUAL], [], ("-30.6", 0, 0, 0)),
    "partly_unpriced": ([USUAL], [USUAL, {"uncached": M, "model": "nameless"}], (0, 0, 0, 0)),
}
PRICES = f"""model,valid_from,valid_to,discount_percent,input_rate,read_rate,write_rate,output_rate
{SONNET},{SECOND},,50,,,,
house,,{FIRST},,1,0.5,1.25,2
house,{SECOND},,,1,0.1,1.25,2
"""
JUMPS = {  # a usual call, and the calls of the fifth day
    "volume": (USUAL, [USUAL] * 100),
    "model_mix": (USUAL | {"model": HAIKU}, [USUAL]),
    "caching": ({"read": 9 * M, "write": M}, [{"write": 10 * M}]),
}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    lines = [
        # In small calls, below any long-context rate.
        call(day * DAY, team=team, client_version=f"v{day + 1}", tags={"day": f"{day}"}, **small)
        for team, (*days, _) in CHANGES.items()
        for day, calls in enumerate(days)
        for counts in calls
        for small in [{key: it if key == "model" else it // 100 for key, it in counts.items()}] * 100
    ]
    lines += [call(day * DAY, team="unpriced", uncached=M, model="nameless") for day in (0, 1)]
    lines += [call(0, team="odd", read=7, write=11), call(DAY, team="odd", read=13, long=3, model=HAIKU)]
    for cause, (usual, last) in JUMPS.items():
        lines += [call((day - 30) * DAY, team=cause, **usual) for day in range(4)]
        lines += [call(-26 * DAY, team=cause, **counts) for counts in last]
    lines += [call((day - 60) * DAY, team="grown", api_key="old", **USUAL) for day in range(5)]
    lines += [call(-56 * DAY, team="grown", api_key="new", uncached=100 * M)]
    lines += [
        call(0, team="mixed", api_key="large", read=99 * M),
        call(0, team="mixed", api_key="broken", write=M),
        call(0, team="mixed", api_key="tiny", uncached=10),
    ]
    write_jsonl(folder / "calls.jsonl", lines)
    (folder / "totals.csv").write_text(f"time,model,prompt,answer\n{FIRST}T10:00:00Z,gpt-4o,5000,5\n")
    (folder / "cacheledger.toml").write_text(
        '[sources.blind]\npath = "totals.csv"\nteam = "blind"\ninput_includes_cache = true\n'
        'fields = { timestamp = "time", model = "model", '
        'input_tokens = "prompt", output_tokens = "answer" }\n'
        "[alerts]\nstale_after_days = 36500\n"
    )
    (folder / "prices.csv").write_text(PRICES)
    return run(folder, folder / "calls.jsonl", folder / "totals.csv")


def compare(marts, *options, before=FIRST, after=SECOND, status=0):
    return cacheledger(marts.folder, "compare", "--before", before, "--after", after, *options, status=status)


def effects(marts, *options, **sides):
    rows = json.loads(compare(marts, "--format", "json", *options, **sides).stdout, parse_float=Decimal)
    assert [row["effect"] for row in rows] == ["volume", "model_mix", "caching", "price"]
    return [row["usd"] for row in rows]


@pytest.mark.parametrize("team", CHANGES)
def test_each_change_shows_as_its_own_effect(marts, team):
    assert effects(marts, "--where", f"team={team}") == [Decimal(usd) for usd in CHANGES[team][2]]


@pytest.mark.parametrize(
    ("before", "after"),
    [("version=v1", "version=v2"), ("tag:day=0", "tag:day=1"), (f"..{FIRST}", f"{SECOND}..2026-12")],
)
def test_a_side_is_any_slice(marts, before, after):
    assert effects(marts, "--team", "manual", before=before, after=after) == [40, 0, -38, 0]


@pytest.mark.parametrize("where", ["true", "team = 'odd'"])
def test_effects_add_up_exactly(marts, where):
    difference = marts.value(
        f"""select sum(if(usage_date = '{SECOND}', cost_usd, -cost_usd)) from fct_usage
        where usage_date >= '{FIRST}' and {where}"""
    )
    assert sum(effects(marts, *(["--team", "odd"] * (where != "true")))) == difference


def test_the_text_says_what_could_mislead(marts):
    longer = compare(marts, "--team", "same", after="2026-12").stdout
    assert "+$30.60" in longer and "The cost of a day went from $30.60 to $30.60" in longer
    assert "1,000,000 tokens have no price" in compare(marts, "--team", "partly_unpriced").stdout
    assert "No usage matches --before" in compare(marts, "--team", "started").stdout


def test_an_unknown_difference_is_an_error(marts):
    assert "has a price" in compare(marts, "--team", "unpriced", status=1).stderr
    assert "No usage matches" in compare(marts, "--team", "nobody", status=1).stderr


@pytest.mark.parametrize("side", ["last week", "..", "", f"{SECOND}..{FIRST}", "colour=red", "2026-13"])
def test_a_bad_side_is_refused(marts, side):
    assert "--before" in compare(marts, before=side, status=2).stderr


def test_a_jump_in_cost_names_its_cause(marts):
    jumps = marts.rows("from fct_alerts where alert = 'cost_jump' and alert_date < '2026-12-01'")
    causes = {(jump["team"], jump["subject"]): jump["message"].split("cause is ")[1] for jump in jumps}
    assert causes == {
        ("volume", "call_log"): "volume, which would add $3029.40 if nothing else had changed.",
        ("model_mix", "call_log"): "model_mix, which would add $22.55 if nothing else had changed.",
        ("caching", "call_log"): "caching, which would add $43.20 if nothing else had changed.",
        ("grown", None): "caching, which would add $294.00 if nothing else had changed.",
    }


def low_rates(marts, minimum, *options):
    printed = cacheledger(
        marts.folder, "check", "--min-hit-rate", minimum, "--format", "json", *options, status=(0, 5)
    )
    alerts = json.loads(printed.stdout)
    assert printed.returncode == (5 if alerts else 0)
    return [(it["subject"], it["observed"]) for it in alerts if it["alert"] == "low_hit_rate"]


def test_a_minimum_hit_rate_needs_no_history(marts):
    assert cacheledger(marts.folder, "check", "--min-hit-rate", "0.8", "--team", "same").stdout == ""
    assert low_rates(marts, "80%", "--team", "same") == []
    assert low_rates(marts, "80.1%", "--team", "same") == [("call_log", 0.8)]
    assert low_rates(marts, "0.8", "--team", "fixed") == [("call_log", 0.45)]
    assert low_rates(marts, "0.8", "--team", "fixed", "--where", "version=v2") == []
    assert low_rates(marts, "0.8", "--team", "fixed", "--since", SECOND) == []


def test_a_large_workload_hides_no_other(marts):
    assert low_rates(marts, "0.8", "--team", "mixed") == [("broken", 0)]


def test_an_unknown_hit_rate_never_passes(marts):
    assert low_rates(marts, "0", "--team", "nobody") == [(None, None)]
    assert low_rates(marts, "0", "--team", "blind") == [("blind", None)]


@pytest.mark.parametrize("rate", ["80", "-0.1", "101%", "nan", "most", "8%0", ""])
def test_a_bad_rate_is_refused(marts, rate):
    assert "0.8 or 80%" in cacheledger(marts.folder, "check", "--min-hit-rate", rate, status=2).stderr
