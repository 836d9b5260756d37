"""The dbt project without the command line's help."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb

from fixtures.calls import call
from support import ROOT, Marts, cacheledger, dbt, write_jsonl


def test_a_fresh_workspace_builds_and_then_takes_loads(tmp_path):
    cacheledger(tmp_path, "init")
    dbt(tmp_path, "build")
    cacheledger(tmp_path, "publish")
    assert "No usage" in cacheledger(tmp_path, "report").stdout

    cacheledger(tmp_path, "load", write_jsonl(tmp_path / "calls.jsonl", [call(0, uncached=10**6)]))
    dbt(tmp_path, "source", "freshness")
    dbt(tmp_path, "build")
    cacheledger(tmp_path, "publish")
    assert Marts(tmp_path).value("select cost_usd from fct_cache_savings") == 4


def test_the_whole_suite_passes_on_the_demo_and_changes_nothing(demo, tmp_path):
    shutil.copy(demo.folder / "warehouse.duckdb", tmp_path)
    dbt(tmp_path, "build")
    cacheledger(tmp_path, "publish")
    assert Marts(tmp_path).snapshot() == demo.snapshot()


def test_another_project_uses_ours_as_a_package(tmp_path):
    workspace, project = tmp_path / "warehouse", tmp_path / "finance"
    cacheledger(workspace, "load", write_jsonl(tmp_path / "calls.jsonl", [call(0, uncached=10**6)]))
    (project / "models").mkdir(parents=True)
    (project / "dbt_project.yml").write_text("name: finance\nprofile: cacheledger\n")
    (project / "packages.yml").write_text(f"packages:\n  - local: {ROOT}\n")
    (project / "models/llm_cost.sql").write_text(
        "select cost_usd from {{ ref('cacheledger', 'fct_cache_savings') }}"
    )
    shutil.copy(ROOT / "profiles.yml", project)
    environment = os.environ | {"CACHELEDGER_DIR": str(workspace), "DO_NOT_TRACK": "1"}
    for command in ("deps", "build", "build"):  # the second build is incremental
        program = Path(sys.executable).with_name("dbt")
        result = subprocess.run(
            [program, command], cwd=project, env=environment, capture_output=True, text=True
        )
        assert result.returncode == 0, result.stdout
    with duckdb.connect(workspace / "warehouse.duckdb") as db:
        assert db.sql("from llm_cost").fetchall() == [(4,)]
