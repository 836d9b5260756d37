"""A benchmark is only fair if every generated call loads."""

import pytest

from inputs import call_logs, transcripts
from support import read_file


def calls_in(folder):
    files = [read_file(path) for path in sorted(folder.rglob("*.jsonl"))]
    assert not any(rejected for _, _, rejected in files)
    return [call for _, calls, _ in files for call in calls]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.jsonl")}


def test_transcripts(tmp_path):
    call_count = transcripts(tmp_path, 0.01, seed=1)
    calls, text = calls_in(tmp_path / "projects"), b"".join(contents(tmp_path).values())
    assert len({call.request_id for call in calls}) == len(calls) == call_count
    assert {call.thread for call in calls} == {"main", "subagent"}
    assert 9_000 < len(text) / call_count < 11_000
    assert text.count(b'"usage"') > 1.5 * call_count


@pytest.mark.parametrize(
    ("shape", "field"),
    [("teams", None), ("one_workspace", "workspace"), ("one_conversation", "conversation_id")],
)
def test_call_logs(tmp_path, shape, field):
    call_logs(tmp_path, 5_001, seed=1, days=2, shape=shape)
    call_logs(tmp_path, 2_500, seed=1, days=1, first_day=2, shape=shape)
    calls = calls_in(tmp_path)
    assert len({call.request_id for call in calls}) == len(calls) == 7_501
    assert 0.5 < sum(call.cache_read_tokens > 0 for call in calls) / len(calls) < 1
    assert not any(call.quirk for call in calls)
    if field:
        assert len({getattr(call, field) for call in calls}) == 1
    else:
        assert len({call.team for call in calls}) > 10
        assert sum(call.team == "team-0" for call in calls) > len(calls) / 3


@pytest.mark.parametrize(("generate", "size"), [(transcripts, 0.001), (call_logs, 300)])
def test_the_seed_decides_everything(tmp_path, generate, size):
    for name, seed in (("first", 1), ("same", 1), ("other", 2)):
        generate(tmp_path / name, size, seed)
    assert contents(tmp_path / "first") == contents(tmp_path / "same") != contents(tmp_path / "other")
