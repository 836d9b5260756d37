"""Simulated input for every reader. The tests' builders write one block, which is copied with fresh ids."""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from pathlib import Path

from bodies import examples
from fixtures import agents, cloud_bills, gateways, reports
from fixtures.turns import START, Turn
from support import write_jsonl

BLOCK = 1_000  # records
LOG = 100  # blocks in one file of a log or an export
_DAY, _MARK = 86_400, 7_654_321  # every id holds the mark, or belongs to the one trace
_EPOCH = int(START.timestamp())
_VARYING = re.compile(
    rf"({_MARK}|{gateways.TRACE}|{START:%Y-%m-%d}|(?<!\d){_EPOCH // 100_000}\d{{5}})".encode()
)


class _Turn(Turn):
    def at(self, seconds=0):
        return START + timedelta(seconds=self.number % BLOCK * 10 + seconds)


TURNS = [
    _Turn(_MARK * BLOCK + step, fresh=3 + step % 90, read=8_000 + 170 * step, write=170, output=20 + step)
    for step in range(BLOCK)
]
_HOURS = [f"{START + timedelta(hours=step // 100):%Y-%m-%dT%H:%M}" for step in range(BLOCK)]
USAGES = [
    reports.Usage(hour, key=f"app-{step % 100}", uncached=turn.fresh, read=turn.read, output=turn.output)
    for step, (hour, turn) in enumerate(zip(_HOURS, TURNS, strict=True))
]
COSTS = [
    reports.Cost(each.when, model=f"model-for-{each.key}", key=each.key, amount=f"{each.read / 10**4:.4f}")
    for each in USAGES
]


def _copies(text: bytes) -> Callable[[int], bytes]:
    """Each copy is a day earlier than the one before, since the future is set aside."""
    parts = _VARYING.split(text)
    varying = parts[1::2]
    epochs = {part for part in varying if len(part) == 10 and part.isdigit()}

    def copy(number: int) -> bytes:
        fresh = {epoch: b"%d" % (int(epoch) - number * _DAY) for epoch in epochs} | {
            b"%d" % _MARK: b"%d" % (_MARK + number),
            gateways.TRACE.encode(): b"%032x" % (number + 1),
            f"{START:%Y-%m-%d}".encode(): f"{START - timedelta(days=number):%Y-%m-%d}".encode(),
        }
        parts[1::2] = map(fresh.__getitem__, varying)
        return b"".join(parts)

    return copy


@dataclass(frozen=True)
class Files:
    suffix: str
    write_block: Callable[[Path], object]
    blocks_a_file: int = 1

    def __call__(self, folder: Path, blocks: int) -> None:
        self.write_block(template := folder / "template")
        text = template.read_bytes()
        template.unlink()
        header = text[: text.index(b"\n") + 1] if self.suffix == "csv" else b""
        copy = _copies(text.removeprefix(header))
        for first in range(0, blocks, self.blocks_a_file):
            with (folder / f"part-{first}.{self.suffix}").open("wb") as file:
                file.write(header)
                file.writelines(map(copy, range(first, min(first + self.blocks_a_file, blocks))))


def _lines(build: Callable[[], object], blocks_a_file: int = LOG) -> Files:
    return Files("jsonl", lambda path: write_jsonl(path, build()), blocks_a_file)


def _csv(write: Callable[..., object], rows: list) -> Files:
    return Files("csv", lambda path: write(path, rows), LOG)


def _page(write: Callable[..., object], rows: list) -> Files:
    return Files("json", lambda path: write(path, rows))


def _document(build: Callable[[], object]) -> Files:
    return Files("json", lambda path: path.write_text(json.dumps(build(), indent=1)))


def _batches(build: Callable[[Turn], dict], envelope: Callable[..., dict]) -> Iterator[dict]:
    """A collector writes a batch on each line."""
    return (envelope(*map(build, TURNS[first : first + 50])) for first in range(0, BLOCK, 50))


def _opencode_messages() -> list[dict]:
    return [agents.opencode_message(turn, f"ses_{_MARK}") for turn in TURNS]


def _opencode_db(folder: Path, blocks: int) -> None:
    messages = _opencode_messages()
    copy = _copies(json.dumps(list(map(agents.opencode_row, messages))).encode())
    with closing(sqlite3.connect(agents.opencode_db(folder / "opencode.db", messages))) as db, db:
        for number in range(1, blocks):
            db.execute("insert into session (id) values (?)", [f"ses_{_MARK + number}"])
            db.executemany("insert into message values (?, ?, ?, ?)", json.loads(copy(number)))


def _openclaw_db(folder: Path, blocks: int) -> None:
    copy = _copies(json.dumps(list(map(agents.pi_answer, TURNS))).encode())
    for first in range(0, blocks, LOG):
        sessions = {f"s{n}": json.loads(copy(n)) for n in range(first, min(first + LOG, blocks))}
        agents.openclaw_db(folder / f"agent-{first}.sqlite", sessions)


def _body(turn: Turn) -> dict:
    return examples.message(f"msg_{turn.number}", **agents.anthropic_usage(turn))


def _logged(turn: Turn) -> dict:
    return examples.logged(_body(turn), timestamp=turn.iso(), team="search", conversation_id=f"c{_MARK}")


def _stream(turn: Turn) -> list[dict]:
    events = examples.claude_events(f"msg_{turn.number}", turn.output)
    return [examples.logged(event, timestamp=turn.iso()) for event in events]


def _traced_stream(turn: Turn) -> dict:
    events = examples.claude_events(f"msg_{turn.number}", turn.output)
    return examples.traced(examples.sse(events), int(turn.at().timestamp()))


def _invocation(turn: Turn) -> dict:
    return examples.invocation(_body(turn), timestamp=turn.iso(), requestId=f"http-{turn.number}")


def _actor_day(usage: reports.Usage) -> dict:
    tokens = {"input": usage.uncached, "output": usage.output, "cache_read": usage.read, "cache_creation": 9}
    actor = {"email_address": f"dev-{usage.output}@example.com"}
    models = [{"model": reports.CLAUDE, "tokens": tokens, "estimated_cost": {"amount": 12}}]
    return {"date": f"{START:%Y-%m-%d}", "actor": actor, "model_breakdown": models}


def _mapped_row(turn: Turn) -> dict:
    counts = {"fresh": turn.fresh, "read": turn.read, "write": turn.write, "out": turn.output}
    return {"at": turn.iso(), "id": f"call-{turn.number}", "model": reports.CLAUDE} | counts


def _mapped_log(folder: Path, blocks: int) -> None:
    _csv(reports.write_csv, list(map(_mapped_row, TURNS)))(folder, blocks)
    (folder.parent / "cacheledger.toml").write_text(f"""
        [sources.app]
        path = "{folder.name}"
        [sources.app.fields]
        timestamp = "at"
        request_id = "id"
        model = "model"
        uncached_input_tokens = "fresh"
        cache_read_tokens = "read"
        cache_write_tokens = "write"
        output_tokens = "out"
    """)


def _bill(line: Callable[..., dict]) -> Files:
    """Each line has an owner of its own within its hour."""
    lines = [line(f"app-{step % 100}", day=f"{START:%Y-%m-%d}", hour=step // 100) for step in range(BLOCK)]
    return Files("csv", lambda path: cloud_bills.write_bill(path, lines), LOG)


def _aws(owner: str, **when: object) -> dict:
    return cloud_bills.aws_line(cloud_bills.SONNET_INPUT, 120.5, 0.3615, principal=owner, **when)


def _google(owner: str, **when: object) -> dict:
    line = cloud_bills.google_line("Gemini 3 Flash Text Input Caching", 120_500, 0.006, project=owner, **when)
    return cloud_bills.flattened(line)


def _azure(owner: str, day: str, hour: int) -> dict:
    return cloud_bills.azure_line("5.4 inp Gl 1M Tokens", 0.12, 0.3, resource=f"{owner}-{hour}", Date=day)


def _focus(owner: str, **when: object) -> dict:
    sku = "Gemini 3 Flash Text Input Caching"
    return cloud_bills.focus_line("Google", "Vertex AI", sku, 900, "count", 0.1, SubAccountId=owner, **when)


def _mapped_bill(folder: Path, blocks: int) -> None:
    _bill(_aws)(folder, blocks)
    (folder.parent / "cacheledger.toml").write_text(f"""
        [sources.bill]
        path = "{folder.name}"
        [sources.bill.fields]
        timestamp = "line_item_usage_start_date"
        api_key = "line_item_iam_principal"
        amount = "line_item_unblended_cost"
    """)


# Each writes so many blocks into an empty folder, which lies in the workspace.
GENERATORS: dict[str, Callable[[Path, int], None]] = {
    "opencode_db": _opencode_db,
    "openclaw_db": _openclaw_db,
    "claude_code_run": _lines(lambda: [agents.claude_run_answer(turn, f"s{_MARK}") for turn in TURNS], 1),
    "qwen_code": _lines(partial(agents.qwen_chat, TURNS), 1),
    "pi": _lines(lambda: [agents.pi_header(f"s{_MARK}"), *map(agents.pi_answer, TURNS)], 1),
    "claude_code": _lines(partial(agents.claude_transcript, TURNS, sessionId=f"s{_MARK}"), 1),
    "codex": _lines(lambda: [agents.codex_meta(f"t{_MARK}"), *agents.codex_turns(TURNS)], 1),
    "gemini_cli": _lines(
        lambda: [agents.gemini_header(sessionId=f"s{_MARK}"), *agents.gemini_messages(TURNS)], 1
    ),
    "opencode": _document(lambda: agents.opencode_export(_opencode_messages())),
    "litellm": _lines(lambda: map(gateways.litellm_row, TURNS)),
    "langfuse": _lines(lambda: map(gateways.langfuse_observation, TURNS)),
    "helicone": _lines(lambda: map(gateways.helicone_request, TURNS)),
    "claude_code_otel": _lines(partial(_batches, gateways.claude_event, gateways.otlp_events)),
    "otlp": _lines(partial(_batches, gateways.span, gateways.otlp_spans)),
    "anthropic_console_usage": _csv(reports.console_usage, USAGES),
    "anthropic_console_cost": _csv(reports.console_cost, COSTS),
    "anthropic_api_usage": _page(reports.anthropic_usage_page, USAGES),
    "anthropic_api_cost": _page(reports.anthropic_cost_page, COSTS),
    "claude_code_report": _document(lambda: {"data": list(map(_actor_day, USAGES))}),
    "openai_usage": _csv(reports.openai_usage_csv, USAGES),
    "openai_cost": _csv(reports.openai_cost_csv, COSTS),
    "deepseek_usage": _csv(reports.deepseek_usage, USAGES),
    "deepseek_cost": _csv(reports.deepseek_cost, COSTS),
    "cursor": _csv(reports.cursor_usage, USAGES),
    "openrouter_activity": _csv(reports.openrouter_activity, USAGES),
    "provider_names": _page(reports.names_page, [f"app-{turn.number}" for turn in TURNS]),
    "har": _document(
        lambda: examples.har(*(examples.har_entry(_body(turn), at=turn.iso()) for turn in TURNS))
    ),
    "claude_trace": _lines(lambda: map(_traced_stream, TURNS)),
    "bedrock_log": _lines(lambda: map(_invocation, TURNS)),
    "recorded_stream": _lines(lambda: [line for turn in TURNS for line in _stream(turn)]),
    "call_log": _lines(lambda: map(_logged, TURNS)),
    "mapped_log": _mapped_log,
    "aws_cur": _bill(_aws),
    "google_billing": _bill(_google),
    "azure_cost": _bill(_azure),
    "focus": _bill(_focus),
    "mapped_bill": _mapped_bill,
}
