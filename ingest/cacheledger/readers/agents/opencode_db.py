"""OpenCode's SQLite database. An upgraded one has both generations of tables, with some messages in each."""

import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.json import Decoder

from cacheledger.errors import BadFile
from cacheledger.files.input_file import InputFile
from cacheledger.files.mending import decode_mended
from cacheledger.readers.agents.opencode import Conversations, Message, Session, Times
from cacheledger.readers.reader import Reader
from cacheledger.records import Call, Record

_MAGIC = b"SQLite format 3\0"
_MESSAGE_COLUMNS = {"id", "session_id", "time_created", "data"}
_SESSION_COLUMNS = ("id", "parent_id", "directory", "version", "time_created")
_REASONING_IN_OUTPUT = re.compile(r"0\.[1-9]|1\.[0-3]\.")  # versions, for messages that were migrated
_QUERIES = {
    "message": "select id, session_id, time_created, null as type, data from message order by rowid",
    "session_message": """
        select id, session_id, time_created, type, data from session_message
        where type in ('assistant', 'compaction') order by rowid
    """,
}
_MESSAGE = Decoder(Message, strict=False)


@contextmanager
def _connect(file: InputFile) -> Iterator[sqlite3.Connection]:
    """A plain read-only connection would create or change the -wal and -shm files beside the database."""
    with ExitStack() as stack:
        has_log = Path(f"{file.path}-wal").exists()
        with file.path.open("rb") as stream:
            is_packed = stream.read(len(_MAGIC)) != _MAGIC
        if is_packed or (has_log and not Path(f"{file.path}-shm").exists()):
            uri = _copy(file, Path(stack.enter_context(TemporaryDirectory()))).as_uri()
        else:
            uri = file.path.resolve().as_uri() + ("?mode=ro&readonly_shm=1" if has_log else "?immutable=1")
        db = stack.enter_context(closing(sqlite3.connect(uri, uri=True)))
        db.row_factory = sqlite3.Row
        yield db


def _copy(file: InputFile, folder: Path) -> Path:
    log = InputFile(file.path, f"{file.member}-wal") if file.member else InputFile(Path(f"{file.path}-wal"))
    for source, name in ((file, "copy.db"), (log, "copy.db-wal")):
        with (
            suppress(FileNotFoundError, KeyError),
            source.open() as stream,
            (folder / name).open("wb") as copy,
        ):
            shutil.copyfileobj(stream, copy)
    return folder / "copy.db"


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    return {row["name"] for row in db.execute("select name from pragma_table_info(?)", [table])}


def _message_tables(db: sqlite3.Connection) -> list[str]:
    return [table for table in _QUERIES if _columns(db, table) >= _MESSAGE_COLUMNS]


def _sessions(db: sqlite3.Connection) -> Iterator[Session]:
    for table in ("session", "session_v2"):
        if present := _columns(db, table):
            columns = ", ".join(name if name in present else "null" for name in _SESSION_COLUMNS)
            for id_, parent_id, directory, version, created in db.execute(f"select {columns} from {table}"):
                yield Session(id_, parent_id, directory, version, Times(created))


def _calls(
    conversations: Conversations, sessions: dict[str | None, Session], row: sqlite3.Row
) -> Iterator[Call]:
    message, session = decode_mended(_MESSAGE.decode, row["data"]), sessions.get(row["session_id"])
    message.id, message.session_id, message.role = row["id"], row["session_id"], row["type"] or message.role
    message.time = Times(message.time.created or row["time_created"], message.time.completed)
    is_migrated = session and _REASONING_IN_OUTPUT.match(session.version or "")
    return conversations.calls(message, session, reasons_apart=bool(row["type"]) and not is_migrated)


def _numbered(file: InputFile, rows: sqlite3.Cursor) -> Iterator[sqlite3.Row]:
    file.text = b"row\n"  # a broken row is not a line that has yet to be finished
    for row in rows:
        file.line += 1
        yield row


def _read(file: InputFile) -> Iterator[Record]:
    if not file.head.startswith(_MAGIC):
        raise BadFile("it is named like OpenCode's database but is not SQLite. Copy it again.")
    with _connect(file) as db:
        sessions = {session.id: session for session in _sessions(db)}
        for table in _message_tables(db):
            rows = _numbered(file, db.execute(_QUERIES[table]))
            yield from file.each(rows, partial(_calls, Conversations(), sessions))


def _recognises(file: InputFile) -> bool:
    if file.head.startswith(_MAGIC):
        with suppress(sqlite3.Error), _connect(file) as db:
            return bool(_message_tables(db))
    return bool(file.head) and fnmatch(Path(file.member or file.path).name, "opencode*.db")


READER = Reader("opencode_db", "OpenCode database", 2, _recognises, _read)
