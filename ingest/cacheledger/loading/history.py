"""Keep the files that are gone with the folders and sources that they belong to today."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from duckdb import DuckDBPyConnection
from msgspec.structs import replace

from cacheledger import raw
from cacheledger.loading.exports import is_gone
from cacheledger.loading.owners import Owner, Owners, as_stored
from cacheledger.raw import LoadedFile
from cacheledger.settings.config import Config
from cacheledger.workspace import Workspace


def owner_of(file: LoadedFile) -> Owner:
    return Owner(file.source, file.path_team, file.path_user, file.path_account)


def owned_by(file: LoadedFile, owner: Owner) -> LoadedFile:
    return replace(
        file, source=owner.source, path_team=owner.team, path_user=owner.user, path_account=owner.account
    )


def follow_sources(workspace: Workspace, config: Config) -> None:
    """Give every stored file to the source that owns its path, if the sources or the workspace have moved."""
    db, folder = workspace.db, as_stored(str(workspace.folder.resolve()))
    sources = raw.digest([(name, source.path, source.account) for name, source in config.sources.items()])
    state = raw.states(db)
    if (state.get("owners"), state.get("folder")) == (sources, folder):
        return
    owners = Owners(workspace, config)
    loaded = raw.loaded_files(db)
    carried = dict(_carried_along(loaded, state.get("folder", folder), folder, owners))
    changed = [
        now for file in loaded if (now := _at(carried.get(file.path, file.path), file, owners)) != file
    ]
    with raw.transaction(db):
        if changed:
            raw.store_files(db, changed)
            raw.record_load(db, raw.last_load_id(db) + 1, raw.BEFORE_ANY_CALL)
        raw.set_state(db, "owners", sources)
        raw.set_state(db, "folder", folder)


def _carried_along(
    loaded: list[LoadedFile], old_folder: str, folder: str, owners: Owners
) -> Iterator[tuple[str, str]]:
    """The old and new paths of the files that were copied or moved together with the workspace."""
    if old_folder == folder:
        return
    taken = {file.path for file in loaded}
    for file in loaded:
        if Path(file.path).drive != Path(old_folder).drive or owners.of_history(file.path):
            continue
        path = os.path.normpath(Path(folder, os.path.relpath(file.path, old_folder)))
        if path not in taken and (owners.of_history(path) or not is_gone(replace(file, path=path))):
            yield file.path, path


def follow_moves(
    moves: dict[str, str], stored: list[LoadedFile], absent: Iterable[LoadedFile], owners: Owners
) -> Iterator[LoadedFile]:
    """A file's earlier versions move with it, and a renamed folder takes its purged files along."""
    if not (renamed := _renamed(moves, stored)):
        return
    for file in absent:
        path = Path(file.path)
        if old := next((place for place in (path, *path.parents) if place in renamed), None):
            yield _at(str(renamed[old] / path.relative_to(old)), file, owners)


def moved_and_rewritten(
    db: DuckDBPyConnection, absent: list[LoadedFile], new: list[LoadedFile]
) -> dict[str, str]:
    """Files that changed while their folder was renamed. They are known by their names and their records.

    Two accounts may have a row of a report in common by chance, so there half of the rows must be equal.
    """
    names = {file.name for file in new}
    gone = [file for file in absent if file.name in names and not Path(file.path).parent.exists()]
    if not gone:
        return {}
    files = {file.file_id: file for file in (*gone, *new)}
    pairs = db.execute(
        """with records as (
            select distinct file_id, record_hash, size, is_call from (
                select file_id, record_hash, 1 as size, true as is_call from raw.calls
                union all
                select file_id, record_hash, input_tokens + cache_read_tokens + output_tokens, false
                from raw.usage_buckets
                union all select file_id, record_hash, amount, false from raw.billed_costs
            ) where size != 0 and file_id in (select unnest($1 || $2))
        ),
        gone as (
            select *, count(*) over (partition by file_id) as in_file
            from records where file_id in (select unnest($1))
        )
        select gone.file_id, new.file_id from gone join records as new using (record_hash, size, is_call)
        where new.file_id in (select unnest($2))
        group by all having bool_or(is_call) or 2 * count(*) >= max(in_file) order by all""",
        [[file.file_id for file in gone], [file.file_id for file in new]],
    ).fetchall()
    return {files[old].path: files[now].path for old, now in pairs if files[old].name == files[now].name}


def _renamed(moves: dict[str, str], stored: list[LoadedFile]) -> dict[Path, Path]:
    """A folder was renamed if it is gone, and all that moved out of it went to one that is new."""
    if not moves:
        return {}
    folders = {Path(file.path).parent for file in stored if file.format and not file.copy_of}
    known = {place for folder in folders for place in (folder, *folder.parents)}
    targets = defaultdict(set)
    for old, new in ((Path(old), Path(new)) for old, new in moves.items()):
        targets[old].add(new)
        for old_folder, new_folder in zip(old.parents, new.parents, strict=False):
            if new_folder not in known:
                targets[old_folder].add(new_folder)
            if old_folder.name != new_folder.name:
                break
    return {old: new.pop() for old, new in targets.items() if len(new) == 1 and not old.exists()}


def _at(path: str, file: LoadedFile, owners: Owners) -> LoadedFile:
    """Where no source owns the path, the file stays with the one that it had."""
    owner = owners.of_history(path)
    if not owner and file.source in owners.templates and (account := owners.sources[file.source].account):
        owner = owner_of(file)._replace(account=account)
    return replace(owned_by(file, owner) if owner else file, path=path)
