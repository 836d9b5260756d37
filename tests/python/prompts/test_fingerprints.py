"""What a fingerprint tells apart, and what it takes for the same."""

import json
from random import Random

import pytest

from cacheledger_capture.fingerprints import Fingerprinter, called_tools, texts
from fixtures.prompts import prose

MANUAL, MARK = prose("manual", 8_000), {"cache_control": {"type": "ephemeral"}}
ASK = [{"role": "user", "content": "Where is my order?"}]


def fingerprint(request, key=b"key"):
    return Fingerprinter(key).fingerprint(request)


def system_block(text):
    return fingerprint({"system": text, "messages": ASK})["blocks"][0]


@pytest.mark.parametrize(
    ("request_body", "paths"),
    [
        (
            {"messages": ASK, "system": [{"type": "text", "text": "a"}], "tools": [{"name": "t"}]},
            ["tools[0]", "system[0]", "messages[0]"],
        ),
        (
            {
                "messages": [{"role": "developer", "content": "a"}, *ASK],
                "tools": [{"function": {"name": "t"}}],
            },
            ["tools[0]", "messages[0]", "messages[1]"],
        ),
        (
            {"input": "b", "instructions": "a", "tool_choice": "required"},
            ["instructions", "input", "tool_choice"],
        ),
        (
            {
                "messages": [{"role": "user", "content": [{"text": "b"}]}],
                "system": [{"cachePoint": {"type": "default"}}, {"text": "a"}],
                "toolConfig": {"tools": [{"toolSpec": {"name": "t"}}]},
            },
            ["toolConfig.tools[0]", "system[1]", "messages[0]"],
        ),
        (
            {
                "contents": [{"role": "user", "parts": [{"text": "b"}]}],
                "systemInstruction": {"parts": [{"text": "a"}]},
                "tools": [{"functionDeclarations": [{"name": "t"}]}],
            },
            ["tools[0].functionDeclarations[0]", "systemInstruction", "contents[0]"],
        ),
    ],
)
def test_blocks_have_their_paths_as_sent(request_body, paths):
    assert [block["path"] for block in fingerprint(request_body)["blocks"]] == paths


def test_a_breakpoint_and_the_form_of_a_text_are_no_part_of_a_hash():
    plain = fingerprint({"messages": ASK})["prompt"]
    marked = fingerprint(
        {"messages": [{"role": "user", "content": [{"type": "text", "text": ASK[0]["content"], **MARK}]}]}
    )
    assert marked["prompt"]["opening_hash"] == plain["opening_hash"]
    assert (plain["breakpoints"], marked["prompt"]["breakpoints"]) == ("", "18:1")


def test_the_line_that_claude_code_sends_for_billing_is_left_out():
    def system_hash(value):
        system = [{"text": f"x-anthropic-billing-header: cch={value};"}, {"text": MANUAL}]
        return fingerprint({"system": system, "messages": ASK})["prompt"]["system_hash"]

    assert system_hash("a1") == system_hash("b2")


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("2026-12-01T09:00:00Z", "2026-12-01T09:00:07Z", "time"),
        ("1796115600", "1796115607", "time"),
        ("ab0c5d1e-7f11-4c3b-9a55-0123456789ab", "90ffee12-0000-4abc-8def-ba9876543210", "id"),
        ("17", "1800", "number"),
    ],
)
def test_a_volatile_value_is_masked_and_placed(first, second, kind):
    one, other = (system_block(f"Be brief.\nNow: {value}\n{MANUAL}") for value in (first, second))
    assert one["masked_hash"] == other["masked_hash"] and one["exact_hash"] != other["exact_hash"]
    assert one["volatile_values"].startswith(f"{kind}:2:15:")


def test_two_tables_of_figures_are_different_texts():
    def table(seed):
        random = Random(seed)
        return "\n".join(f"row {row}: {random.randrange(10**6)}" for row in range(200))

    assert system_block(table(1))["masked_hash"] != system_block(table(2))["masked_hash"]


def test_json_in_a_text_is_sorted():
    one, other = (
        system_block(f"Settings: {json.dumps(each)}.")
        for each in ({"a": "x", "b": "y"}, {"b": "y", "a": "x"})
    )
    assert one["sorted_hash"] == other["sorted_hash"] and one["exact_hash"] != other["exact_hash"]


@pytest.mark.parametrize(
    "text", [MANUAL, MANUAL.replace("\n", " "), MANUAL.replace(".\n", " "), "Same again. " * 3000]
)
def test_a_document_keeps_nearly_all_of_its_pieces_when_it_moves(text):
    here, there = (list(texts.pieces((lead + text).encode())) for lead in ("", prose("lead", 77)))
    assert b"".join(here) == text.encode()
    assert sum(len(piece) for piece in there if piece in here) > 0.9 * len(text)


def test_another_key_shares_no_hash():
    one, other = (fingerprint({"system": MANUAL, "messages": ASK}, key)["prompt"] for key in (b"a", b"b"))
    assert all(one[name] != other[name] for name in one if name.endswith(("_hash", "_id")))


@pytest.mark.parametrize(
    "request_body",
    [
        {},
        {"input": ["to embed"]},
        {"input": "b", "previous_response_id": "resp_1"},
        {"messages": ASK, "tools": [7]},
    ],
)
def test_what_is_not_a_whole_prompt_has_no_fingerprint(request_body):
    assert fingerprint(request_body) is None


def test_tools_that_a_response_only_echoes_were_not_called():
    response = {
        "tools": [{"type": "function", "name": "idle"}],
        "output": [{"type": "function_call", "name": "used"}],
    }
    assert called_tools(response) == {"used"}
