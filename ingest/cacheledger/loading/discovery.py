"""Find the files to load, and the source that each belongs to."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from stat import S_ISREG

from msgspec import Struct

from cacheledger.errors import BadFile, UserError
from cacheledger.files.streams import ARCHIVE_NAME, members
from cacheledger.loading.addresses import refuse_address
from cacheledger.loading.owners import Owner, Owners, as_stored
from cacheledger.workspace import SHEETS, Workspace

_SKIPPED_FOLDERS = {".git", ".cache", "__MACOSX", "node_modules"}
_TOOL_OUTPUT = "tool-results"  # whatever Claude Code's tools printed, which may be other people's transcripts


class Found(Struct, gc=False):
    name: str  # as it is stored and shown
    path: str
    member: str | None  # inside an archive or a workbook
    owner: Owner | None  # None: the source is named after the file's format
    is_named: bool  # the user named this very file, so passing over it would be a surprise
    size: int
    modified_ns: int
    is_in_agents_place: bool  # nobody asked for it, and an agent may have saved any export there

    @property
    def source(self) -> str | None:
        return self.owner.source if self.owner else None


def require_paths(paths: Sequence[Path]) -> None:
    if missing := [path for path in paths if not path.exists()]:
        refuse_address(str(missing[0]))
        raise UserError(f"{missing[0]} does not exist.")


def discover(
    workspace: Workspace, owners: Owners, paths: Sequence[Path], *, are_agents_places: bool
) -> list[Found]:
    """The files under `paths`, or without paths those of every configured source."""
    if not paths:
        owners.require_roots()
    require_paths(paths)
    starts = [str(path.resolve()) for path in paths] or list(owners.roots)
    own_names = (*SHEETS, workspace.settings_file.name, workspace.warehouse.name, workspace.marts.name)
    own = {str(workspace.folder.resolve() / name) for name in own_names}
    own |= {str(path) for path in workspace.models.resolve().rglob("*")}
    named = set() if are_agents_places else set(starts)
    skipped = _SKIPPED_FOLDERS | {_TOOL_OUTPUT} if are_agents_places else _SKIPPED_FOLDERS
    found = []
    for path in sorted({path for start in starts for path in _walk(start, skipped)} - own):
        try:
            stat = os.stat(path)  # noqa: PTH116 (pathlib doubles the time of a run with nothing new)
        except FileNotFoundError:
            continue  # purged since the walk, or a dangling link
        if not S_ISREG(stat.st_mode):  # opening a pipe would wait for ever
            continue
        owner = owners.of_file(path)
        is_in_agents_place = are_agents_places and not owner
        modified_ns = _database_time(path, stat) if path.endswith((".db", ".sqlite")) else stat.st_mtime_ns
        for member in _members(path):
            name, is_named = as_stored(f"{path}/{member}" if member else path), path in named and not member
            found.append(
                Found(name, path, member, owner, is_named, stat.st_size, modified_ns, is_in_agents_place)
            )
    if paths and not found:
        raise UserError(f"There are no files in {', '.join(map(str, paths))}.")
    return found


def _database_time(path: str, stat: os.stat_result) -> int:
    """SQLite puts new rows in a log beside the database, whose own time then stands still."""
    with suppress(OSError):
        return max(stat.st_mtime_ns, Path(f"{path}-wal").stat().st_mtime_ns)
    return stat.st_mtime_ns


def _walk(start: str, skipped: set[str]) -> Iterator[str]:
    if not Path(start).is_dir():
        yield start
        return
    folders, seen = [start], set()
    while folders:
        if (folder := folders.pop()) in seen:  # links may form a loop
            continue
        seen.add(folder)
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            raise UserError(f"Cannot list {folder}: {error.strerror}.") from None
        for entry in entries:
            if not entry.is_dir():
                if not entry.name.startswith((".", "~$")):
                    yield entry.path
            elif entry.name not in skipped:
                folders.append(os.path.realpath(entry) if entry.is_symlink() else entry.path)


def _members(path: str) -> Sequence[str | None]:
    if not ARCHIVE_NAME.search(path):
        return [None]
    try:
        names = members(Path(path))
    except (BadFile, OSError):
        return [""]  # opening it as an archive fails again, and is then reported
    return [name for name in names if not re.search(r"^__MACOSX/|(?:^|/)\._", name)]
