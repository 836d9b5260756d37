import re
from datetime import date
from unicodedata import normalize

import pytest

from cacheledger.errors import UserError
from cacheledger.masking import mask_api_key, mask_secrets
from cacheledger.settings.config import Config
from cacheledger.settings.teams import read_teams

KEY = "sk-" + "simulated0" * 4


@pytest.fixture
def rules(tmp_path):
    def rules(*lines, **settings):
        path = tmp_path / "teams.csv"
        path.write_text("\n".join(["field,pattern,team,valid_from,valid_to", *lines]))
        return read_teams(path, Config(**settings))

    return rules


def test_a_missing_or_empty_file_has_no_rules(tmp_path):
    assert read_teams(tmp_path / "teams.csv", Config()) == []
    (tmp_path / "teams.csv").write_text("# nothing yet\n")
    assert read_teams(tmp_path / "teams.csv", Config()) == []


def test_rules_keep_their_order_tags_and_days(rules):
    first, second = rules("API Key,a,A", "# user,b,B", "tag:env,prod,Ops,03/06/2026", date_order="dmy")
    assert (first.line, first.field, first.team, first.valid_from) == (2, "api_key", "A", None)
    assert (second.line, second.field, second.tag, second.valid_from) == (4, "tag", "env", date(2026, 6, 3))


@pytest.mark.parametrize(
    ("pattern", "matched", "other"),
    [
        ("search-*", "Search-EU", "research-eu"),
        ("*@example.com", "dev@example.com", "dev@exampleXcom"),
        ("key-?", "key-1", "key-12"),
        ("key-[!0-4]", "key-5", "key-4"),
        (r"C:\work\app (2)\*", r"c:\work\app (2)\src", r"c:\work\app 2\src"),
        (KEY, mask_secrets(KEY), KEY),
    ],
)
def test_patterns(rules, pattern, matched, other):
    (rule,) = rules(f"project,{pattern},A")
    assert re.search(rule.regex, matched)
    assert not re.search(rule.regex, other)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("model,a,A", "`field` must be"),
        ("account,1.23457E+11,A", "the account lost digits"),
        ("tag:,a,A", "`field` must be"),
        ("user,,A", "`pattern` is blank"),
        ("user,a,", "`team` is blank"),
        ("user,a", "the row has 2 cells"),
        ("user,[z-a],A", "runs backwards"),
        (f"api_key,{KEY}*,A", "keys are not stored"),
        ("api_key,0123abcd01*,A", "keys are not stored"),
        ("tag:note,this is rather a long sentence,A", "is not stored"),
        ("user,a,A,2026-06-02,2026-06-01", "`valid_to` is before"),
        ("user,a,A,03/06/2026", "day first or month first"),
    ],
)
def test_a_bad_rule_stops_the_run(rules, line, message):
    with pytest.raises(UserError, match=f"teams.csv: line 2: .*{message}") as caught:
        rules(line)
    assert KEY not in str(caught.value)


@pytest.mark.parametrize(
    ("pattern", "literal"),
    [("Key-?-Search*", "-search"), ("*", ""), ("[abcdef]x", "x"), ("İzmir-*", "zmir-")],
)
def test_each_rule_has_a_literal_that_every_match_holds(tmp_path, pattern, literal):
    (tmp_path / "teams.csv").write_text(f"field,pattern,team\napi_key,{pattern},a\n")
    assert read_teams(tmp_path / "teams.csv", Config())[0].literal == literal


@pytest.mark.parametrize("key", [KEY, f"prod_{KEY}", "0123abcd" * 4])
def test_a_rule_that_names_a_whole_key_matches_its_label(rules, key):
    (rule,) = rules(f"api_key,{key},A")
    assert re.search(rule.regex, mask_api_key(key))
    assert key not in repr(rule)


@pytest.mark.parametrize("saved", ["NFC", "NFD"])
def test_an_accent_matches_in_either_unicode_form(tmp_path, saved):
    (path := tmp_path / "teams.csv").write_text(
        normalize(saved, "field,pattern,team\nuser,zoë@*,Équipe"), "utf-8"
    )
    [rule] = read_teams(path, Config())
    assert rule.team == "Équipe"
    for user in (normalize(form, "zoë@example.com") for form in ("NFC", "NFD")):
        assert re.match(rule.regex, user) and rule.literal in user


def test_an_account_that_a_spreadsheet_took_for_a_number_still_matches(rules):
    (rule,) = rules("account,12345678901,A")
    assert re.search(rule.regex, "012345678901") and not re.search(rule.regex, "912345678901")
