"""In a trace, wrappers repeat the usage of the calls below them, which can be anywhere in the file."""

import sqlite3
from collections.abc import Iterator
from typing import Literal

from msgspec import ValidationError, json

from cacheledger.files.input_file import InputFile
from cacheledger.readers.ids import is_numbered
from cacheledger.records import Call

# An agent sums every call below it. Any other span repeats only those with no agent or tool in between:
# some frameworks hang a tool, and the calls that the tool makes, under the call that asked for it.
Role = Literal["agent", "tool", "other"]

_INNERMOST = """
    with recursive above(id, is_same_call) as (
        select parent, role = 'other' from spans where call is not null
        union
        select parent, is_same_call and role = 'other' from spans join above using (id)
    )
    select
        call,
        line,
        -- Redaction can give several spans one id, which then cannot show which of them is the parent.
        (select min(at) from spans as twin where twin.id = spans.id)
            < (select max(at) from spans as twin where twin.id = spans.id) as is_shared
    from spans
    where call is not null and not case
        when role != 'other' then id in (select id from above where id is not null)
        else id in (select id from above where id is not null and is_same_call) and not is_shared
    end
    order by rowid
"""


class Nesting:
    """Spans wait in a temporary database, which moves to disk as it grows, until all have been seen."""

    def __init__(self, file: InputFile) -> None:
        self._file, self._db = file, sqlite3.connect("")
        self._db.execute("create table spans (id text, parent text, at text, role text, line int, call blob)")

    def add(self, span_id: str, parent_id: str | None, at: object, role: Role, call: Call | None) -> None:
        row = (span_id, parent_id, str(at), role, self._file.line, call and json.encode(call))
        self._db.execute("insert into spans values (?, ?, ?, ?, ?, ?)", row)

    def innermost_calls(self) -> Iterator[Call]:
        self._db.execute("create index by_id on spans (id, at, parent, role)")
        decode = json.Decoder(Call).decode
        for stored, line, is_shared in self._db.execute(_INNERMOST):
            try:
                call = decode(stored)
            except ValidationError as error:
                self._file.reject(error, line)
            else:
                call.line, call.id_may_repeat = line, bool(is_shared) or is_numbered(call.request_id)
                yield call

    def close(self) -> None:
        self._db.close()


def span_key(trace_id: str | None, span_id: str) -> str:
    """The same in Langfuse's and OpenTelemetry's exports of one trace, so that its calls count once."""
    return f"span:{trace_id}:{span_id}"
