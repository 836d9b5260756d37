import gzip
from dataclasses import replace

import pytest

from cacheledger.errors import UserError
from cacheledger.loading import load, planning, pool
from cacheledger.loading.forget import forget
from cacheledger.readers import READERS
from loading.logs import append, lines


def test_an_unchanged_file_is_skipped(warehouse):
    warehouse.log.write_bytes(lines(1, 2))
    assert warehouse.load_logs().record_count == 2
    again = warehouse.load_logs()
    assert (again.read_files, again.unchanged_files) == (0, 1)
    assert warehouse.query("select count(*) from raw.loads") == [(1,)]


def test_only_the_tail_of_a_grown_file_is_read(warehouse):
    warehouse.log.write_bytes(lines(1, 2))
    warehouse.load_logs()
    append(warehouse.log, lines(3))
    assert warehouse.load_logs().record_count == 1
    assert warehouse.calls() == [(1, 1), (2, 2), (3, 3)]


@pytest.mark.parametrize("cut", [40, -1])
def test_a_last_line_counts_once_when_it_is_complete(warehouse, cut):
    warehouse.log.write_bytes(lines(1) + lines(2)[:cut])
    warehouse.load_logs()
    assert len(warehouse.calls()) + len(warehouse.rejected()) == 2
    append(warehouse.log, lines(2)[cut:] + lines(3))
    warehouse.load_logs()
    assert (warehouse.calls(), warehouse.rejected()) == ([(1, 1), (2, 2), (3, 3)], [])


def test_a_file_whose_first_line_was_half_written_is_tried_again(warehouse):
    warehouse.configure('[sources.app]\npath = "logs"')
    warehouse.log.write_bytes(lines(1)[:40])
    warehouse.load()
    append(warehouse.log, lines(1)[40:])
    assert warehouse.load().passed_over == []
    assert warehouse.calls() == [(1, 1)]


def test_a_file_that_grows_while_it_is_read(warehouse, monkeypatch):
    warehouse.log.write_bytes(lines(1))
    read_pieces = pool.read_pieces
    with monkeypatch.context() as patch:
        patch.setattr(
            pool,
            "read_pieces",
            lambda batch, **rest: append(warehouse.log, lines(2)) or read_pieces(batch, **rest),
        )
        warehouse.load_logs()
    warehouse.load_logs()
    append(warehouse.log, lines(3))
    warehouse.load_logs()
    assert warehouse.calls() == [(1, 1), (2, 2), (3, 3)]


def test_a_rotated_log_keeps_its_earlier_calls(warehouse):
    warehouse.configure('[sources.app]\npath = "logs/app.jsonl"')
    for content in (lines(1, 2), b"", lines(3), lines(3, 4), lines(5, 6, 7)):
        warehouse.log.write_bytes(content)
        warehouse.load()
    assert [number for number, _ in warehouse.calls()] == [1, 2, 3, 4, 5, 6, 7]
    assert warehouse.query("select distinct problem from raw.files") == [(None,)]


def test_a_rewritten_file_replaces_only_the_calls_that_it_holds_in_full(warehouse):
    warehouse.log.write_bytes(lines(1, 2, 3) + b"broken\n")
    warehouse.load_logs()
    warehouse.log.write_bytes(lines(2, output_tokens=5) + lines(3, output_tokens=9))
    warehouse.load_logs()
    assert warehouse.query("select request_id, output_tokens from raw.calls order by all") == [
        ("msg_1", 7),
        ("msg_2", 5),
        ("msg_2", 7),
        ("msg_3", 9),
    ]
    assert warehouse.rejected() == []


def test_a_grown_archive_is_read_again_without_repeats(warehouse):
    for number in (1, 2):
        append(warehouse.logs / "app.jsonl.gz", gzip.compress(lines(number)))
        warehouse.load_logs()
    assert warehouse.calls() == [(1, 1), (2, 2)]


def test_raw_outlives_a_deleted_file(warehouse):
    warehouse.configure('[sources.app]\npath = "logs"')
    warehouse.log.write_bytes(lines(1))
    warehouse.load()
    warehouse.log.unlink()
    (warehouse.logs / "next.jsonl").write_bytes(lines(2))
    warehouse.load()
    assert warehouse.calls() == [(1, 1), (2, 1)]


def test_a_newer_reader_replaces_the_rows_of_files_that_still_exist(warehouse, monkeypatch):
    gone = warehouse.logs / "gone.jsonl"
    gone.write_bytes(lines(1))
    warehouse.log.write_bytes(lines(2))
    warehouse.load_logs()
    gone.unlink()
    monkeypatch.setattr("cacheledger.readers.READERS", [replace(reader, version=999) for reader in READERS])
    monkeypatch.setattr(load, "readers_digest", lambda: "of the newer readers")
    warehouse.load_logs()
    assert warehouse.query("select request_id, load_id from raw.calls order by 1") == [
        ("msg_1", 1),
        ("msg_2", 2),
    ]


def test_a_large_file_is_read_in_pieces_by_the_pool(warehouse, monkeypatch):
    monkeypatch.setattr(planning, "PIECE_BYTES", 4000)
    monkeypatch.setattr(pool, "PIECE_BYTES", 4000)
    warehouse.log.write_bytes(lines(*range(1, 90)) + b"broken\n" + lines(*range(91, 120)))
    steps = []
    load.load(warehouse.workspace, [warehouse.logs], lambda done, total: steps.append(total and done / total))
    assert len(steps) > 2
    assert steps[-1] == 1
    append(warehouse.log, lines(*range(120, 140)))
    warehouse.load_logs()
    assert warehouse.calls() == [(number, number) for number in range(1, 140) if number != 90]
    assert warehouse.rejected() == [(90, "not valid JSON")]


def test_a_failure_while_landing_changes_nothing(warehouse, monkeypatch):
    warehouse.log.write_bytes(lines(1))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("cacheledger.raw.record_load", lambda *_: 1 / 0)
        warehouse.load_logs()
    assert warehouse.calls() == []
    assert warehouse.load_logs().record_count == 1


def test_a_load_with_nothing_new_still_names_what_it_passes_over(warehouse):
    warehouse.log.write_bytes(lines(1))
    (warehouse.logs / "notes.txt").write_text("not a log")
    first, again = warehouse.load_logs(), warehouse.load_logs()
    assert len(again.passed_over) == again.unchanged_files == 1
    assert again.passed_over == first.passed_over


def test_a_forgotten_file_loads_again_though_it_has_not_changed(warehouse):
    warehouse.log.write_bytes(lines(1))
    warehouse.load_logs()
    forget(warehouse.workspace, [str(warehouse.log)])
    assert warehouse.calls() == []
    warehouse.load_logs()
    assert warehouse.calls() == [(1, 1)]


def test_a_bad_edit_to_the_teams_fails_every_load_until_it_is_mended(warehouse):
    teams = warehouse.workspace.folder / "teams.csv"
    warehouse.log.write_bytes(lines(1))
    teams.write_text("field,pattern,team\nsource,*,first\n")
    warehouse.load_logs()
    teams.write_text("field,pattern,team\nsuorce,*,other\n")
    for _ in range(2):
        with pytest.raises(UserError, match="line 2"):
            warehouse.load_logs()
    teams.write_text("field,pattern,team\nsource,*,other\n")
    warehouse.load_logs()
    assert warehouse.query("select team from raw.team_rules") == [("other",)]
