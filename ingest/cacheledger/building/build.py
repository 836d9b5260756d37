"""Decide whether dbt must run, and run it."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from datetime import UTC, datetime
from typing import Self

import duckdb
from duckdb import DuckDBPyConnection

from cacheledger import raw
from cacheledger.errors import BuildError
from cacheledger.project import PROJECT, project_digest
from cacheledger.workspace import Workspace

UNFINISHED = "unfinished"


class Builder:
    """Use it as a context manager. The caller holds the workspace's lock."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.errors_file = workspace.scratch / "dbt-errors.log"
        self.worker: subprocess.Popen[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self.worker:
            self.worker.kill()
            self.worker.wait()

    def warm_up(self) -> subprocess.Popen[str]:
        """Start dbt, which needs no database until it is told to build."""
        if self.worker:
            return self.worker
        with self.errors_file.open("w") as errors:
            self.worker = subprocess.Popen(
                [sys.executable, "-P", "-m", "cacheledger.building.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
                env=self._environment(),
            )
        return self.worker

    def build(self, *, full_refresh: bool = False) -> bool:
        """Returns whether there was anything to do."""
        db = self.workspace.db
        state = raw.states(db)
        inputs = _inputs_digest(db, state)
        if state.get("built") == inputs and not full_refresh:
            return False
        raw.set_state(db, "built", UNFINISHED)
        selection = ["config.materialized:table", "config.materialized:incremental", "tag:every_run"]
        if full_refresh or state.get("project") != project_digest():  # seeds and views change only with it
            selection += ["resource_type:seed", "resource_type:model", "--full-refresh"]
        failures = self._invoke(["build", "--indirect-selection", "empty", "--select", *selection])
        db = self.workspace.db
        if failures:
            if any(failure.startswith("overlaps_are_decided") for failure in failures):
                refuse_undecided_overlaps(db, self.workspace)
            if any(failure.startswith("new_calls_reach_their_totals") for failure in failures):
                raw.set_state(db, "project", "")  # the incremental tables are wrong, so start afresh
            raise BuildError(
                "The build failed, so the last good marts stay published.\n"
                + "\n".join(failures)
                + f"\ndbt's log is {self.workspace.scratch / 'logs' / 'dbt.log'}."
            )
        raw.set_state(db, "project", project_digest())
        raw.set_state(db, "built", inputs)
        return True

    def _invoke(self, arguments: list[str]) -> list[str]:
        worker = self.warm_up()
        self.workspace.close()
        assert worker.stdin and worker.stdout
        with suppress(BrokenPipeError):  # its output then says why it died
            print(json.dumps(arguments), file=worker.stdin, flush=True)
        output, self.worker = worker.stdout.read(), None
        if worker.wait() != 0:
            return [f"dbt stopped with status {worker.returncode}. {self.errors_file.read_text()[-2000:]}"]
        return list(json.loads(output.splitlines()[-1]))

    def _environment(self) -> dict[str, str]:
        # The user's own DBT_ variables are meant for their own project.
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("DBT_")}
        scratch = self.workspace.scratch.resolve()
        return inherited | {
            "CACHELEDGER_DIR": str(self.workspace.folder.resolve()),
            "DBT_PROJECT_DIR": str(PROJECT),
            "DBT_PROFILES_DIR": str(PROJECT),
            "DBT_TARGET_PATH": str(scratch / "target"),
            "DBT_LOG_PATH": str(scratch / "logs"),
            "DBT_LOG_LEVEL": "none",
            "DBT_LOG_LEVEL_FILE": "info",
            "DBT_USE_COLORS_FILE": "false",
            "DBT_USE_FAST_TEST_EDGES": "true",
            "DBT_WRITE_JSON": "false",
            "DBT_SEND_ANONYMOUS_USAGE_STATS": "false",
        }


def _inputs_digest(db: DuckDBPyConnection, state: dict[str, str]) -> str:
    """The date is an input, because a source goes stale by waiting."""
    settings = raw.settings_state(state)
    last_load = raw.last_load_id(db)
    return raw.digest([settings, last_load, project_digest(), duckdb.__version__, datetime.now(UTC).date()])


def refuse_undecided_overlaps(db: DuckDBPyConnection, workspace: Workspace) -> None:
    overlaps = db.execute(
        """select source, subject, first_date, last_date from fct_data_issues
        where issue = 'undecided_overlap' order by all"""
    ).fetchall()
    if overlaps:
        choices = (
            f"The calls in {source} and the report in {report} overlap from {first} to {last}.\n"
            f"  [sources.{json.dumps(source) if not source.isidentifier() else source}]\n"
            f"  covered_by = {json.dumps(report)}  # the report includes these calls\n"
            '  covered_by = "none"  # they are other traffic, and add to it'
            for source, report, first, last in overlaps
        )
        raise BuildError(
            "\n".join(choices)
            + f"\nPut one of the two lines in {workspace.settings_file} and run again. Nothing was published."
        )
