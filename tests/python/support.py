"""Helpers shared by the tests."""

import json
from pathlib import Path

import pytest

from cacheledger.files.input_file import InputFile
from cacheledger.readers import recognise
from cacheledger.settings.config import ReadOptions

ROOT = Path(__file__).parents[2]
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.exists(), reason="the public samples (../shared) are absent")


def write_jsonl(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def read_file(path, **options):
    """The format's name, the records and the rejections, without a database."""
    file = InputFile(path, options=ReadOptions(**options))
    reader = recognise(file)
    assert reader, f"no reader recognises {path.name}"
    return reader.name, list(reader.read(file)), file.rejected


def rows(db, sql, *parameters):
    cursor = db.execute(sql, parameters)
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
