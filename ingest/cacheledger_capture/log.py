"""A process's log in one folder.

The thread that ends a call writes its line. Nothing waits in a queue, so a process that is then killed, as
the workers of a pool are, or frozen, as a serverless function is, has lost nothing.
"""

import json
import os
import secrets
import threading
import time
from collections import deque
from pathlib import Path
from typing import Any

from cacheledger_capture.fingerprints import Fingerprinter
from cacheledger_capture.problems import drop, named, warn

Json = dict[str, Any]

_STALLED_AFTER_SECONDS = 2.0
_APPEND = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)


class Log:
    def __init__(self, folder: Path, key: bytes) -> None:
        self._folder, self._key = folder, key
        self.start_in_this_process()

    def start_in_this_process(self) -> None:
        """After a fork, the parent keeps the file, and a thread that no longer exists may hold the lock."""
        self._lock = threading.RLock()
        self._busy_since: float | None = None
        self._lines: deque[tuple[Json, Json | None]] = deque()
        self._fingerprinter = Fingerprinter(self._key)
        self._path: Path | None = None
        self._day, self._size = "", 0

    def write(self, line: Json, request: Json | None) -> None:
        if not self._take_turn():
            drop(f"a write to {self._folder} has stalled")
            return
        try:
            self._lines.append((line, request))
            # The garbage collector can end an abandoned stream in the middle of this thread's own write.
            while self._lines and self._busy_since is None:
                self._write_next()
        finally:
            self._lock.release()

    def _take_turn(self) -> bool:
        """A disk that hangs holds up the one thread that met it, and not all the others."""
        while not self._lock.acquire(timeout=0 if self._is_stalled() else 0.1):
            if self._is_stalled():
                return False
        return True

    def _is_stalled(self) -> bool:
        since = self._busy_since
        return since is not None and time.monotonic() - since > _STALLED_AFTER_SECONDS

    def _write_next(self) -> None:
        try:
            self._busy_since = time.monotonic()
            line, request = self._lines.popleft()
            file = self._open(day=line["ended_at"][:10])
            try:
                self._append(file, line, request)
            finally:
                os.close(file)
        except OSError as error:
            drop(f"{self._folder} cannot be written to ({named(error)})")
        finally:
            self._busy_since = None

    def _open(self, day: str) -> int:
        """Lines lean on the blocks in earlier ones, so a file that was moved, cut or deleted is left."""
        if self._path and day == self._day:
            try:
                file = os.open(self._path, _APPEND)
                if os.fstat(file).st_size == self._size:
                    return file
                os.close(file)
            except (FileNotFoundError, PermissionError):
                pass
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"calls-{day}-{os.getpid()}-{secrets.token_hex(4)}.jsonl"
        file = os.open(path, _APPEND | os.O_CREAT | os.O_EXCL, 0o600)
        self._path, self._day, self._size = path, day, 0
        self._fingerprinter.start_afresh()
        return file

    def _append(self, file: int, line: Json, request: Json | None) -> None:
        try:
            if request and (fingerprint := self._fingerprint(request)) is not None:
                line["fingerprint"] = fingerprint
            rest = text = json.dumps(line, separators=(",", ":")).encode() + b"\n"
            while rest:
                rest = rest[os.write(file, rest) :]
            self._size += len(text)
        except BaseException:
            self._fingerprinter.start_afresh()
            os.ftruncate(file, self._size)  # a full disk may have taken half of the line
            raise

    def _fingerprint(self, request: Json) -> Json | None:
        try:
            return self._fingerprinter.fingerprint(request)
        except Exception as error:
            self._fingerprinter.start_afresh()
            warn(f"a call was recorded without its fingerprint ({named(error)}).")
            return None


_logs: dict[tuple[Path, bytes], Log] = {}


def log_in(folder: Path, key: bytes) -> Log:
    """Clients that record to one folder share a file."""
    return _logs.get((folder, key)) or _logs.setdefault((folder, key), Log(folder, key))


def _start_in_child() -> None:
    for log in _logs.values():
        log.start_in_this_process()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_start_in_child)
