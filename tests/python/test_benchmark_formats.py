"""The readers' benchmark is only fair if every format's copies load as distinct records."""

import pytest

from cacheledger import raw
from cacheledger.loading.load import load
from cacheledger.readers import READERS
from cacheledger.workspace import Workspace
from formats import BLOCK, GENERATORS


@pytest.mark.parametrize("name", [reader.name for reader in READERS])
def test_every_reader_has_a_generator_of_distinct_records(tmp_path, name):
    (folder := tmp_path / "input").mkdir()
    GENERATORS[name](folder, 2)
    result = load(Workspace(tmp_path), [folder])
    assert (result.record_count, result.rejected_count) == (2 * BLOCK, 0)
    # Calls may share a prompt, and its fingerprints are not among the records that a load counts.
    tables = set(raw.RECORD_TABLES.values()) - set(raw.FINGERPRINT_TABLES.values())
    hashes = " union ".join(f"select record_hash from raw.{table}" for table in tables)
    with Workspace(tmp_path).db as db:
        assert db.sql("select distinct format from raw.files").fetchall() == [(name,)]
        assert len(db.sql(hashes).fetchall()) == 2 * BLOCK
