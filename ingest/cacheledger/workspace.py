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


def with_tilde(path: Path) -> str:
    """A path as messages show it."""
    return str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)


def personal_folder() -> Path:
    """Where a bare `cacheledger run` keeps one person's usage, so that it is found from any folder."""
    from platformdirs import user_data_path  # here, so that a report on a named workspace starts sooner

    return user_data_path("cacheledger", appauthor=False)


def default_folder(*, starts_here: bool) -> Path:
    """A command that is given files or makes settings `starts_here`, and leaves the personal folder alone."""
    if named := os.environ.get("CACHELEDGER_DIR"):
        return Path(named)
    local = Workspace(Path("warehouse"))
    return local.folder if starts_here or local.is_ours else personal_folder()


@dataclass
class Workspace:
    folder: Path

    @property
    def is_ours(self) -> bool:
        """A project may well have a folder of its own that is called warehouse."""
        if not self.folder.is_dir():
            return False
        names = {path.name for path in self.folder.iterdir()}
        own = {*SHEETS, self.settings_file.name, self.warehouse.name, self.marts.name}
        return bool(names & own) or all(name.startswith(".") for name in names)

    @property
    def is_new(self) -> bool:
        return not any(path.exists() for path in (self.settings_file, self.warehouse, self.marts))

    @property
    def finds_agents(self) -> bool:
        """A workspace that began with named files or sources never takes in this user's own logs."""
        return self.is_new or self.agents_marker.exists() or self.folder == personal_folder()

    @property
    def agents_marker(self) -> Path:
        return self.folder / ".finds-agents"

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
                f"Nothing is loaded in {with_tilde(self.folder)} yet. Start with `cacheledger run` for your "
                "agents' logs or `cacheledger run PATH` for other files, or name a workspace with --dir."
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
