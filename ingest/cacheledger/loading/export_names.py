"""What the path of a cloud's export says: which files are parts of one, and when it was made."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import PurePath

_SUFFIXES = re.compile(r"(?:\.(?:csv|tsv|txt|jsonl?|ndjson|parquet|snappy|c000|gz|zip|zstd?|bz2|xz))+$", re.I)
_PART_NUMBER = re.compile(r"(?:part|chunk|shard)[-_ ]?\d+(?:_0\d+$)?|(?<![\da-f])0\d{2,}$", re.I)
# As in the legacy report's name-1.csv.gz. The end of a date, or of a version such as v2, is none.
_PLAIN_NUMBER = re.compile(r"(?<=[-_])\d{1,3}$")
_DATED = re.compile(r"20\d\d[-_]\d\d(?:[-_]\d\d)?$")
_RUN_NAME = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]*\d[\da-f]*", re.I)
_TIME = re.compile(r"(?<![\da-f])(20\d\d)-?(\d\d)-?(\d\d)T?(\d\d)[:_-]?(\d\d)(?:[:_-]?\d\d)?(?![\da-f])")


def series(path: str) -> str:
    """Equal for the numbered parts of one export, and for what is later saved over them."""
    folder, stem = _split(path)
    if _PART_NUMBER.search(stem):
        return f"{folder}/{_PART_NUMBER.sub('*', stem)}"
    return (
        path
        if _DATED.search(stem) or not _PLAIN_NUMBER.search(stem)
        else f"{folder}/{_PLAIN_NUMBER.sub('*', stem)}"
    )


def is_surely_a_part(path: str) -> bool:
    """People number their downloads too."""
    return _PART_NUMBER.search(_split(path)[1]) is not None


def folder(path: str) -> str:
    return _split(path)[0]


def schedule(path: str) -> str:
    """Equal for the runs of one scheduled export, whose names differ in ids, times and numbers."""
    return _RUN_NAME.sub("*", "/".join(_split(path)))


def made_at(path: str) -> datetime | None:
    """AWS and Azure name the folder of each run after its time."""
    for parts in _TIME.findall("/".join(PurePath(series(path)).parts[-3:])):
        with suppress(ValueError):
            return datetime.fromisoformat("{}-{}-{}T{}:{}".format(*parts))
    return None


def _split(path: str) -> tuple[str, str]:
    file = PurePath(path)
    # Each part may have a zip file to itself.
    is_zipped_alone = file.parent.name == f"{file.name}.zip"
    return file.parents[is_zipped_alone].as_posix(), _SUFFIXES.sub("", file.name)
