"""The processor time that recording adds to a call: cacheledger_capture beside Token Bill's recorder.

Both wrap Anthropic's real client, in one process, over a transport that answers from memory. The prompts are
simulated. The time is the whole process's, so it includes what a recorder does in a thread of its own.
"""

import argparse
import gc
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from statistics import median
from typing import Any

ROOT = Path(__file__).parents[1]
MODEL, TURNS = "claude-sonnet-4-5", 20
Request = dict[str, Any]


def requests(seed: int, chats: int, has_timestamp: bool) -> list[Request]:
    """Chats of 20 turns, each with its own messages, behind the same 20 tools and system text."""
    chance = random.Random(seed)
    words = ["".join(chance.choices("etaoinshrdlucmfw", k=chance.randint(2, 9))) for _ in range(3000)]
    words += [str(chance.randint(1, 9999)) for _ in range(60)]

    def text(lines: int) -> str:
        return "\n".join(" ".join(chance.choices(words, k=12)).capitalize() + "." for _ in range(lines))

    def tool(number: int) -> Request:
        properties = {name: {"type": "string", "description": text(1)} for name in chance.sample(words, 3)}
        schema = {"type": "object", "properties": properties}
        return {"name": f"tool_{number}", "description": text(3), "input_schema": schema}

    tools, rules, found = list(map(tool, range(20))), text(275), []
    for _ in range(chats):
        messages: list[Request] = []
        for _ in range(TURNS):
            now = datetime(2026, 11, 1, tzinfo=UTC) + timedelta(seconds=7 * len(found))
            opening = f"The time is {now.isoformat()}.\n" if has_timestamp else ""
            system = [{"type": "text", "text": opening + rules, "cache_control": {"type": "ephemeral"}}]
            messages = [*messages, {"role": "user", "content": text(3)}]
            found.append(
                {"model": MODEL, "max_tokens": 500, "tools": tools, "system": system, "messages": messages}
            )
            messages = [*messages, {"role": "assistant", "content": text(8)}]
    return found


def new_client() -> Any:
    import anthropic
    import httpx2

    numbers = count()

    def answer(_: Any) -> Any:
        usage = {"input_tokens": 900, "cache_read_input_tokens": 9000, "output_tokens": 150}
        body = {"id": f"msg_{next(numbers):024}", "type": "message", "role": "assistant", "model": MODEL}
        body |= {
            "content": [{"type": "text", "text": "word " * 120}],
            "stop_reason": "end_turn",
            "usage": usage,
        }
        # Given as a stream, so that the client has to read it, as it would from a socket.
        stream = httpx2.ByteStream(json.dumps(body).encode())
        return httpx2.Response(200, headers={"content-type": "application/json"}, stream=stream)

    http_client = httpx2.Client(transport=httpx2.MockTransport(answer))
    return anthropic.Anthropic(api_key="none", base_url="http://127.0.0.1", http_client=http_client)


def with_nothing(client: Any, folder: Path) -> Callable[[], int]:
    """Each of these three attaches a recorder. What it returns ends the recording, and gives the drops."""
    return lambda: 0


def with_ours(client: Any, folder: Path) -> Callable[[], int]:
    from cacheledger_capture import dropped, record

    record(client, folder, team="support")
    return dropped


def with_token_bill(client: Any, folder: Path) -> Callable[[], int]:
    from tokenbill.instrument import Recorder

    (key := folder / "key").touch(mode=0o600)
    key.write_text("ab" * 32)
    recorder = Recorder(folder / "trace.jsonl", format="trace@2", content="fingerprint", key_file=key)
    recorder.wrap(client)
    return lambda: recorder.close() or recorder.dropped


def milliseconds_a_call(attach: Callable[[Any, Path], Callable[[], int]], calls: list[Request]) -> float:
    with tempfile.TemporaryDirectory() as name:
        client, folder = new_client(), Path(name)
        finish = attach(client, folder)
        gc.collect()
        started = time.process_time()
        for request in calls:
            client.messages.create(**request)
        drops = finish()
        seconds = time.process_time() - started
        lines = sum(len(path.read_bytes().splitlines()) for path in folder.glob("*.jsonl"))
    if drops or (attach is not with_nothing and lines < len(calls)):
        raise SystemExit(f"{attach.__name__} did not record every call")
    return 1000 * seconds / len(calls)


def compare(rounds: int, seed: int) -> None:
    print(
        "| Prompt | Request | The SDK alone | We add | Token Bill adds | Ratio |\n|---|---|---|---|---|---|"
    )
    trials = (with_nothing, with_ours, with_token_bill)
    for title, has_timestamp in (("A stable, growing chat", False), ("A timestamp at its start", True)):
        calls = requests(seed, 10, has_timestamp)
        # Taking turns spreads the machine's drift over all three. The first round only warms them up.
        times = [[milliseconds_a_call(trial, calls) for trial in trials] for _ in range(rounds + 1)][1:]
        alone = median(each[0] for each in times)
        ours, theirs = (median(each[column] - each[0] for each in times) for column in (1, 2))
        size = sum(len(json.dumps(request)) for request in calls) / len(calls) / 1000
        cells = " | ".join(f"{each:.2f} ms" for each in (alone, ours, theirs))
        print(f"| {title} | {size:.0f} KB | {cells} | {ours / theirs:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--environment", type=Path, default=ROOT / "target/capture-bench", help="made if missing"
    )
    options = parser.parse_args()
    folder = options.environment.absolute()
    if Path(sys.prefix) == folder:
        compare(options.rounds, options.seed)
        return
    if not folder.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run(
            [folder / "bin/pip", "install", "--quiet", "tokenbill==0.2.0", "anthropic==2.25.0"], check=True
        )
    with tempfile.TemporaryDirectory() as home:
        variables = os.environ | {
            "HOME": home,
            "CACHELEDGER_KEY": "bench",
            "PYTHONPATH": str(ROOT / "ingest"),
        }
        subprocess.run([folder / "bin/python", __file__, *sys.argv[1:]], env=variables, check=True)


if __name__ == "__main__":
    main()
