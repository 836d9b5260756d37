"""Take in what is new among the files found: plan, read in parallel, and land in one transaction."""

import shutil
from collections.abc import Iterator

from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from cacheledger import raw
from cacheledger.loading.discovery import Found
from cacheledger.loading.history import follow_moves, moved_and_rewritten, owner_of
from cacheledger.loading.landing import Changes, Placement, land_files, land_records
from cacheledger.loading.matching import Match, Matcher
from cacheledger.loading.owners import Owners
from cacheledger.loading.pieces import Outcome
from cacheledger.loading.planning import Job, Planner
from cacheledger.loading.pool import read_jobs
from cacheledger.loading.prompts import fingerprint_key
from cacheledger.loading.refusals import check_mappings, failure_of, refuse_what_was_asked_for, unknown_format
from cacheledger.loading.result import LoadResult, Progress
from cacheledger.masking import mask_secrets
from cacheledger.settings.config import Config
from cacheledger.workspace import Workspace

_LINES_OF_AN_IDLE_LOG = 20  # an agent writes a few before its first call


def take_in(
    workspace: Workspace,
    config: Config,
    owners: Owners,
    found: list[Found],
    progress: Progress | None,
    *,
    has_paths: bool,
) -> LoadResult:
    check_mappings(workspace, config)
    db, result, spool = workspace.db, LoadResult(len(found)), workspace.scratch / "spool"
    loaded, load_id = raw.loaded_files(db), raw.last_load_id(db) + 1
    matcher, planner = Matcher(config, owners, loaded, found, load_id), Planner(config)
    matches: list[Match] = []

    def planned() -> Iterator[Job]:
        for match in matcher.matches():
            matches.append(match)
            if job := planner.plan(match):
                yield job

    shutil.rmtree(spool, ignore_errors=True)  # a killed run may have left one
    spool.mkdir(parents=True)
    try:
        jobs, outcomes = read_jobs(planned(), spool, fingerprint_key(workspace), progress)
        placements = [place for job in jobs for place in _settle(job, outcomes, planner, load_id, result)]
        with raw.transaction(db):
            land_records(db, load_id, placements, spool)
            _settle_unread(matcher, matches, result)
            _follow_moves(db, matcher, matches, loaded, owners)
            if (changes := _changes(loaded, matcher.rows, placements)).files:
                land_files(db, load_id, changes, result)
    finally:
        shutil.rmtree(spool)
    unread = (match.row for match in matches if match.row.problem and not match.row.is_barren)
    result.passed_over = sorted(unread, key=lambda row: row.path)
    refuse_what_was_asked_for(config, found, result.passed_over, has_paths=has_paths)
    return result


def _settle(
    job: Job, outcomes: dict[int, Outcome], planner: Planner, load_id: int, result: LoadResult
) -> list[Placement]:
    """Complete the file's row from its pieces. If one failed, none lands and earlier rows stay."""
    row, previous, parts = job.match.row, job.match.previous, [outcomes[piece.number] for piece in job.pieces]
    failure = failure_of(job, parts)
    has_records = bool(job.kept_lines or any(part.record_count for part in parts))
    had_records = bool(previous and previous.format and not previous.is_barren)
    if not failure and had_records and not has_records:
        failure = "it no longer gives any usage, so what it gave before is kept. Check its source's `fields`."
    if failure or parts[0].format is None:
        row.problem, row.is_failure = mask_secrets(failure or unknown_format(job)), failure is not None
        if previous and had_records:
            row.reader_version = previous.reader_version  # that of the records which stay
        return []
    is_reread = bool(previous and previous.reader_version != row.reader_version)
    row.format, row.problem, row.is_failure, row.load_id = parts[0].format, None, False, load_id
    row.reader_version = planner.reader_version(row.format, planner.source_of(row), False)
    row.source = planner.source_of(row) or row.format
    row.complete_bytes, row.complete_lines = parts[-1].complete_bytes, job.kept_lines
    placements = []
    for part in parts:
        placements.append(
            Placement(
                number=part.piece.number,
                file_id=row.file_id,
                first_line=row.complete_lines,
                kept_lines=job.kept_lines,
                is_reread=is_reread,
            )
        )
        row.complete_lines += part.complete_lines
        result.record_count += part.record_count
        result.rejected_count += part.rejected_count
    result.read_files += 1
    row.left_out_lines = sum(part.left_out_lines for part in parts)
    result.left_out_lines += row.left_out_lines
    if not has_records:
        row.problem = raw.NO_USAGE
        is_surprise = job.match.found.is_named or row.complete_lines > _LINES_OF_AN_IDLE_LOG
        result.barren.append((row, is_surprise))
    return placements


def _settle_unread(matcher: Matcher, matches: list[Match], result: LoadResult) -> None:
    for match in matches:
        if match.row.copy_of and not match.previous:
            _settle_copy(match.row, matcher.rows[match.row.copy_of], result)
    for file in matcher.displaced():
        matcher.rows[file.file_id] = replace(file, is_superseded=True, problem=None, is_failure=False)


def _follow_moves(
    db: DuckDBPyConnection,
    matcher: Matcher,
    matches: list[Match],
    loaded: list[raw.LoadedFile],
    owners: Owners,
) -> None:
    rows = matcher.rows
    absent = [row for row in rows.values() if row.file_id not in matcher.claimed]
    new = [match.row for match in matches if not match.previous]
    moves = moved_and_rewritten(db, absent, new) | {
        match.previous.path: match.row.path
        for match in matches
        if match.previous and match.previous.path != match.row.path
    }
    taken = {row.path for row in rows.values() if not row.is_superseded}
    for row in follow_moves(moves, loaded, absent, owners):
        row.is_superseded |= row.path in taken
        rows[row.file_id] = row


def _settle_copy(row: raw.LoadedFile, original: raw.LoadedFile, result: LoadResult) -> None:
    row.format, row.reader_version = original.format, original.reader_version
    row.source = row.source or original.format or ""
    if original.is_barren or not original.format:  # there is nothing to count twice
        row.copy_of, row.problem, row.is_failure = None, original.problem, original.is_failure
    else:
        row.load_id = original.load_id
        result.copies.append((row, original))


def _changes(
    loaded: list[raw.LoadedFile], rows: dict[int, raw.LoadedFile], placements: list[Placement]
) -> Changes:
    changes, before = Changes([], placements), {file.file_id: file for file in loaded}
    read = {placement.file_id for placement in placements}
    superseded = {file.path for file in loaded if file.is_superseded}
    for row in rows.values():
        stored = before.get(row.file_id)
        if stored and row.is_failure and stored.is_failure:
            row.load_id = stored.load_id  # it is tried in every load, which must not make each look new
        if row != stored or row.file_id in read:
            changes.files.append(row)
            changes.has_known_files |= stored is not None or row.path in superseded
            changes.has_new_owners |= bool(stored and stored.format and owner_of(stored) != owner_of(row))
    return changes
