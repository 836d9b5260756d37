"""A tool, a setting or a message as its hashed blocks. Nothing that this returns holds its text."""

import json
import re
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any

from cacheledger_capture.fingerprints import texts
from cacheledger_capture.fingerprints.hashing import Hasher, encoded
from cacheledger_capture.fingerprints.layout import Json

_MARKERS = ("cache_control", "prompt_cache_breakpoint")
_UNSENT = (*_MARKERS, "role", "type", "id", "status", "provider_specific_fields")
_IMAGE = re.compile(r'"(?:image|input_image|image_url|image/\w+)"')
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{1000,}")
_IMAGE_SIZE = 6000  # an image costs about as many tokens as this much text, whatever its own size
TOOL_NAME = re.compile(r"[\w.:/-]{1,128}")
# Claude Code sends this line with a new value in every request, and the API leaves it out of the prompt.
_IGNORED = "x-anthropic-billing-header:"


@dataclass(frozen=True, slots=True)
class Content:
    exact_hash: int
    sorted_hash: int  # with JSON keys in order
    masked_hash: int  # and without its volatile values
    size: int  # bytes
    values: str  # kind:line:offset:hash for each volatile value


@dataclass(slots=True)
class Part:
    """One tool, setting or message."""

    blocks: list[Content] = field(default_factory=list)
    # How many blocks precede each breakpoint, and whether it has the long lifetime.
    breakpoints: list[tuple[int, bool]] = field(default_factory=list)
    role: str = ""
    name: str | None = None
    has_image: bool = False


def is_long(marker: Any) -> bool:
    return isinstance(marker, dict) and marker.get("ttl") in ("1h", "12h")


def tool_name(tool: Json) -> str | None:
    spec = tool.get("function") or tool.get("custom") or tool.get("toolSpec") or tool
    server = tool.get("server_label") or tool.get("mcp_server_name")
    name = f"mcp__{server}__" if server else spec.get("name") or tool.get("type") or next(iter(tool), None)
    return name if isinstance(name, str) and TOOL_NAME.fullmatch(name) else None


def message_blocks(message: Json) -> list[Any]:
    """A string is one text block. Chat's tool calls, and a Responses item's fields, are one more."""
    content = message.get("content") or message.get("parts") or []
    blocks = [*content] if isinstance(content, list) else [content]
    rest = {
        key: value for key, value in message.items() if value and key not in (*_UNSENT, "content", "parts")
    }
    return [*blocks, rest] if rest else blocks


class BlockHasher:
    def __init__(self, hasher: Hasher) -> None:
        self._hasher = hasher
        # For each long text, by its masked hash: hash:offset:size:first line:last line for each piece.
        self.pieces: dict[int, str] = {}

    def part(self, blocks: list[Any], holder: Json, *, in_pieces: bool) -> Part:
        """`holder` is the message around the blocks, which some gateways let carry the breakpoint."""
        part = Part(role=str(holder.get("role") or holder.get("type") or ""))
        for block in blocks:
            text, is_json = _text(block)
            if text and not text.startswith(_IGNORED):
                has_image = is_json and "image" in text and bool(_IMAGE.search(text))
                part.blocks.append(self._content(text, is_json, has_image, in_pieces))
                part.has_image |= has_image
            part.breakpoints += _breakpoints(block, len(part.blocks))
        part.breakpoints += _breakpoints(holder, len(part.blocks))
        return part

    def _content(self, text: str, is_json: bool, has_image: bool, in_pieces: bool) -> Content:
        hasher, data, in_order = self._hasher, encoded(text), texts.with_sorted_keys(text)
        exact_hash = hasher.of_bytes(data)
        values = texts.volatile_values(in_order)
        sorted_hash = exact_hash if in_order == text else hasher.of_text(in_order)
        masked_hash = hasher.of_text(texts.masked(in_order, values)) if values else sorted_hash
        if in_order != text:
            values = texts.volatile_values(text)  # lines are counted in the text as it was sent
        if in_pieces and not is_json and len(data) > 1024 and masked_hash not in self.pieces:
            self.pieces[masked_hash] = self._pieces(encoded(texts.masked(text, values)))
        size = len(data)
        if is_json and (has_image or '"data"' in text):
            size = len(_BASE64.sub("", text)) + _IMAGE_SIZE * (has_image or bool(_BASE64.search(text)))
        return Content(exact_hash, sorted_hash, masked_hash, size, self._places(text, values))

    def _places(self, text: str, values: list[texts.Value]) -> str:
        places, line, counted = [], 1, 0
        for start, end, kind in values:
            line, counted = line + text.count("\n", counted, start), start
            places.append(f"{kind}:{line}:{start}:{self._hasher.of_text(text[start:end]) % 10**6}")
        return " ".join(places)

    def _pieces(self, data: bytes) -> str:
        found, offset, line = [], 0, 1
        for piece in texts.pieces(data):
            last_line = line + piece.count(b"\n", 0, -1)
            found.append(f"{self._hasher.of_bytes(piece) % 10**12}:{offset}:{len(piece)}:{line}:{last_line}")
            offset, line = offset + len(piece), last_line + piece.endswith(b"\n")
        return " ".join(found)


def _text(block: Any) -> tuple[str, bool]:
    """What the model reads of a block, and whether that is JSON. A breakpoint is no part of it."""
    if isinstance(block, str):
        return block, False
    if isinstance(block, dict):
        if "cachePoint" in block:
            return "", False
        if isinstance(block.get("text"), str):
            return block["text"], False
        block = {key: _unmarked(value) for key, value in block.items() if key not in _MARKERS}
        source = block.get("source")
        if isinstance(source, dict) and source.get("type") == "text":
            return f"{block.get('title') or ''}{source['data']}", False
    return json.dumps(block, ensure_ascii=False, default=_bytes_as_text), True


def _unmarked(value: Any) -> Any:
    """A tool's result holds blocks of its own, and a lone text among them is the same as a string."""
    if not (isinstance(value, list) and all(isinstance(item, dict) for item in value)):
        return value
    items = [{key: inner for key, inner in item.items() if key not in _MARKERS} for item in value]
    return items[0]["text"] if len(items) == 1 and isinstance(items[0].get("text"), str) else items


def _bytes_as_text(value: bytes) -> str:
    """Without digits, so that another image is not taken for another id."""
    return sha256(value).hexdigest().translate(str.maketrans("0123456789", "ghijklmnop"))


def _breakpoints(block: Any, position: int) -> list[tuple[int, bool]]:
    if not isinstance(block, dict):
        return []
    inner = block.get("content") if block.get("type") == "tool_result" else None
    holders = (
        [block, *(item for item in inner if isinstance(item, dict))] if isinstance(inner, list) else [block]
    )
    markers = (holder.get(key) for holder in holders for key in (*_MARKERS, "cachePoint"))
    return [(position, is_long(marker)) for marker in markers if marker is not None and marker is not False]
