"""Undo a load."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from cacheledger import raw
from cacheledger.errors import UserError
from cacheledger.loading.landing import record_load
from cacheledger.workspace import Workspace

_BEFORE_ANY_CALL = datetime(2000, 1, 1, tzinfo=UTC)


def forget(
    workspace: Workspace, targets: Sequence[str], *, even_if_gone: bool = False
) -> list[raw.LoadedFile]:
    """Delete all that came from these sources, files or folders. The caller holds the workspace's lock."""
    db = workspace.db
    loaded = raw.loaded_files(db)
    files: dict[int, raw.LoadedFile] = {}
    for target in targets:
        named = [file for file in loaded if file.source == target]
        place = Path(target).resolve()
        named = named or [file for file in loaded if Path(file.path).is_relative_to(place)]
        if not named:
            raise UserError(f"No loaded source, file or folder is named {target}. See `cacheledger status`.")
        files |= {file.file_id: file for file in named}
    gone = [file.path for file in files.values() if not _exists(Path(file.path))]
    if gone and not even_if_gone:
        raise UserError(
            f"{gone[0]} no longer exists, so the warehouse may hold the only copy of its usage. "
            "Add --yes to delete that for good."
        )
    with raw.transaction(db):
        for table in (*raw.RECORD_TABLES.values(), "files"):
            db.execute(f"delete from raw.{table} where file_id in (select unnest(?))", [list(files)])
        record_load(db, raw.last_load_id(db) + 1, _BEFORE_ANY_CALL)
    return list(files.values())


def _exists(path: Path) -> bool:
    """A member of an archive has the archive among its parents."""
    return any(place.is_file() for place in (path, *path.parents))
