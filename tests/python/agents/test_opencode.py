import gzip
import sqlite3
from contextlib import closing

import pytest

from cacheledger.errors import BadFile
from fixtures.agents import opencode_db, opencode_export, opencode_message, opencode_row
from fixtures.turns import Turn, counted, once, read_calls, totals, write_json
from support import read_file

TURNS = ONE, TWO = Turn(1, write=700, output=90, reasoning=30), Turn(2, read=8700)
MESSAGES = [opencode_message(turn) for turn in TURNS]
STORES = {
    "files": lambda folder: [write_json(folder / f"{message['id']}.json", message) for message in MESSAGES],
    "export": lambda folder: write_json(folder / "export.json", opencode_export(MESSAGES)),
    "first tables": lambda folder: opencode_db(folder / "opencode.db", MESSAGES),
    "second tables": lambda folder: opencode_db(folder / "opencode-next.db", second=MESSAGES),
}


@pytest.mark.parametrize("stores", [*([name] for name in STORES), list(STORES)], ids=" and ".join)
def test_every_store_gives_the_same_calls(stores, tmp_path):
    for name in stores:
        STORES[name](tmp_path)
    calls = once(read_calls(tmp_path))
    assert counted(calls) == totals(TURNS)
    assert [(call.started_at, call.ended_at) for call in calls] == [(it.at(), it.at(4)) for it in TURNS]
    assert {(call.conversation_id, call.project, call.reported_cost_usd) for call in calls} == {
        ("ses_a", "/src/shop", None)
    }


def test_redacted_ids_do_not_merge_calls(tmp_path):
    export = opencode_export([message | {"id": "REDACTED"} for message in MESSAGES])
    assert counted(read_calls(write_json(tmp_path / "export.json", export))) == totals(TURNS)


def test_a_message_older_than_its_session_is_a_copy(tmp_path):
    forked_at = MESSAGES[1]["time"]["created"]
    write_json(tmp_path / "a.json", opencode_export([opencode_message(ONE, "ses_fork")], forked_at))
    write_json(tmp_path / "b.json", opencode_export(MESSAGES[:1]))
    assert [call.conversation_id for call in once(read_calls(tmp_path))] == ["ses_a"]


def test_subagents_and_compaction_are_marked(tmp_path):
    messages = [opencode_message(ONE, summary=True), MESSAGES[1], opencode_message(Turn(3), "ses_b")]
    calls = read_calls(opencode_db(tmp_path / "opencode.db", messages, parents={"ses_b": "ses_a"}))
    assert [(call.thread, call.follows) for call in calls] == [
        ("main", None),
        ("main", "compaction"),
        ("subagent", None),
    ]


def test_an_open_database_is_read_with_its_log_and_left_as_it_was(tmp_path):
    path = opencode_db(tmp_path / "opencode.db", MESSAGES[:1])
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("pragma journal_mode = wal")
        db.execute("insert into message values (?, ?, ?, ?)", opencode_row(MESSAGES[1]))
        before = {file: file.stat().st_size for file in tmp_path.iterdir()}
        assert counted(read_calls(path)) == totals(TURNS)
        assert {file: file.stat().st_size for file in tmp_path.iterdir()} == before
    assert counted(read_calls(path)) == totals(TURNS)
    assert list(tmp_path.iterdir()) == [path]


def test_a_gzipped_database(tmp_path):
    packed = tmp_path / "backup.db.gz"
    packed.write_bytes(gzip.compress(opencode_db(tmp_path / "opencode.db", MESSAGES).read_bytes()))
    assert counted(read_calls(packed)) == totals(TURNS)


def test_a_broken_row_is_set_aside(tmp_path):
    path = opencode_db(tmp_path / "opencode.db", MESSAGES)
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("update message set data = '{' where rowid = 1")
    _, calls, rejected = read_file(path)
    assert counted(calls) == totals([TWO])
    assert [(record.line, record.reason) for record in rejected] == [(1, "not valid JSON")]


def test_a_database_with_a_damaged_header_is_refused(tmp_path):
    path = opencode_db(tmp_path / "opencode.db", MESSAGES)
    path.write_bytes(b"x" * 16 + path.read_bytes()[16:])
    with pytest.raises(BadFile, match="not SQLite"):
        read_file(path)
