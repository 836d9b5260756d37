"""`team` and `account` in teams.csv."""

from month_end.company import line
from support import run, write_jsonl

RULES = """field,pattern,team,valid_from,valid_to
team,Search,discovery,2026-10-10,
team,discovery,product,2026-10-20,2026-10-24
team,left,right,2026-10-10,
team,right,left,2026-10-10,
team,unassigned,platform,2026-10-20,
api_key,crawler,search,,
api_key,audit,legal,,
account,lab-*,research,,
"""
DAYS = ("2026-10-09", "2026-10-10", "2026-10-20", "2026-10-25")
CASES = {  # the labels of a call, and its team on each day
    "on the record": ({"team": "search"}, "search discovery product discovery"),
    "by another rule": ({"api_key": "crawler"}, "search discovery product discovery"),
    "taken by another rule": ({"team": "search", "api_key": "audit"}, "legal legal legal legal"),
    "swapped": ({"team": "left"}, "left right right right"),
    "by account": ({"account": "lab-2"}, "research research research research"),
    "nobody's": ({}, "unassigned unassigned platform platform"),
}


def test_a_reorganisation_is_one_dated_line(tmp_path):
    lines = [
        line(day, millions=1, user=name, **{"team": None} | labels)
        for name, (labels, _) in CASES.items()
        for day in DAYS
    ]
    (tmp_path / "teams.csv").write_text(RULES)
    marts = run(tmp_path, write_jsonl(tmp_path / "calls.jsonl", lines))
    found = marts.rows(
        "select user_name, string_agg(team, ' ' order by usage_date) as teams from fct_usage group by 1"
    )
    assert {row["user_name"]: row["teams"] for row in found} == {name: it[1] for name, it in CASES.items()}
