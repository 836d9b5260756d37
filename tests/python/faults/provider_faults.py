"""Bodies, reports and prices that other tools have got wrong, with the calls that each really holds."""

import os
import threading
from functools import partial
from unittest.mock import patch

from cacheledger.pull import pull
from cacheledger.workspace import Workspace
from fixtures import agents, reports
from fixtures.turns import CLAUDE, GEMINI, GPT, Turn, fault
from pull.conftest import KEY, AdminApi
from support import write_jsonl

FAULTS = {}
reported = partial(fault, FAULTS)


def _log(folder, *entries, **keys):
    lines = [{"timestamp": turn.iso(), "response": response} | keys for turn, response in entries]
    write_jsonl(folder / "calls.jsonl", lines)


def _message(turn):
    return {
        "type": "message",
        "id": f"msg_{turn.number}",
        "model": turn.model or CLAUDE,
        "usage": agents.anthropic_usage(turn),
    }


def _messages(folder, *turns):
    _log(folder, *((turn, _message(turn)) for turn in turns))


def _response(folder, turn, **keys):
    details = {"cached_tokens": turn.read, "cache_write_tokens": turn.write}
    usage = {"input_tokens": turn.prompt, "input_tokens_details": details, "output_tokens": turn.output}
    _log(
        folder,
        (turn, {"object": "response", "id": f"resp_{turn.number}", "model": turn.model, "usage": usage}),
        **keys,
    )


def _generation(folder, turn):
    usage = {
        "promptTokenCount": turn.prompt,
        "cachedContentTokenCount": turn.read,
        "candidatesTokenCount": turn.output - turn.reasoning,
        "thoughtsTokenCount": turn.reasoning,
    }
    _log(
        folder,
        (turn, {"responseId": f"answer{turn.number}", "modelVersion": turn.model, "usageMetadata": usage}),
    )


def _converse(turn, input_tokens):
    cache = {"cacheReadInputTokens": turn.read, "cacheWriteInputTokens": turn.write}
    usage = {"inputTokens": input_tokens, "outputTokens": turn.output} | cache
    return turn, {"stopReason": "end_turn", "usage": usage}


def _usage(turn):
    writes = {"written": turn.write - turn.long, "written_long": turn.long}
    return reports.Usage(turn.iso()[:10], uncached=turn.fresh, read=turn.read, output=turn.output, **writes)


@reported(
    "https://github.com/langwatch/langwatch/issues/6977",
    Turn(write=5000, long=2000),
    Turn(1440, 10**6, 0, output=0),
)
def cents_and_nested_writes(folder, used, billed):
    reports.anthropic_usage_page(folder / "usage.json", [_usage(used)])
    reports.anthropic_cost_page(folder / "cost.json", [reports.Cost(billed.iso()[:10], amount="3.00")])


@reported("https://github.com/PostHog/posthog/issues/72556", Turn(write=700))
def usage_api_takes_five_dimensions(folder, turn):
    usage = agents.anthropic_usage(turn) | {"model": CLAUDE, "uncached_input_tokens": turn.fresh}
    cost = {"amount": "0", "cost_type": "tokens", "token_type": "output_tokens"}
    with AdminApi() as api, patch.dict(os.environ, ANTHROPIC_ADMIN_KEY=KEY, no_proxy="127.0.0.1"):
        api.result = lambda is_openai, is_cost: cost if is_cost else usage
        threading.Thread(target=api.serve_forever, args=(0.01,), daemon=True).start()
        day = turn.at().date()
        pull("anthropic", Workspace(folder), since=day, until=day, base_url=api.url, now=turn.at(86_400))
        api.shutdown()


@reported("https://github.com/langchain-ai/langchainjs/issues/10249", Turn(write=700))
def stream_repeats_its_counts(folder, turn):
    start = _message(turn)
    start["usage"]["output_tokens"] = 1
    delta = {
        "type": "message_delta",
        "delta": {"stop_reason": "end_turn"},
        "usage": agents.anthropic_usage(turn),
    }
    _log(folder, (turn, [{"type": "message_start", "message": start}, delta, {"type": "message_stop"}]))


@reported(
    "https://github.com/can1357/oh-my-pi/issues/6876",
    Turn(1, 0, 0, 344_139, 344_139, 0, model="claude-opus-5"),
)
def long_write_in_a_body(folder, turn):
    _messages(folder, turn)


_WRITING = Turn(1, 3, 0, 18_011, model=GPT)


@reported("https://github.com/laravel/ai/pull/846", _WRITING)
def openai_input_holds_writes(folder, turn):
    _response(folder, turn)


@reported("https://github.com/BerriAI/litellm/issues/37631", _WRITING)
def azure_bills_writes(folder, turn):
    _response(folder, turn, platform="azure")


@reported("https://github.com/BerriAI/litellm/pull/38187", Turn(write=9000, model=GPT))
def azure_bills_writes_beside_reads(folder, turn):
    _response(folder, turn, platform="azure")


@reported("https://github.com/BerriAI/litellm/issues/14849", Turn(1, 5005, 257_955, model=GEMINI))
def gemini_prompt_holds_reads(folder, turn):
    _generation(folder, turn)


@reported("https://github.com/simonw/llm-gemini/issues/75", Turn(output=900, reasoning=700, model=GEMINI))
def gemini_thoughts_are_output(folder, turn):
    _generation(folder, turn)


@reported("https://github.com/crmne/ruby_llm/pull/832", Turn(fresh=9000, write=700))
def converse_input_leaves_out_the_cache(folder, turn):
    _log(folder, _converse(turn, turn.fresh), model=f"global.anthropic.{CLAUDE}")


_INCLUSIVE, _EXCLUSIVE = Turn(1, 2, 8367, 4032, model=GPT), Turn(2, 2, 12_399, 100, model=GPT)


@reported("https://github.com/earendil-works/pi/issues/8752", _INCLUSIVE, _EXCLUSIVE)
def converse_input_held_the_cache_for_a_time(folder, early, later):
    _log(folder, _converse(early, early.prompt), _converse(later, later.fresh), model=f"global.openai.{GPT}")


@reported("https://github.com/anomalyco/opencode/issues/47296", _INCLUSIVE)
def inclusive_converse_input_is_doubtful(folder, turn):
    _log(folder, _converse(turn, turn.prompt), model=f"global.openai.{GPT}")


@reported("https://github.com/junhoyeo/tokscale/issues/862", Turn(1, 150_000, 150_000, model=GPT))
def whole_prompt_chooses_the_band(folder, turn):
    _response(folder, turn)


@reported(
    "https://github.com/Helicone/helicone/issues/5766",
    Turn(1, 10, 100_000, 110_000, model="claude-sonnet-4-5"),
)
def writes_are_in_the_band_too(folder, turn):
    _messages(folder, turn)


@reported(
    "https://github.com/chattymin/PokeTokenBar/issues/277",
    Turn(1, model="claude-fable-5-1"),
    Turn(2, model="claude-fable-5"),
)
def a_point_release_has_its_own_rates(folder, *turns):
    _messages(folder, *turns)


@reported("https://github.com/pingdotgg/t3code/pull/6046", Turn(fresh=900, write=300))
def cursors_columns_are_disjoint(folder, turn):
    reports.cursor_usage(folder / "usage.csv", [reports.Usage(**vars(_usage(turn)) | {"model": CLAUDE})])
