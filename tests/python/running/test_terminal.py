import click
import pytest
import wcwidth

from cacheledger.reporting import terminal
from cacheledger.reporting.output import Result

ROWS = [
    {"team": "a name that is far too long for its column", "cost": 1_234_567_890_123},
    {"team": "研究", "cost": None},
]


@pytest.fixture
def narrow(capsys, monkeypatch):
    monkeypatch.setattr(terminal, "_width", lambda: 30)
    return lambda: click.unstyle(capsys.readouterr().out).split("\n")[:-1]


def test_in_a_narrow_terminal_text_folds_and_figures_do_not(narrow):
    terminal.print_result(Result(["team", "cost"], ROWS))
    lines = narrow()
    assert max(map(len, lines)) <= 30
    assert lines[2].endswith("1234567890123")
    assert " ".join(line[:16].strip() for line in lines[2:-1]) == ROWS[0]["team"]


@pytest.mark.parametrize("text", ["1,000", " lead", "日本語" * 12, "a\u2028b", "two\nlines", "None"])
def test_folding_loses_no_text_and_no_row(narrow, text):
    terminal.print_result(Result(["name"], [{"name": name} for name in ("x" * 40, None, text)]))
    lines = narrow()
    assert lines[2:5] == ["x" * 30, "x" * 10, ""]
    assert "".join(lines[5:]) == text.replace("\n", "")
    assert max(map(wcwidth.width, lines)) == 30


def test_a_folded_line_keeps_its_indent(narrow):
    terminal.say("claude-opus-5-5 costs more than claude-haiku-4-5", indent=2)
    assert narrow() == ["  claude-opus-5-5 costs more", "  than claude-haiku-4-5"]


def test_in_a_pipe_nothing_folds_and_wide_letters_line_up(capsys):
    terminal.print_result(
        Result(["team", "cost"], [{"team": "研究", "cost": 1}, {"team": "abcd", "cost": 2}])
    )
    terminal.note("word " * 100)
    *table, note = capsys.readouterr().out.splitlines()
    assert table[2:] == ["研究     1", "abcd     2"]
    assert note == "word " * 100


def test_an_empty_result_keeps_its_headings(capsys):
    terminal.print_result(Result(["team", "cost"], []))
    assert capsys.readouterr().out.split()[:2] == ["team", "cost"]
