"""The public samples. The totals come from a separate script that shares no code with the readers."""

import pytest

from cacheledger.errors import BadFile
from fixtures.turns import Totals, counted
from support import SHARED, needs_shared, read_file

pytestmark = needs_shared

TOTALS = {
    "claude_code": Totals(2072, 60_287, 162_408_669, 6_141_948, 686_765),
    "claude_code_otel": Totals(0, 0, 0, 0, 0),
    "codex": Totals(843, 5_875_376, 72_565_679, 0, 364_594),
    "gemini_cli": Totals(41, 362_326, 240_871, 0, 14_067),
    "langfuse": Totals(14, 2834, 0, 0, 737),
    "litellm": Totals(2, 20, 0, 0, 40),
    "opencode": Totals(35, 166_885, 1_453_086, 0, 12_998),
    "otlp": Totals(10, 33_728, 8_510_287, 355_193, 120_826),
}
REFUSED = {
    "claude-code-2.1.220.json": "OTLP envelope",  # reshaped by its publisher, and left without times
    "opencode.db": "not SQLite",  # masking overwrote its header
}


@pytest.mark.parametrize("folder", TOTALS)
def test_a_folder_gives_its_known_totals(folder):
    calls = []
    for path in (SHARED / "samples" / folder).rglob("*.*"):
        if path.name in REFUSED:
            with pytest.raises(BadFile, match=REFUSED[path.name]):
                read_file(path)
        elif path.is_file():
            name, records, _ = read_file(path)
            assert name == folder
            calls += records
    assert counted(calls) == TOTALS[folder]
