"""Helpers shared by the tests."""

import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from cacheledger.files.input_file import InputFile
from cacheledger.files.options import ReadOptions
from cacheledger.readers import recognise
from cacheledger.records import Fingerprint, RecordColumns

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="the public samples (../shared) are absent")


def write_jsonl(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_file(path, with_fingerprints=False, **options):
    """The format's name, the records and the rejections, without a database."""
    file = InputFile(path, options=ReadOptions(**options))
    reader = recognise(file)
    assert reader, f"no reader recognises {path.name}"
    found = (each.rows() if isinstance(each, RecordColumns) else [each] for each in reader.read(file))
    kept = [
        each
        for records in found
        for each in records
        if with_fingerprints or not isinstance(each, Fingerprint)
    ]
    return reader.name, kept, file.rejected


def rows(db, sql, *parameters):
    cursor = db.execute(sql, parameters)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def cacheledger(folder, *arguments, status=0, **options):
    """Run the command line on a workspace, as a user would."""
    command = [sys.executable, "-m", "cacheledger", "--dir", folder, *arguments]
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert "Traceback" not in result.stderr, result.stderr
    assert result.returncode in (status if isinstance(status, tuple) else (status,)), (
        result.stdout + result.stderr
    )
    return result


def dbt(folder, *arguments, cwd=ROOT, status=0, program=None):
    """Run plain dbt at the root of the repository, with its output kept in the workspace."""
    paths = {
        "CACHELEDGER_DIR": folder,
        "DBT_TARGET_PATH": folder / ".cache/dbt",
        "DBT_LOG_PATH": folder / ".cache/dbt",
    }
    environment = os.environ | {name: str(path) for name, path in paths.items()} | {"DO_NOT_TRACK": "1"}
    command = [program or Path(sys.executable).with_name("dbt"), *arguments]
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert result.returncode == status, result.stdout + result.stderr
    return result


class Marts:
    """A workspace's published marts. A build takes seconds, so a module's cases share one where they can."""

    def __init__(self, folder):
        self.folder = folder

    def rows(self, sql, *parameters):
        with duckdb.connect(self.folder / "marts.duckdb", read_only=True) as db:
            return rows(db, sql, *parameters)

    def row(self, sql, *parameters):
        (row,) = self.rows(sql, *parameters)
        return row

    def values(self, sql, *parameters):
        return [next(iter(row.values())) for row in self.rows(sql, *parameters)]

    def value(self, sql, *parameters):
        (value,) = self.values(sql, *parameters)
        return value

    def snapshot(self):
        """Every row of every mart."""
        return {table: self.rows(f"from {table} order by all") for table in self.values("show tables")}


def run(folder, *paths):
    cacheledger(folder, "run", *paths)
    return Marts(folder)
