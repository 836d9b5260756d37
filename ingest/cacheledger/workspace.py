"""The folder that holds a user's settings and our two databases."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import duckdb
from duckdb import DuckDBPyConnection

from cacheledger.errors import LockedError, UserError

SHEETS = ("teams.csv", "prices.csv", "model_aliases.csv")
_DAMAGE = re.compile(
    "not a valid DuckDB|[Cc]orrupt|checksum|Could not read (enough|all) bytes|[Ss]erializ|replaying WAL"
)


@dataclass
class Workspace:
    folder: Path

    @property
    def warehouse(self) -> Path:
        return self.folder / "warehouse.duckdb"

    @property
    def marts(self) -> Path:
        return self.folder / "marts.duckdb"

    @property
    def settings_file(self) -> Path:
        return self.folder / "cacheledger.toml"

    @property
    def fingerprint_key(self) -> Path:
        return self.folder / "fingerprint.key"

    @property
    def models(self) -> Path:
        """The user's own dbt models."""
        return self.folder / "models"

    @property
    def scratch(self) -> Path:
        """dbt's output and other files that are safe to delete between runs."""
        return self.folder / ".cache"

    @property
    def spill(self) -> Path:
        return self.scratch / "spill"

    @cached_property
    def db(self) -> DuckDBPyConnection:
        """The warehouse. It is opened once for all of a command's steps, and never for a report."""
        from cacheledger import raw  # here, so that a report starts sooner

        if is_new := not self.warehouse.exists():
            self._refuse_to_start_afresh("is missing")
        try:
            db = raw.connect(self.warehouse, self.spill)
        except duckdb.Error as error:
            self._explain_damage(error)
            raise
        if is_new:
            self.warehouse.chmod(0o600)
        try:
            if not raw.last_load_id(db):
                self._refuse_to_start_afresh("is empty")
            if int(raw.states(db)["format_version"]) == raw.FORMAT_VERSION:
                return db
            from cacheledger.upgrade import upgrade

            upgrade(db, self.warehouse, self.scratch)
        except BaseException:
            db.close()
            raise
        return raw.connect(self.warehouse, self.spill)

    def close(self) -> None:
        """DuckDB allows one writer, so dbt can run only after this."""
        if db := vars(self).pop("db", None):
            db.close()

    def require_warehouse(self) -> None:
        if not self.warehouse.exists():
            self._refuse_to_start_afresh("is missing")
            raise UserError(
                f"{self.folder} has no warehouse yet. Start with `cacheledger run PATH`, or pass --dir."
            )

    @contextmanager
    def writing(self, wait_seconds: float = 0) -> Iterator[None]:
        """Be the only writer. The operating system frees the lock of a process that was killed."""
        from filelock import FileLock, Timeout

        self._make_folders()
        holder = self.scratch / "lock-holder"
        try:
            held = FileLock(self.scratch / "lock").acquire(timeout=wait_seconds)
        except Timeout:
            who = holder.read_text() if holder.exists() else "another process"
            raise LockedError(
                f"{self.folder} is being written by {who}. Try again when it ends, or raise --wait."
            ) from None
        with held, closing(self):
            holder.write_text(f"cacheledger (process {os.getpid()})")
            shutil.rmtree(self.spill, ignore_errors=True)  # a killed run may have left gigabytes
            try:
                yield
            except duckdb.Error as error:
                self._explain_damage(error)
                raise

    def _make_folders(self) -> None:
        """A new workspace is private. A folder that has other uses too is left as it is."""
        self.folder.mkdir(parents=True, exist_ok=True)
        own = {*SHEETS, self.settings_file.name, self.models.name}
        if not self.scratch.exists() and all(path.name in own for path in self.folder.iterdir()):
            with suppress(PermissionError):  # it is someone else's
                self.folder.chmod(0o700)
        self.scratch.mkdir(mode=0o700, exist_ok=True)

    def _refuse_to_start_afresh(self, fault: str) -> None:
        """Publishing would replace all history with what the files still hold."""
        with suppress(duckdb.Error), duckdb.connect(self.marts, read_only=True) as marts:
            if marts.execute("from fct_cache_savings limit 1").fetchall():
                raise UserError(
                    f"{self.warehouse} {fault}, but {self.marts.name} holds usage, which a run would "
                    f"replace. {self._recovery}"
                )

    def _explain_damage(self, error: duckdb.Error) -> None:
        if _DAMAGE.search(str(error)) and self.marts.name not in str(error):
            raise UserError(f"{self.warehouse} is damaged. {self._recovery}\n{error}") from None

    @property
    def _recovery(self) -> str:
        return (
            f"Restore {self.warehouse.name} from a backup, and run again. Or, to start afresh from the files "
            f"that still exist, move {self.marts.name} and any {self.warehouse.name} to another folder, and "
            "keep them: they may hold the only record of earlier usage."
        )
