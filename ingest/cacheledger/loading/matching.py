"""Tell which row of raw.files each file is, by its content: the same, moved, grown, a copy, or new."""

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

from msgspec.structs import replace

from cacheledger.loading.content import Content
from cacheledger.loading.discovery import Found
from cacheledger.loading.history import owned_by, owner_of
from cacheledger.loading.owners import Owners
from cacheledger.raw import LoadedFile
from cacheledger.settings.config import Config


@dataclass
class Match:
    found: Found
    row: LoadedFile  # as it will be stored
    previous: LoadedFile | None = None  # this content, or the start of it, as it was stored


class Matcher:
    def __init__(
        self, config: Config, owners: Owners, loaded: list[LoadedFile], found: list[Found], load_id: int
    ) -> None:
        self.config, self.owners, self.found, self.load_id = config, owners, found, load_id
        self.at_path = {file.path: file for file in loaded if not file.is_superseded}
        self.rows = {file.file_id: file for file in loaded}  # kept up to date as files are matched
        self.file_ids = count(max(self.rows, default=0) + 1)
        self.names = {file.name for file in found}
        self.claimed: set[int] = set()
        self.by_digest: dict[str, list[int]] = defaultdict(list)
        self.copy_by_digest: dict[str, LoadedFile] = {}
        self.by_start: dict[object, list[int]] = defaultdict(list)
        self.content = lru_cache(maxsize=1)(Content)  # an archive's members come one after another

    def matches(self) -> Iterator[Match]:
        """Files that stayed put come first, for only then is it known which have left their paths."""
        strangers, copies = [], []
        for found in self.found:
            stored = self.at_path.get(found.name)
            if not stored or not self._is_still(stored, found):
                strangers.append(found)
            elif stored.copy_of:
                copies.append((found, stored))
            else:
                yield self._claim(found, stored)
        if strangers or copies:
            self._index()
        yield from map(self._place, sorted(strangers, key=lambda found: not found.owner))
        for found, stored in copies:
            is_copy = found.size == stored.size and self._stays_copy(found, stored)
            yield self._claim(found, stored) if is_copy else self._place(found)

    def displaced(self) -> list[LoadedFile]:
        """After matching: the contents whose paths hold others now, and that turned up nowhere else."""
        stored = (file for path, file in self.at_path.items() if path in self.names)
        return [file for file in stored if file.file_id not in self.claimed]

    def _is_still(self, stored: LoadedFile, found: Found) -> bool:
        if (stored.size, stored.modified_ns) == (found.size, found.modified_ns) and not stored.is_failure:
            return True
        with suppress(OSError):
            return bool(stored.format) and self._holds(found, stored)
        return False

    def _holds(self, found: Found, stored: LoadedFile) -> bool:
        return self.content(found.path, found.size).holds(stored, found.member)

    def _index(self) -> None:
        for file in sorted(self.rows.values(), key=lambda file: -file.size):  # the longest start wins
            if file.copy_of:
                self.copy_by_digest[file.content_digest] = file
            elif file.format and not file.is_barren:
                self.by_digest[file.content_digest].append(file.file_id)
                if file.file_id not in self.claimed:
                    # Raw format 1 kept no digest of the head.
                    for key in (file.head_digest,) if file.head_digest else (file.size, file.name):
                        self.by_start[key].append(file.file_id)

    def _place(self, found: Found) -> Match:
        """A content that this path did not hold before."""
        with suppress(OSError):  # the reader meets the same fault, and reports it
            content = self.content(found.path, found.size)
            twins = [self.rows[file_id] for file_id in self.by_digest[content.digest(found.member)]]
            copy = self.copy_by_digest.get(content.digest(found.member))
            moved = next(filter(self._has_left, twins), None)
            if copy and (not moved or moved.is_superseded) and self._stays_copy(found, copy):
                return self._add(found, copy_of=copy.copy_of)
            if moved:
                return self._claim(found, moved)
            if original := next((twin for twin in twins if self._copies(found, twin)), None):
                return self._add(found, copy_of=original.file_id)
            # A source takes over what was first loaded from the command line.
            if found.owner and (adopted := next(filter(self._is_free_to_adopt, twins), None)):
                return self._claim(found, adopted)
            for key in (*content.head_digests, found.size, found.name.rpartition(os.sep)[2]):
                for file in map(self.rows.__getitem__, self.by_start.get(key, ())):
                    if self._has_left(file) and self._holds(found, file):
                        return self._claim(found, file)
        return self._add(found)

    def _stays_copy(self, found: Found, copy: LoadedFile) -> bool:
        """It takes the place of an original that is gone, unless that had grown since."""
        original = self.rows[copy.copy_of or 0]
        is_needed = not self._exists(original) and original.content_digest == copy.content_digest
        return not is_needed and self._copies(found, original)

    def _has_left(self, file: LoadedFile) -> bool:
        is_there = not file.is_superseded and file.path not in self.names and self._exists(file)
        return file.file_id not in self.claimed and (not is_there or self._is_left_behind(file))

    def _is_left_behind(self, file: LoadedFile) -> bool:
        """Its source now points elsewhere, as to a copy of its folder."""
        return self._has_path(file.source) and not self.owners.of_history(file.path)

    def _exists(self, file: LoadedFile) -> bool:
        return file.path in self.names or os.path.isfile(file.path)  # noqa: PTH113

    def _is_free_to_adopt(self, file: LoadedFile) -> bool:
        return file.file_id not in self.claimed and not self._has_path(file.source)

    def _has_path(self, source: str) -> bool:
        return source in self.config.sources and self.config.sources[source].path is not None

    def _copies(self, found: Found, original: LoadedFile) -> bool:
        """Equal bytes are one export, unless the settings say that they mean different things."""
        if not found.owner:
            return True
        if not self._has_path(original.source):
            return original.file_id in self.claimed or original.size != found.size
        ours, theirs = self.config.sources[found.owner.source], self.config.sources[original.source]
        return all(getattr(ours, key) == getattr(theirs, key) for key in ("account", "platform", "fields"))

    def _claim(self, found: Found, stored: LoadedFile) -> Match:
        """A file outside every source stays with the source that it had."""
        self.claimed.add(stored.file_id)
        owner = found.owner or owner_of(stored)
        if not found.owner and not self._has_path(stored.source):
            owner = owner._replace(source=stored.format or "")
        row = replace(owned_by(stored, owner), path=found.name, is_superseded=False)
        if (stored.size, stored.modified_ns) != (found.size, found.modified_ns):
            self._describe(row, found)
        if row.size != stored.size:
            row.written_ns = found.modified_ns
        self.rows[row.file_id] = row
        return Match(found, row, stored)

    def _add(self, found: Found, copy_of: int | None = None) -> Match:
        """A row that holds no records is used again, so that a file that keeps failing adds none."""
        stored = self.at_path.get(found.name)
        spare = stored if stored and (stored.copy_of or not stored.format) else None
        row = LoadedFile(
            file_id=spare.file_id if spare else next(self.file_ids),
            source="",
            path=found.name,
            load_id=self.load_id,
            written_ns=found.modified_ns,
            copy_of=copy_of,
        )
        row = owned_by(row, found.owner) if found.owner else row
        self._describe(row, found)
        self.claimed.add(row.file_id)
        self.rows[row.file_id] = row
        if row.content_digest and not copy_of:
            self.by_digest[row.content_digest].append(row.file_id)
        return Match(found, row)

    def _describe(self, row: LoadedFile, found: Found) -> None:
        row.size, row.modified_ns = found.size, found.modified_ns
        with suppress(OSError):
            content = self.content(found.path, found.size)
            row.content_digest, row.head_digest = content.digest(found.member), content.head_digests[0]
