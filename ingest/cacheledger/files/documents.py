"""The values of a JSON array or of indented documents, read through a window so that any number fit."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

import msgspec

from cacheledger.errors import BadFile
from cacheledger.files.json_limits import require_few_parts
from cacheledger.files.streams import MAX_TEXT_BYTES, MIB

WINDOW = 4 * MIB  # characters
TOO_DEEP = "JSON nested more than about 1,000 levels deep"
_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*+")
_LONGEST_TOKEN = 16  # an error this near the window's end may only be a word or an escape cut in two
_scan = json.JSONDecoder(object_pairs_hook=len).raw_decode  # only the end matters, so no object is built


def document_values(stream: IO[str]) -> Iterator[tuple[int, bytes]]:
    """Each value's text, with the line on which it starts."""
    window, line, start = stream.read(WINDOW), 1, 0
    if len(window) < WINDOW and window.startswith("{"):
        with suppress(msgspec.DecodeError, RecursionError):  # most are one small object: check that quickly
            yield line, bytes(msgspec.json.decode(window, type=msgspec.Raw)) + b"\n"
            return
    while True:
        if gap := _BETWEEN_VALUES.match(window, start):
            line, start = line + gap[0].count("\n"), gap.end()
        try:
            _, end = _scan(window, start)
        except RecursionError:
            raise _broken(line, TOO_DEEP) from None
        except json.JSONDecodeError as error:
            rest = window[start:]
            if _is_cut(error) and (more := stream.read(_next_size(rest, line))):
                window, start = rest + more, 0
            elif rest:
                raise _broken(line + window.count("\n", start, error.pos)) from None
            else:
                return
        except ValueError:  # a number of thousands of digits
            raise _broken(line) from None
        else:
            text = window[start:end].encode() + b"\n"
            if len(text) > WINDOW:
                require_few_parts(text, line)
            yield line, text
            line, start = line + text.count(b"\n") - 1, end


def _is_cut(error: json.JSONDecodeError) -> bool:
    return error.msg.startswith("Unterminated string") or len(error.doc) - error.pos < _LONGEST_TOKEN


def _next_size(unfinished: str, line: int) -> int:
    """The window doubles, so a long value is scanned about twice in all."""
    text = unfinished.encode()
    if len(text) >= MAX_TEXT_BYTES:
        raise BadFile(
            f"line {line}: one JSON value is over {MAX_TEXT_BYTES // MIB} MiB. Save it as JSON Lines."
        )
    require_few_parts(text, line)
    return min(max(WINDOW, len(unfinished)), MAX_TEXT_BYTES - len(text))


def _broken(line: int, reason: str = "not valid JSON") -> BadFile:
    return BadFile(f"line {line}: {reason}. Export the file again.")
