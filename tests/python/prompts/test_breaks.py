"""Breaks, parts, alerts and fixed problems, on calls whose counts the test chooses."""

import json
from decimal import Decimal

import pytest

from cacheledger_capture.fingerprints import Fingerprinter
from fixtures.calls import DAY, MINUTE, apart, call
from fixtures.prompts import MANUAL, chat_request, clock, prose, stamped_chat
from support import SHARED, cacheledger, needs_shared, run, write_jsonl

TOOLS = [{"name": name, "description": prose(name, 1_000)} for name in ("mcp__wiki__read", "find")]


def under_key(line, key):
    request = line.pop("request")
    return line | {"fingerprint": Fingerprinter(key).fingerprint(request)}


CASES = {
    "stamped": list(stamped_chat()),
    "slow": list(stamped_chat(pause=10 * MINUTE)),
    # The provider reads past the line, and then the cache expires once.
    "ignored": [
        *stamped_chat(is_read=True),
        call(20 * MINUTE, write=14_500, request=chat_request([clock(20 * MINUTE), MANUAL], 7, seed=0)),
    ],
    "two_keys": [
        under_key(line, b"%d" % at) for at, line in enumerate(stamped_chat(is_read=True, is_stamped=False))
    ],
    "fixed": [
        line for day in range(10) for line in stamped_chat(day * DAY, is_read=day >= 3, is_stamped=day < 3)
    ],
    "tools": [
        call(
            turn * MINUTE,
            read=10_000 * bool(turn),
            write=500 if turn else 10_500,
            request=chat_request([MANUAL], 1, seed=turn, tools=TOOLS),
            body={"content": [{"type": "tool_use", "name": "find"}]},
        )
        for turn in range(3)
    ],
}


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("breaks")
    return run(folder / "warehouse", write_jsonl(folder / "calls.jsonl", apart(CASES)))


def advised(marts, *options):
    return json.loads(cacheledger(marts.folder, "advise", "--format", "json", *options).stdout)


def test_a_time_is_named_with_its_line_and_loses_the_whole_earlier_prompt(marts):
    columns = "break_kind, break_at, break_detail, lost_tokens, lost_usd"
    found = marts.rows(f"select {columns} from fct_prefix_breaks where team = 'stamped' order by started_at")
    assert [tuple(row.values()) for row in found] == [
        ("volatile_value", "system[0]", "line 2", tokens, tokens * Decimal("4.8") / 10**6)
        for tokens in range(8_500, 13_000, 1_000)
    ]
    assert marts.value("select achievable_read_tokens from fct_usage where team = 'stamped'") == 52_500
    assert marts.value("select achievable_read_tokens from fct_usage where team = 'closing'") is None


def test_advice_and_explain_name_the_place(marts):
    advice = cacheledger(marts.folder, "advise", "--team", "stamped").stdout
    assert "(stabilize_prefix): $0.25" in advice
    assert "Line 2 of system[0] holds a time that differs on every call." in advice
    assert "volatile_value at system[0], line 2" in cacheledger(marts.folder, "explain", "stamped/").stdout


def test_a_pause_hides_no_change_and_the_long_lifetime_is_not_advised(marts):
    causes = marts.values("select distinct miss_cause from fct_cache_misses where team = 'slow'")
    (fix,) = advised(marts, "--team", "slow")
    assert (causes, fix["action"], fix["is_upper_bound"]) == (["prefix_changed"], "stabilize_prefix", True)
    assert "pause" in fix["evidence"]


def test_a_line_that_the_provider_reads_past_is_no_break(marts):
    assert marts.rows("from fct_prefix_breaks where team = 'ignored'") == []
    assert marts.values("select miss_cause from fct_cache_misses where team = 'ignored'") == ["expired"]


def test_different_keys_are_an_issue_and_no_break(marts):
    assert marts.rows("from fct_prefix_breaks where team = 'two_keys'") == []
    assert (
        marts.value("select record_count from fct_data_issues where issue = 'fingerprint_keys_differ'") == 6
    )


def test_parts_add_up_to_the_prompt_and_show_an_idle_server(marts):
    parts = {row["part_name"]: row for row in marts.rows("from fct_prompt_parts where team = 'tools'")}
    whole = marts.value("select input_cost_usd from fct_usage where team = 'tools'")
    assert abs(sum(part["cost_usd"] for part in parts.values()) - whole) < Decimal("1e-7")
    assert (parts["mcp__wiki__read"]["mcp_server"], parts["mcp__wiki__read"]["was_called"]) == ("wiki", False)
    assert parts["find"]["was_called"] and abs(parts["find"]["tokens"] - 3_000) < 100


def test_a_problem_that_stopped_is_shown_as_fixed(marts):
    assert marts.rows("from fct_recommendations where team = 'fixed'") == []
    (fixed,) = advised(marts, "--team", "fixed")
    assert (fixed["fixed_on"], fixed["savings_usd"]) == ("2026-12-10", 0)
    assert (fixed["lost_usd"], fixed["saved_since_usd"]) == (0.756, 1.764)
    assert "fixed on 2026-12-10" in cacheledger(marts.folder, "advise", "--team", "fixed").stdout


def test_dates_choose_the_days_that_are_summed(marts):
    (fix,) = advised(marts, "--team", "fixed", "--since", "2026-12-08", "--until", "2026-12-09")
    assert (fix["savings_usd"], fix["is_fixed"]) == (0.504, False)


def test_the_daily_savings_add_up_to_the_recommendations(marts):
    daily = (
        "select rank, sum(savings_usd) from fct_action_savings where fixed_on is null group by 1 order by 1"
    )
    assert marts.values(f"select (#1, #2) from ({daily})") == marts.values(
        "select (rank, savings_usd) from fct_recommendations order by rank"
    )


def test_no_mart_holds_a_hash(marts):
    assert marts.rows("from duckdb_columns() where not internal and column_name like '%hash%'") == []


def test_a_break_fails_check_in_a_workspace_with_no_history(tmp_path):
    run(tmp_path, write_jsonl(tmp_path / "calls.jsonl", stamped_chat(turns=2)))
    alerts = json.loads(cacheledger(tmp_path, "check", "--format", "json", status=5).stdout)
    assert [alert["alert"] for alert in alerts] == ["prefix_break"]
    assert "volatile_value at system[0]" in alerts[0]["message"]


@needs_shared
def test_real_requests_have_one_break_where_a_word_of_the_system_text_changed(tmp_path):
    marts = run(tmp_path, SHARED / "samples/requests/rig_calls.jsonl.gz")
    found = marts.row("select api_key, break_kind, break_at from fct_prefix_breaks")
    assert tuple(found.values()) == ("changed_system_instruction_miss", "text_changed", "systemInstruction")
