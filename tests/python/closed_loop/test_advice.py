"""What the marts say of each application, against what was planted and what its fix really saves."""

from decimal import Decimal

import duckdb
import pytest

from closed_loop.applications import APPLICATIONS, for_each
from closed_loop.loop import LOGGINGS, WITH_BODIES, WITHOUT_BODIES
from closed_loop.prose import CANARY
from closed_loop.remedies import REMEDIES
from support import cacheledger

pytestmark = pytest.mark.slow

TOLERANCE = Decimal("0.1")
BULK = Decimal("0.8")
# Counts cannot tell a misplaced breakpoint from a changing prefix. Both ways to outlast a pause are one kind.
SAME_KIND_OF_FIX = {
    "place_breakpoint": {"stabilize_prefix", "enable_caching"},
    "enable_caching": {"place_breakpoint"},
    "use_long_ttl": {"keep_alive"},
}


def logged(loggings):
    return pytest.mark.parametrize("logging", loggings, ids=lambda logging: logging.name)


def breaks(marts, application, logging):
    return marts.rows("from fct_prefix_breaks where team = ?", logging.team(application))


def advice(marts, application, logging):
    columns = "action, savings_usd, sure_savings_usd, is_upper_bound"
    sql = f"select {columns} from fct_recommendations where team = ? order by rank"
    return marts.rows(sql, logging.team(application))


@logged(WITH_BODIES)
@for_each(lambda application: application.break_kind)
def test_bodies_give_the_kind_and_place_of_the_break(loop, marts, application, logging):
    places, found = loop.true_places(application, logging), breaks(marts, application, logging)
    right = [
        row
        for row in found
        if row["break_kind"] == application.break_kind and row["break_at"] in places[row["request_id"][-24:]]
    ]
    named = {(row["break_kind"], row["break_at"]) for row in found}
    assert sum(row["lost_usd"] for row in right) > BULK * sum(row["lost_usd"] for row in found), named


@logged(WITH_BODIES)
@for_each(lambda application: not application.break_kind)
def test_a_stable_prefix_has_no_break(marts, application, logging):
    assert len(breaks(marts, application, logging)) <= application.deploys


@logged(WITH_BODIES)
@for_each(lambda application: application.action)
def test_with_bodies_the_top_advice_is_right_and_keeps_its_promise(loop, marts, application, logging):
    given = advice(marts, application, logging)
    assert [row["action"] for row in given[:1]] == [application.action], given
    promised, real = given[0]["savings_usd"], loop.real_saving(application, application.action)
    if application.api.platform == "gemini_api":  # which promises no hit
        assert given[0]["is_upper_bound"]
        assert real <= promised * (1 + TOLERANCE)
    else:
        assert abs(real - promised) <= TOLERANCE * promised, f"promised {promised:.4f}, saved {real:.4f}"


@logged(WITHOUT_BODIES)
@for_each(lambda application: application.action)
def test_without_bodies_the_top_advice_is_the_right_kind_of_fix(marts, application, logging):
    given = advice(marts, application, logging)
    assert given
    assert given[0]["action"] in {application.action, *SAME_KIND_OF_FIX.get(application.action, ())}, given


@logged(LOGGINGS)
@for_each()
def test_no_sure_advice_raises_the_bill_or_promises_too_much(loop, marts, application, logging):
    for row in advice(marts, application, logging):
        if not row["is_upper_bound"]:
            assert row["action"] in REMEDIES, row
            real = loop.real_saving(application, row["action"])
            assert real > 0, row
            assert row["sure_savings_usd"] <= real * (1 + TOLERANCE), f"{row} saved {real:.4f}"


@logged(LOGGINGS)
@for_each(lambda application: not application.action)
def test_a_healthy_application_gets_no_advice(marts, application, logging):
    assert advice(marts, application, logging) == []


def test_no_replayed_cost_is_negative(marts):
    assert marts.value("select min(input_cost_usd) from fct_policy_replay") >= 0


def test_no_saving_exceeds_its_input_cost(marts):
    assert marts.value("select max(savings_usd - input_cost_usd) from fct_recommendations") <= 0
    assert marts.value("select max(savings_usd - observed_input_cost_usd) from fct_policy_replay") <= 0


def has_prompt_text(text):
    return CANARY.lower() in text.lower()


def test_no_prompt_text_is_in_the_workspace(marts):
    assert has_prompt_text((marts.logs / f"{WITH_BODIES[0].team(APPLICATIONS[0])}.jsonl").read_text())
    for path in marts.folder.rglob("*"):
        assert not (path.is_file() and has_prompt_text(path.read_bytes().decode("latin-1"))), path
    # DuckDB compresses text, so its tables are searched too.
    for path in marts.folder.rglob("*.duckdb"):
        with duckdb.connect(path, read_only=True) as db:
            for schema, table in db.sql("select schema_name, table_name from duckdb_tables()").fetchall():
                sql = f'select count(*) from "{schema}"."{table}" as whole where whole::varchar ilike ?'
                assert db.execute(sql, [f"%{CANARY}%"]).fetchone() == (0,), table


def test_no_prompt_text_is_in_the_page_or_the_commands_output(marts):
    assert not has_prompt_text(marts.output)
    conversation = f"{WITH_BODIES[0].team(APPLICATIONS[0])}.0"
    for command in (["report", "--format", "html"], ["advise"], ["status"], ["explain", conversation]):
        result = cacheledger(marts.folder, *command)
        assert result.stdout
        assert not has_prompt_text(result.stdout + result.stderr), command
