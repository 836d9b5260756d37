import json
import os
import subprocess
import sys

import pytest

from cacheledger.demo import request_id, simulate, write_call_log, write_demo
from cacheledger.demo.company import DAYS, WORKLOADS
from cacheledger.settings.config import read_config
from cacheledger.settings.teams import read_teams


@pytest.fixture(scope="module")
def calls():
    return simulate(*WORKLOADS, days=DAYS).calls


def test_the_demo_is_a_workspace_with_a_month_of_four_providers(tmp_path):
    call_count = write_demo(tmp_path)
    config = read_config(tmp_path / "cacheledger.toml")
    assert set(config.sources) == {"anthropic", "openai", "gemini", "deepseek"}
    assert len(read_teams(tmp_path / "teams.csv", config)) == 7
    logs = [(tmp_path / source.path / "simulated.jsonl").read_text() for source in config.sources.values()]
    lines = [json.loads(line) for log in logs for line in log.splitlines()]
    assert 60_000 < call_count < 100_000
    assert sum("expireTime" not in line["response"] for line in lines) == call_count
    assert len({line["timestamp"][:10] for line in lines}) == 31


def test_every_cause_occurs(calls):
    assert {call.miss_cause for call in calls} == {
        *(None, "expired", "prefix_changed", "tools_changed", "settings_changed", "model_switched"),
        *("compacted", "concurrent", "below_minimum", "caching_off", "unexplained"),
    }


def test_ids_are_unique_and_counts_are_possible(calls):
    assert len({request_id(call) for call in calls}) == len(calls)
    for call in calls:
        assert call.uncached_tokens >= 0
        assert 0 <= call.read_back_tokens <= call.write_tokens >= call.long_write_tokens


def test_a_seed_gives_the_same_log_in_every_process(tmp_path):
    script = (
        "import pathlib, sys; from cacheledger.demo import company, simulate, write_call_log;"
        "write_call_log(pathlib.Path(sys.argv[1]), simulate(*company.WORKLOADS, seed=1))"
    )
    path = tmp_path / "other_process.jsonl"
    subprocess.run([sys.executable, "-c", script, path], env=os.environ | {"PYTHONHASHSEED": "7"}, check=True)
    same, other = (write_call_log(tmp_path / f"{seed}", simulate(*WORKLOADS, seed=seed)) for seed in (1, 2))
    assert path.read_bytes() == same.read_bytes() != other.read_bytes()
