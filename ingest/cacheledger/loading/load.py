"""The `load` step: discover, plan, read in parallel, land in one transaction."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from duckdb import DuckDBPyConnection

from cacheledger import raw
from cacheledger.loading.discovery import discover
from cacheledger.loading.landing import Placement, land, next_load_id
from cacheledger.loading.pieces import Outcome
from cacheledger.loading.planning import Job, Planner
from cacheledger.loading.pool import Progress, read_jobs
from cacheledger.loading.refusals import check_mappings, failure_of, refuse_what_was_asked_for, unknown_format
from cacheledger.settings.config import read_config
from cacheledger.settings.store import store_settings
from cacheledger.workspace import Workspace


@dataclass
class LoadResult:
    read_files: int = 0
    unchanged_files: int = 0
    record_count: int = 0
    rejected_count: int = 0
    passed_over: list[raw.LoadedFile] = field(default_factory=list)


def load(workspace: Workspace, paths: Sequence[Path] = (), progress: Progress | None = None) -> LoadResult:
    """Load `paths`, or the configured sources. The caller holds the workspace's lock."""
    config = read_config(workspace.settings_file)
    check_mappings(workspace, config)
    found = discover(workspace, config, paths)
    with raw.connect(workspace) as db:
        store_settings(db, workspace, config)
        planner = Planner(config, loaded_files(db), next_load_id(db))
        result, spool = LoadResult(), workspace.scratch / "spool"
        shutil.rmtree(spool, ignore_errors=True)  # a killed run may have left one
        spool.mkdir(parents=True)
        try:
            jobs, outcomes = read_jobs(filter(None, map(planner.plan, found)), spool, progress)
            placements = [place for job in jobs for place in _settle(job, outcomes, planner, result)]
            if jobs:
                replaced = [job.row.file_id for job in jobs if job.previous]
                with raw.transaction(db):
                    db.execute("delete from raw.files where file_id in (select unnest(?))", [replaced])
                    raw.insert(db, "files", [job.row for job in jobs])
                    land(db, planner.load_id, placements, spool)
        finally:
            shutil.rmtree(spool)
    files = planner.loaded | {job.row.path: job.row for job in jobs}
    result.passed_over = [files[file.name] for file in found if files[file.name].problem]
    result.unchanged_files = len(found) - result.read_files - len(result.passed_over)
    refuse_what_was_asked_for(config, found, result.passed_over, paths)
    return result


def loaded_files(db: DuckDBPyConnection) -> list[raw.LoadedFile]:
    listed = db.execute("select coalesce(to_json(list(files)), '[]') from raw.files").fetchall()[0][0]
    return msgspec.json.decode(listed, type=list[raw.LoadedFile])


def _settle(job: Job, outcomes: dict[int, Outcome], planner: Planner, result: LoadResult) -> list[Placement]:
    """Complete the file's row from its pieces. If one failed, none lands and earlier rows stay."""
    row, parts = job.row, [outcomes[piece.number] for piece in job.pieces]
    failure = failure_of(job, parts)
    if failure or parts[0].format is None:
        if job.previous and job.previous.format:
            row = job.row = msgspec.structs.replace(job.previous)
        row.problem = failure or unknown_format(job)
        row.is_failure = failure is not None
        return []
    row.format = parts[0].format
    row.source = job.found.source or row.format
    row.reader_version = planner.reader_version(row.format, job.found.source)
    row.complete_bytes, row.complete_lines = parts[-1].complete_bytes, job.kept_lines
    placements = []
    for part in parts:
        placements.append(
            Placement(
                number=part.piece.number,
                file_id=row.file_id,
                first_line=row.complete_lines,
                kept_lines=job.kept_lines,
                content_load_id=row.content_load_id,
            )
        )
        row.complete_lines += part.complete_lines
        result.record_count += part.record_count
        result.rejected_count += part.rejected_count
    result.read_files += 1
    return placements
