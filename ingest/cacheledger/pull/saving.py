"""Write a file whole or not at all."""

import os
from pathlib import Path

import msgspec

from cacheledger.errors import UserError


def save_json(path: Path, value: object) -> None:
    draft = path.with_name(f".{path.name}.{os.getpid()}")  # the loader passes over hidden files
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(msgspec.json.format(msgspec.json.encode(value), indent=-1) + b"\n")
        draft.replace(path)
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from None
