"""The loop's own truth: faults cost money in the mock, fixes save it, and the logs say what it billed."""

import json
from decimal import Decimal

import pytest

from closed_loop.applications import APPLICATIONS, for_each
from closed_loop.loop import LOGGINGS
from closed_loop.mock.caches import AutomaticCache, Block, ClaudeCache, tokenise
from closed_loop.prose import prose, tools

pytestmark = pytest.mark.slow

MANUAL = Block(prose("manual", 1500), ttl=300)


def test_every_kind_of_break_is_planted():
    assert {application.break_kind for application in APPLICATIONS} - {None} == {
        *("volatile_value", "key_order", "tool_order", "tool_changed", "text_changed", "parameter_changed"),
        *("varying_before_stable", "history_trimmed", "history_edited", "breakpoint_missing", "look_back"),
    }


@for_each(lambda application: application.action)
def test_the_right_fix_saves_a_tenth_of_the_bill(loop, application):
    assert loop.real_saving(application, application.action) > loop.bill(application) / 10


@for_each(lambda application: application.break_kind)
def test_a_planted_break_loses_reads(loop, application):
    def reads(action):
        return sum(call.usage.read for call in loop.run(application, action).account.served)

    assert reads(None) < reads(application.action)


@for_each()
def test_each_log_costs_what_the_mock_billed(loop, marts, application):
    for logging in LOGGINGS:
        usd = marts.value("select sum(cost_usd) from fct_usage where team = ?", logging.team(application))
        assert abs(usd - loop.bill(application)) < Decimal("1e-9"), logging.name
        ids = marts.values("select request_id from fct_requests where team = ?", logging.team(application))
        assert sorted(each[-24:] for each in ids) == sorted(loop.true_places(application, logging))


@pytest.mark.parametrize(("second_call_at", "is_read"), [(0.5, False), (2, True), (299, True), (301, False)])
def test_an_entry_lasts_from_the_first_token_to_the_end_of_its_lifetime(second_call_at, is_read):
    cache = ClaudeCache(1024)
    written = cache.serve([MANUAL], 0, 1).written
    assert cache.serve([MANUAL], second_call_at, second_call_at + 1).read == written * is_read
    assert written == len(tokenise(MANUAL.text))


@pytest.mark.parametrize(
    ("added", "run", "is_read"), [(19, None, True), (20, None, False), (30, "calls", True)]
)
def test_a_breakpoint_searches_twenty_positions(added, run, is_read):
    cache = ClaudeCache(1024)
    cache.serve([MANUAL], 0, 1)
    blocks = [Block(MANUAL.text), *(Block("more", run=run) for _ in range(added))]
    blocks[-1].ttl = 300
    assert bool(cache.serve(blocks, 10, 11).read) == is_read


def test_a_prompt_below_the_minimum_is_not_cached():
    assert ClaudeCache(4096).serve([MANUAL], 0, 1).written == 0


def test_automatic_caching_reads_whole_steps_of_what_is_shared():
    cache = AutomaticCache(1024, step=128, ttl=300)
    cache.serve([Block("same " * 1200 + "old " * 500)], 0, 1)
    assert cache.serve([Block("same " * 1200 + "new " * 500)], 10, 11).read == 1152


def test_json_is_denser_than_prose():
    def bytes_a_token(text):
        return len(text) / len(tokenise(text))

    assert bytes_a_token(json.dumps(tools("tools", 6))) < 0.8 * bytes_a_token(MANUAL.text)
