"""From a request to its fingerprint. cacheledger's records.py describes each field.

A prompt is four sections, which are its tools, system text, settings and opening, and then a chain of turns.
The opening is the messages before the model's first reply. Each section and turn is named by its content and
given only once, so a log grows with what is new, and a changing system prompt does not repeat the history.
"""

import marshal
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

from cacheledger_capture.fingerprints.blocks import (
    BlockHasher,
    Content,
    Part,
    is_long,
    message_blocks,
    tool_name,
)
from cacheledger_capture.fingerprints.hashing import Hasher
from cacheledger_capture.fingerprints.layout import Json, Layout, is_reply, layout

_MOST_REMEMBERED, _MOST_TEXTS, _MOST_BREAKPOINTS = 50_000, 2_000, 8
_MISSHAPEN = (AttributeError, LookupError, TypeError, ValueError, RecursionError)
_LONG_OPENING = 2048  # as the threshold `stable_size`
_SIZE = attrgetter("size")

PlacedPart = tuple[str, Part]


@dataclass
class _Progress:
    """How much of the prompt has been passed."""

    size: int = 0
    block_count: int = 0
    breakpoints: list[tuple[int, int, bool]] = field(default_factory=list)

    def add(self, part: Part) -> None:
        for count, is_long_lived in part.breakpoints:
            size = self.size + sum(block.size for block in part.blocks[:count])
            self.breakpoints.append((size, self.block_count + count, is_long_lived))
        for block in part.blocks:
            self.size += block.size
        self.block_count += len(part.blocks)


class Fingerprinter:
    """Use one for each file, from one thread at a time: it leaves out what it has already given."""

    def __init__(self, key: bytes) -> None:
        self._hasher = Hasher(key)
        self._key_id = f"{self._hasher.of_text('the id of this key') % 16**8:08x}"
        self.start_afresh()

    def start_afresh(self) -> None:
        self._blocks = BlockHasher(self._hasher)
        self._parts: dict[int, Part] = {}
        self._turns: dict[tuple[int, int], int] = {}
        self._given: set[int] = set()

    def fingerprint(self, request: Json) -> Json | None:
        """None for a body that is not a whole prompt in a known shape."""
        if len(self._parts) + len(self._given) > _MOST_REMEMBERED or len(self._blocks.pieces) > _MOST_TEXTS:
            self.start_afresh()
        try:
            found = layout(request)
            return self._fingerprint(request, found) if found and found.messages else None
        except _MISSHAPEN:
            self.start_afresh()
            return None

    def _fingerprint(self, request: Json, found: Layout) -> Json:
        messages = found.messages
        first_reply = next((at for at, (_, each) in enumerate(messages) if is_reply(each)), len(messages))
        tools = [(path, self._part(tool, self._tool)) for path, tool in found.tools]
        system = [(path, self._part(message, self._opener)) for path, message in found.system]
        opening = [(path, self._part(message, self._opener)) for path, message in messages[:first_reply]]
        turns = [(path, self._part(message, self._turn)) for path, message in messages[first_reply:]]
        images = [("images", True)] if any(part.has_image for _, part in opening + turns) else []
        settings = [
            (name, self._part([name, value], self._setting)) for name, value in found.settings + images
        ]

        result: Json = {"blocks": [], "texts": [], "turns": []}
        prompt: Json = {"key_id": self._key_id, "last_path": messages[-1][0]}
        progress = _Progress()
        for name, parts in (("tools", tools), ("system", system), ("opening", opening)):
            for _, part in parts:
                progress.add(part)
            prompt |= {f"{name}_hash": self._section(name, parts, result), f"{name}_end": progress.size}
        prompt["settings_hash"] = self._section("settings", settings, result)
        prompt["last_turn_hash"] = self._chain(opening, turns, messages[first_reply:], progress, result)
        if request.get("cache_control"):
            progress.breakpoints.append(
                (progress.size, progress.block_count, is_long(request["cache_control"]))
            )
        breakpoints = progress.breakpoints[-_MOST_BREAKPOINTS:]
        options = request.get("prompt_cache_options") or {}
        prompt |= {
            "size": progress.size,
            "block_count": progress.block_count,
            "breakpoints": " ".join(f"{size}:{count}" for size, count, _ in breakpoints),
            "is_long_lived": breakpoints[-1][2] if breakpoints else is_long(options),
            "is_explicit_only": options.get("mode") == "explicit",
            "loose_head_hash": self._hasher.of_values(sorted(_masked(tools)), _masked(system)),
            "middle_hash": self._landmark(_main_block(system, opening), 0.3, 0.7),
            "lead_hash": self._landmark(next(iter(_blocks(opening)), None), 0, 0),
        }
        return result | {"prompt": prompt | {"prompt_hash": self._hasher.of_values(prompt)}}

    def _part(self, value: Any, make: Callable[[Any], Part]) -> Part:
        """Nearly all of a request was in the one before, and marshal is the quickest way to tell."""
        identity = hash((marshal.dumps(value, 2), make.__name__))
        if (part := self._parts.get(identity)) is None:
            part = self._parts[identity] = make(value)
        return part

    def _tool(self, tool: Json) -> Part:
        part = self._blocks.part([tool], {}, in_pieces=False)
        part.name = tool_name(tool)
        return part

    def _setting(self, named: list[Any]) -> Part:
        """A number in a setting is no volatile value, so each has the hash that it has with sorted keys."""
        (block,) = self._blocks.part([dict([named])], {}, in_pieces=False).blocks
        return Part([Content(block.sorted_hash, block.sorted_hash, block.sorted_hash, 0, "")])

    def _opener(self, message: Json) -> Part:
        return self._blocks.part(message_blocks(message), message, in_pieces=True)

    def _turn(self, message: Json) -> Part:
        return self._blocks.part(message_blocks(message), message, in_pieces=False)

    def _is_new(self, content_hash: int) -> bool:
        is_new = content_hash not in self._given
        self._given.add(content_hash)
        return is_new

    def _section(self, name: str, parts: list[PlacedPart], result: Json) -> int:
        placed = [
            (path, part, index, block) for path, part in parts for index, block in enumerate(part.blocks)
        ]
        section_hash = self._hasher.of_values(
            name, [(path, block.exact_hash) for path, _, _, block in placed]
        )
        if not self._is_new(section_hash):
            return section_hash
        offset = 0
        for position, (path, part, index, block) in enumerate(placed):
            result["blocks"].append(
                {"section_hash": section_hash, "position": position, "path": path, "index_in_path": index}
                | {
                    "tool_name": part.name,
                    "start_offset": offset,
                    "size": block.size,
                    "volatile_values": block.values,
                }
                | {
                    "exact_hash": block.exact_hash,
                    "sorted_hash": block.sorted_hash,
                    "masked_hash": block.masked_hash,
                }
            )
            offset += block.size
            if (pieces := self._blocks.pieces.get(block.masked_hash)) and self._is_new(block.masked_hash):
                result["texts"].append({"masked_hash": block.masked_hash, "pieces": pieces})
        return section_hash

    def _chain(
        self,
        opening: list[PlacedPart],
        turns: list[PlacedPart],
        messages: list[tuple[str, Json]],
        progress: _Progress,
        result: Json,
    ) -> int:
        """The hash of the last turn. The chain starts from the masked opening, which may hold a time."""
        of_values, opening_end = self._hasher.of_values, progress.size
        turn_hash = of_values("root", _masked(opening))
        for position, (path, part) in enumerate(turns):
            progress.add(part)
            parent_hash, link = turn_hash, (turn_hash, id(part))  # parts live as long as `_turns` does
            if (turn_hash := self._turns.get(link, 0)) == 0:
                turn_hash = self._turns[link] = of_values(
                    parent_hash, part.role, [b.exact_hash for b in part.blocks]
                )
            if self._is_new(turn_hash):
                message, before = messages[position][1], turns[position - 1][1].blocks if position else []
                sorted_hash = of_values([block.sorted_hash for block in part.blocks])
                result["turns"].append(
                    {"turn_hash": turn_hash, "parent_hash": parent_hash, "position": position, "path": path}
                    | {"is_reply": is_reply(message), "end_offset": progress.size - opening_end}
                    | {"size": sum(block.size for block in part.blocks), "sorted_hash": sorted_hash}
                    | {"masked_hash": of_values([block.masked_hash for block in part.blocks])}
                    | {"pair_hash": of_values(sorted_hash, [block.sorted_hash for block in before])}
                )
        return turn_hash

    def _landmark(self, block: Content | None, start: float, end: float) -> int:
        """The longest piece in this stretch of a block, which small edits seldom change."""
        if block is None:
            return 0
        pieces = [piece.split(":") for piece in self._blocks.pieces.get(block.masked_hash, "").split()]
        inside = [piece for piece in pieces if start <= int(piece[1]) / block.size <= end]
        return int(max(inside, key=lambda piece: int(piece[2]))[0]) if inside else block.masked_hash


def _blocks(parts: list[PlacedPart]) -> list[Content]:
    return [block for _, part in parts for block in part.blocks]


def _main_block(system: list[PlacedPart], opening: list[PlacedPart]) -> Content | None:
    """The opening's longest block or, if the opening is only a short question, the system text's."""
    blocks = _blocks(opening)
    return max(
        blocks if sum(map(_SIZE, blocks)) >= _LONG_OPENING else _blocks(system), key=_SIZE, default=None
    )


def _masked(parts: list[PlacedPart]) -> list[int]:
    return [block.masked_hash for block in _blocks(parts)]
