"""Find the files to load, and the source that each belongs to."""

import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from glob import glob
from pathlib import Path

from cacheledger.errors import UserError
from cacheledger.settings.config import Config
from cacheledger.workspace import Workspace

_CAPTURE = re.compile(r"\{(team|user|account)\}")
_OWN_FILES = (
    "cacheledger.toml",
    "teams.csv",
    "prices.csv",
    "model_aliases.csv",
    "warehouse.duckdb",
    "marts.duckdb",
)
_SKIPPED_FOLDERS = {".git", ".cache", "__MACOSX", "node_modules"}


@dataclass(frozen=True)
class Found:
    path: str
    member: str | None  # inside a zip archive
    source: str | None  # None: named after the file's format
    captured: dict[str, str]
    is_named: bool  # the user named this very file, so passing over it would be a surprise
    size: int
    modified_ns: int

    @property
    def name(self) -> str:
        return self.path if self.member is None else f"{self.path}/{self.member}"


def discover(workspace: Workspace, config: Config, paths: Sequence[Path]) -> list[Found]:
    """The files under `paths`, or without paths those of every configured source."""
    roots = list(_source_roots(workspace, config, must_exist=not paths))
    if missing := [path for path in paths if not path.exists()]:
        raise UserError(f"{missing[0]} does not exist.")
    # Where roots nest, the deepest owns the file.
    roots.sort(key=lambda root: len(root[0]), reverse=True)
    starts = [str(path.resolve()) for path in paths] or [root for root, _, _ in roots]
    named, own = set(starts), {str(workspace.folder.resolve() / name) for name in _OWN_FILES}
    found = []
    for path in sorted({path for start in starts for path in _walk(start)} - own):
        owners = (
            (name, captured) for root, name, captured in roots if f"{path}{os.sep}".startswith(root + os.sep)
        )
        source, captured = next(owners, (None, {}))
        try:
            stat = os.stat(path)  # noqa: PTH116 (pathlib doubles the time of a run with nothing new)
        except FileNotFoundError:
            continue  # purged since the walk, or a dangling link
        for member in _members(path):
            is_named = path in named and member is None
            found.append(Found(path, member, source, captured, is_named, stat.st_size, stat.st_mtime_ns))
    return found


def _source_roots(
    workspace: Workspace, config: Config, must_exist: bool
) -> Iterator[tuple[str, str, dict[str, str]]]:
    for name, source in config.sources.items():
        if source.path is None:
            continue
        template = os.path.normpath(os.path.expanduser(source.path))  # noqa: PTH111
        pattern = "".join(
            f"(?P<{part}>[^/]+?)"
            if index % 2
            else re.escape(part).replace(r"\*", "[^/]*").replace(r"\?", ".")
            for index, part in enumerate(_CAPTURE.split(Path(template).as_posix()))
        )
        wildcard = _CAPTURE.sub("*", template.replace("[", "[[]"))
        matches = glob(wildcard, root_dir=workspace.folder)  # noqa: PTH207 (the pattern may be absolute)
        if must_exist and not matches and wildcard == template:
            raise UserError(
                f"{workspace.settings_file}: the path of source {name} does not exist: "
                f"{workspace.folder / template}. Paths are relative to that file."
            )
        for match in matches:
            captured = re.fullmatch(pattern, Path(match).as_posix())
            yield str((workspace.folder / match).resolve()), name, captured.groupdict() if captured else {}


def _walk(start: str) -> Iterator[str]:
    if not Path(start).is_dir():
        yield start
        return
    seen = set()
    for folder, subfolders, names in os.walk(start, onerror=_unreadable, followlinks=True):
        real = os.path.realpath(folder)
        subfolders[:] = [name for name in subfolders if name not in _SKIPPED_FOLDERS and real not in seen]
        seen.add(real)
        yield from (f"{real}{os.sep}{name}" for name in names if not name.startswith((".", "~$")))


def _unreadable(error: OSError) -> None:
    raise UserError(f"Cannot list {error.filename}: {error.strerror}.")


def _members(path: str) -> Sequence[str | None]:
    if not path.lower().endswith(".zip") or not zipfile.is_zipfile(path):
        return [None]
    with zipfile.ZipFile(path) as archive:
        names = dict.fromkeys(archive.namelist())
    return [name for name in names if not name.endswith("/") and not name.startswith("__MACOSX/")]
