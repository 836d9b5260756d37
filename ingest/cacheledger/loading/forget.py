"""Undo a load."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cacheledger import raw
from cacheledger.errors import UserError
from cacheledger.loading import cloud_versions
from cacheledger.loading.content import Content
from cacheledger.loading.owners import as_stored
from cacheledger.workspace import Workspace


def forget(
    workspace: Workspace, targets: Sequence[str], *, even_if_gone: bool = False
) -> list[raw.LoadedFile]:
    """Delete all that came from these sources, files or folders. The caller holds the workspace's lock."""
    db = workspace.db
    loaded = raw.loaded_files(db)
    files: dict[int, raw.LoadedFile] = {}
    for target in targets:
        named = [file for file in loaded if file.source == target]
        place = as_stored(str(Path(target).resolve()))
        named = named or [file for file in loaded if Path(file.path).is_relative_to(place)]
        if not named:
            raise UserError(f"No loaded source, file or folder is named {target}. See `cacheledger status`.")
        files |= {file.file_id: file for file in named}
    if not even_if_gone:
        _require_reloadable(workspace, files)
    file_ids = [*files, *(file.file_id for file in loaded if file.copy_of in files)]
    with raw.transaction(db):
        for table in (*raw.FILE_TABLES, "files"):
            db.execute(f"delete from raw.{table} where file_id in (select unnest(?))", [file_ids])
        load_id = raw.last_load_id(db) + 1
        cloud_versions.settle_exports(db, load_id)
        raw.record_load(db, load_id, raw.BEFORE_ANY_CALL)
    return list({file.path: file for file in files.values()}.values())


def _require_reloadable(workspace: Workspace, files: dict[int, raw.LoadedFile]) -> None:
    holders = workspace.db.execute(raw.FILES_WITH_RECORDS)
    for file in (files[file_id] for (file_id,) in sorted(holders.fetchall()) if file_id in files):
        if reason := _why_lost(file):
            raise UserError(
                f"{file.path} {reason}, so the warehouse may hold the only copy of that usage. "
                "Add --yes to delete it for good."
            )


def _why_lost(file: raw.LoadedFile) -> str | None:
    path = Path(file.path)
    # A member of an archive has the archive among its parents.
    place = next((place for place in (path, *path.parents) if place.is_file()), None)
    if not place:
        return "no longer exists"
    if file.problem:
        return "can no longer be read"
    member = path.relative_to(place).as_posix() if place != path else None
    with suppress(OSError):
        if Content(str(place), place.stat().st_size).holds(file, member):
            return None
    return "no longer holds all that was loaded from it"
