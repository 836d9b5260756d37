"""The same applications logged by `cacheledger_capture`, whose findings must be those that bodies give."""

import time

import pytest

import cacheledger_capture
from closed_loop.applications import APPLICATIONS, for_each
from closed_loop.loop import WITH_BODIES
from closed_loop.prose import CANARY
from support import run

pytestmark = pytest.mark.slow

# The team of the logs with bodies and ids, so that rows can be compared whole.
LIKE = WITH_BODIES[0]


@pytest.fixture(scope="module")
def captured_logs(loop, tmp_path_factory):
    folder = tmp_path_factory.mktemp("captured_logs")
    for application in APPLICATIONS:
        api, calls = application.api, loop.run(application).calls
        client = cacheledger_capture.record(api.connect(loop.server.url), folder, **LIKE.labels(application))
        account = loop.open_account(application.name)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(time, "time", lambda account=account: account.now)
            for call in calls:
                with cacheledger_capture.labels(conversation_id=LIKE.conversation(application, call)):
                    loop.send(api, client, call)
    return folder


@pytest.fixture(scope="module")
def captured(captured_logs, tmp_path_factory):
    return run(tmp_path_factory.mktemp("captured"), captured_logs)


@pytest.mark.parametrize(
    "finding",
    [
        "select epoch_ms(started_at), cache_read_tokens, cost_usd from fct_requests",
        "select break_kind, break_at, break_detail, lost_tokens, lost_usd from fct_prefix_breaks",
        "select action, savings_usd, is_upper_bound from fct_recommendations",
    ],
    ids=["calls", "breaks", "advice"],
)
@for_each()
def test_a_recorded_client_gives_the_findings_of_its_bodies(marts, captured, application, finding):
    query = f"{finding} where team = ? order by all", LIKE.team(application)
    assert captured.rows(*query) == marts.rows(*query)


def test_no_prompt_text_is_in_a_captured_log(captured_logs):
    logs = [path.read_text() for path in captured_logs.rglob("*") if path.is_file()]
    assert logs
    assert not any(CANARY.lower() in log.lower() for log in logs)
