"""The dbt project without the command line's help."""

import shutil

import duckdb

from fixtures.calls import call
from fixtures.recipes import BIN, blocks, configure, shell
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


def test_each_source_must_be_fresh(tmp_path):
    (tmp_path / "cacheledger.toml").write_text('[sources.old]\npath = "old"\n[sources.busy]\npath = "busy"\n')
    for source in ("old", "busy"):
        write_jsonl(tmp_path / source / "1.jsonl", [call(0)])
    cacheledger(tmp_path, "load")
    with duckdb.connect(tmp_path / "warehouse.duckdb") as db:
        db.execute("update raw.loads set loaded_at = loaded_at - interval 8 day")
    write_jsonl(tmp_path / "busy/2.jsonl", [call(1)])
    (tmp_path / "old/cut.jsonl.gz").write_bytes(b"\x1f\x8b\x08")
    cacheledger(tmp_path, "load")
    assert "STALE" in dbt(tmp_path, "source", "freshness", status=1).stdout

    write_jsonl(tmp_path / "old/2.jsonl", [call(2)])
    cacheledger(tmp_path, "load")
    dbt(tmp_path, "source", "freshness")


def test_another_project_with_the_same_names_uses_ours_as_a_package(tmp_path):
    workspace, project = tmp_path / "warehouse", tmp_path / "finance"
    cacheledger(workspace, "load", write_jsonl(tmp_path / "calls.jsonl", [call(0, uncached=10**6)]))
    files = {
        "dbt_project.yml": "name: finance\nprofile: cacheledger\n",
        "packages.yml": f"packages:\n  - local: {ROOT}\n",
        "profiles.yml": (ROOT / "profiles.yml").read_text(),
        "seeds/actions.csv": "verb\napprove\n",
        "macros/cost.sql": "{% macro cost() %}1{% endmacro %}",
        "models/stg_calls.sql": "select {{ cost() }} as phone_calls",
        "models/fct_q4_cost.sql": "select cost_usd, verb from {{ ref('fct_usage') }}, {{ ref('actions') }}",
    }
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text)
    for command in ("deps", "build", "run"):  # the last is incremental
        dbt(workspace, command, cwd=project)
    cacheledger(workspace, "publish")
    marts = Marts(workspace)
    assert marts.rows("from fct_q4_cost") == [{"cost_usd": 4, "verb": "approve"}]
    with duckdb.connect(workspace / "warehouse.duckdb") as db:
        assert {name for (name,) in db.sql("show tables").fetchall()} == {
            *marts.values("show tables"),
            "actions",
            "stg_calls",
        }


def test_the_manuals_tasks_for_an_orchestrator(tmp_path):
    marts = configure(tmp_path)
    (tasks,) = (
        text for language, text in blocks("scheduling.md") if language == "sh" and "dbt build" in text
    )
    script = tasks.replace("/srv/warehouse", str(tmp_path))
    output = str(tmp_path / "dbt")
    shell(script, ROOT, PATH=f"{BIN}:/usr/bin:/bin", HOME=output, DBT_TARGET_PATH=output, DBT_LOG_PATH=output)
    assert marts.value("select request_count from fct_cache_hit_rate") == 1


def test_dbt_itself_builds_where_the_cache_folder_cannot_be_written(tmp_path, monkeypatch):
    log = write_jsonl(tmp_path / "calls.jsonl", [call(0, uncached=10**6)])
    monkeypatch.setenv("XDG_CACHE_HOME", str(log))
    assert "$4.00" in cacheledger(tmp_path, "run", log).stdout
