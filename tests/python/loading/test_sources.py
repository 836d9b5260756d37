import gzip
import os
import zipfile

import pytest

from bodies.examples import AT, message
from cacheledger.errors import UserError
from loading.logs import lines
from support import write_jsonl

OWNERS = "select source, path_team, path_user, path_account from raw.files order by path"
MAPPED = '[sources.app]\npath = "logs"\nfields = {{ timestamp = "at", usage = "{}" }}'


def put(warehouse, *names):
    for number, name in enumerate(names):
        (warehouse.logs / name).parent.mkdir(parents=True, exist_ok=True)
        (warehouse.logs / name).write_bytes(lines(number))


def test_archives_are_opened_whatever_their_names(warehouse):
    (warehouse.logs / "packed").write_bytes(gzip.compress(lines(1)))
    with zipfile.ZipFile(warehouse.logs / "export.ZIP", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("day/plain.jsonl", lines(2))
        archive.writestr("day/inner.jsonl.gz", gzip.compress(lines(3)))
        archive.writestr("__MACOSX/day/._plain.jsonl", b"\0")
    assert warehouse.load_logs().passed_over == []
    assert warehouse.load_logs().unchanged_files == 3
    assert warehouse.calls() == [(1, 1), (2, 1), (3, 1)]


def test_a_path_names_the_team_user_and_account(warehouse):
    warehouse.configure('[sources.app]\npath = "logs/{account}-{team}/{user}/"')
    put(warehouse, "eu-search/kim/deep/a.jsonl", "us-ads/lee/b.jsonl", "us-ads/stray.jsonl")
    warehouse.load()
    assert warehouse.query(OWNERS) == [
        ("app", "search", "kim", "eu"),
        ("app", "ads", "lee", "us"),
        ("app", "ads", None, "us"),
    ]


def test_a_double_star_reaches_every_depth(warehouse):
    warehouse.configure('[sources.app]\npath = "logs/{team}/**/*.jsonl"')
    put(warehouse, "ads/a.jsonl", "ads/x/y/b.jsonl", "ads/c.txt")
    warehouse.load()
    assert warehouse.query(OWNERS) == [("app", "ads", None, None)] * 2


def test_a_file_moves_to_the_deepest_source_that_claims_it(warehouse):
    put(warehouse, "a.jsonl", "inner/b.jsonl")
    warehouse.load_logs()
    assert warehouse.query("select distinct source from raw.files") == [("call_log",)]
    warehouse.configure('[sources.outer]\npath = "logs"\n[sources.inner]\npath = "logs/inner"')
    warehouse.load_logs()
    assert warehouse.query("select source from raw.files order by path") == [("outer",), ("inner",)]
    assert len(warehouse.calls()) == 2


def test_links_pipes_and_odd_names_do_not_stop_a_folder(warehouse):
    put(warehouse, os.fsdecode(b"caf\xe9 [1].jsonl"))
    os.mkfifo(warehouse.logs / "pipe")
    (warehouse.logs / "loop").symlink_to(warehouse.logs)
    (warehouse.logs / "dangling").symlink_to("nowhere")
    assert warehouse.load_logs().read_files == 1
    assert warehouse.load_logs().unchanged_files == 1


def test_a_folder_whose_name_is_not_unicode_can_name_a_team(warehouse):
    warehouse.configure('[sources.app]\npath = "logs/{team}/"')
    put(warehouse, os.fsdecode(b"caf\xe9/a.jsonl"))
    warehouse.load()
    assert warehouse.query(OWNERS) == [("app", "caf\\xe9", None, None)]


def test_editing_a_mapping_replaces_its_rows_and_leaves_known_formats_alone(warehouse):
    record = {"at": AT, "first": message()["usage"], "second": message(output_tokens=99)["usage"]}
    write_jsonl(warehouse.logs / "own.jsonl", [record])
    put(warehouse, "known.jsonl")
    for path in ("first", "second"):
        warehouse.configure(MAPPED.format(path))
        warehouse.load()
    found = warehouse.query(
        "select format, output_tokens from raw.calls join raw.files using (file_id) order by 1"
    )
    assert found == [("call_log", 7), ("mapped_log", 99)]


def test_a_mapping_that_fits_no_file_stops_the_run(warehouse):
    write_jsonl(warehouse.log, [{"at": AT, "usage_raw": message()["usage"]}])
    warehouse.configure(MAPPED.format("usage_rwa"))
    with pytest.raises(UserError, match=r"app\.jsonl.*`usage_rwa`"):
        warehouse.load()


def test_missing_paths_are_errors(warehouse):
    with pytest.raises(UserError, match="no files"):
        warehouse.load_logs()
    with pytest.raises(UserError, match="does not exist"):
        warehouse.load(warehouse.log)
    warehouse.configure('[sources.app]\npath = "lgos"')
    with pytest.raises(UserError, match="source app does not exist"):
        warehouse.load()
