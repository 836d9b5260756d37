import pytest

from support import read_file, write_jsonl


@pytest.fixture
def read(tmp_path):
    """The records of these lines, none of which may be set aside."""

    def read(*lines, **options):
        _, records, rejected = read_file(write_jsonl(tmp_path / "log.jsonl", lines), **options)
        assert rejected == []
        return records

    return read


@pytest.fixture
def reasons(tmp_path):
    def reasons(*lines, **options):
        _, _, rejected = read_file(write_jsonl(tmp_path / "log.jsonl", lines), **options)
        return {bad.line: bad.reason for bad in rejected}

    return reasons
