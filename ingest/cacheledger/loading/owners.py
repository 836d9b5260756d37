"""Which source owns a path, whether or not a file is still there."""

import os
import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from glob import glob
from pathlib import Path
from typing import NamedTuple

from cacheledger.errors import UserError
from cacheledger.loading.addresses import refuse_address
from cacheledger.masking import mask_secrets
from cacheledger.settings.config import Config
from cacheledger.workspace import Workspace

_CAPTURE = re.compile(r"\{(team|user|account)\}")
_WILD = re.compile(rf"[*?]|{_CAPTURE.pattern}")
_masked = lru_cache(maxsize=1024)(mask_secrets)


class Owner(NamedTuple):
    source: str
    team: str | None = None
    user: str | None = None
    account: str | None = None


class Owners:
    def __init__(self, workspace: Workspace, config: Config) -> None:
        self.workspace, self.sources = workspace, config.sources
        self.templates = {
            name: os.path.normpath(os.path.expanduser(source.path))  # noqa: PTH111
            for name, source in config.sources.items()
            if source.path is not None
        }
        self.roots: dict[str, Owner] = {}  # the files and folders that the sources' paths match today
        for name in self.templates:
            for root, owner in self._roots_of(name):
                self.roots.setdefault(root, owner)

    def require_roots(self) -> None:
        for name, template in self.templates.items():
            refuse_address(str(self.sources[name].path), f"{self.workspace.settings_file}: source {name}: ")
            if not _WILD.search(template) and not (self.workspace.folder / template).exists():
                raise UserError(
                    f"{self.workspace.settings_file}: the path of source {name} does not exist: "
                    f"{self.workspace.folder / template}. Paths are relative to that file."
                )

    def of_file(self, path: str) -> Owner | None:
        """Where roots nest, the deepest owns the file."""
        while self.roots and path:
            if path in self.roots:
                return self.roots[path]
            path = path.rpartition(os.sep)[0]
        return None

    def of_history(self, stored_path: str) -> Owner | None:
        """The same for a path as raw holds it, whose folders may be long gone."""
        path = stored_path
        while path:
            if path in self._stored_roots:
                return self._stored_roots[path]
            for name, pattern in self._resolved_patterns.items():
                if parts := pattern.fullmatch(path.replace(os.sep, "/")):
                    return self._owner(name, parts, is_folder=path != stored_path)
            path = path.rpartition(os.sep)[0]
        return None

    @cached_property
    def _stored_roots(self) -> dict[str, Owner]:
        return {as_stored(root): owner for root, owner in self.roots.items()}

    @cached_property
    def _resolved_patterns(self) -> dict[str, re.Pattern[str]]:
        """Stored paths are absolute and free of links, so the fixed start of each template must be too."""
        patterns = {}
        for name, template in self.templates.items():
            parts = Path(template).parts
            fixed = next((index for index, part in enumerate(parts) if _WILD.search(part)), len(parts))
            resolved = self.workspace.folder.joinpath(*parts[:fixed]).resolve().joinpath(*parts[fixed:])
            patterns[name] = _pattern(as_stored(resolved.as_posix()))
        return patterns

    def _roots_of(self, name: str) -> Iterator[tuple[str, Owner]]:
        template = self.templates[name]
        pattern = _pattern(_as_text(Path(template).as_posix()))
        wildcard = _CAPTURE.sub("*", template.replace("[", "[[]"))
        # pathlib's glob takes no absolute pattern.
        for match in glob(wildcard, root_dir=self.workspace.folder, recursive=True):  # noqa: PTH207
            root = (self.workspace.folder / match).resolve()
            parts = pattern.fullmatch(_as_text(Path(match).as_posix()))
            yield str(root), self._owner(name, parts, is_folder=root.is_dir())

    def _owner(self, name: str, parts: re.Match[str] | None, *, is_folder: bool) -> Owner:
        source = self.sources[name]
        captured = {key: mask_secrets(text) for key, text in parts.groupdict().items()} if parts else {}
        if str(source.path).endswith("}/") and not is_folder:  # a stray file is no user or team
            captured.pop(_CAPTURE.findall(self.templates[name])[-1], None)
        # Each file keeps its account, so that removing a source never merges two accounts' reports.
        return Owner(
            name, captured.get("team"), captured.get("user"), captured.get("account", source.account)
        )


def as_stored(path: str) -> str:
    """A path as raw holds and shows it."""
    folder, separator, name = _as_text(path).rpartition(os.sep)
    return _masked(folder) + separator + mask_secrets(name)


def _as_text(name: str) -> str:
    """A file's name may be any bytes, but the warehouse takes only valid Unicode."""
    return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")


def _pattern(template: str) -> re.Pattern[str]:
    pattern = ""
    for index, part in enumerate(_CAPTURE.split(template)):
        if index % 2:
            pattern += f"(?P={part})" if f"(?P<{part}>" in pattern else f"(?P<{part}>[^/]+?)"
        else:
            text = re.escape(part).replace(r"\*\*/", "(?:.+/)?").replace(r"\*\*", ".*")
            pattern += text.replace(r"\*", "[^/]*").replace(r"\?", ".")
    return re.compile(pattern)
