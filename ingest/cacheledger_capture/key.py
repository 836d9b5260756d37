"""The secret that fingerprints are keyed with."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from cacheledger_capture.problems import named, warn


def fingerprint_key() -> bytes:
    if key := os.environ.get("CACHELEDGER_KEY"):
        return key.encode(errors="surrogateescape")
    try:
        folder = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or Path.home() / ".config"
        return kept_key(Path(folder, "cacheledger", "capture.key"))
    except (OSError, RuntimeError, ValueError) as error:
        warn(
            f"no key could be kept in the config folder ({named(error)}), so this process has its own, "
            "and its prompts cannot be compared with those of others. Set CACHELEDGER_KEY."
        )
        return _passing_key()


def kept_key(path: Path) -> bytes:
    """The key in a private file, which is made if there is none."""
    if not path.exists():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
            draft.write(_new_key())
            draft.flush()
            # A link appears whole and replaces nothing, so processes that start together agree.
            with suppress(FileExistsError):
                os.link(draft.name, path)
    if not (key := path.read_bytes().strip()):
        raise ValueError("the key file is empty")
    return key


def _new_key() -> bytes:
    return secrets.token_hex(32).encode()


_passing_key = cache(_new_key)
