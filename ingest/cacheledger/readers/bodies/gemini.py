"""Gemini's generateContent and Interactions bodies, and its explicit caches."""

import re
from datetime import UTC, datetime
from typing import Any

from msgspec import Struct, json

from cacheledger.errors import BadRecord
from cacheledger.readers.bodies.body import Body, GeminiUsage, Modality, Usage, in_camel_case
from cacheledger.readers.times import instant
from cacheledger.records import Call, ExplicitCache

_BILLED_BY_PROMPT = re.compile(r"gemini-[12]\b")
_SEARCHED = re.compile(rb'"web_?[sS]earch_?[qQ]ueries"')
_FINISHED = re.compile(rb'"finish_?[rR]eason"\s*:\s*["\d]')
_BEFORE_ANY_SIGHTING = datetime(1970, 1, 1, tzinfo=UTC)


class _Step(Struct):
    type: str | None = None
    arguments: Any = None


class _Grounding(Struct, rename="camel"):
    web_search_queries: list[str] | None = None


class _Candidate(Struct, rename="camel"):
    grounding_metadata: _Grounding | None = None


def is_partial(body: Body) -> bool:
    """Only the last chunk of a stream says why it finished."""
    candidates = bytes(body.candidates)
    return b'"content"' in candidates and not _FINISHED.search(candidates)


def is_blocked(body: Body) -> bool:
    """A prompt that Vertex refused has a usage with no counts, and no candidates."""
    return bool(body.gemini_usage and body.response_id) and b"{" not in bytes(body.candidates)


def fill_generation(call: Call, body: Body, usage: GeminiUsage) -> None:
    call.input_tokens = (usage.prompt_token_count or 0) + (usage.tool_use_prompt_token_count or 0)
    call.input_includes_reads = True
    call.cache_read_tokens = usage.cached_content_token_count or 0
    call.output_tokens = usage.candidates_token_count or 0
    # Some 2025 previews counted thoughts among the candidates as well, which the total gives away.
    if usage.total_token_count != call.input_tokens + call.output_tokens:
        call.extra_output_tokens = usage.thoughts_token_count or 0
    call.audio_input_tokens = _audio(usage.prompt_tokens_details)
    call.audio_read_tokens = _audio(usage.cache_tokens_details)
    call.service_tier = usage.traffic_type or usage.service_tier
    if usage.traffic_type or body.create_time:
        call.platform = "vertex"
    if _SEARCHED.search(bytes(body.candidates)):
        candidates = json.decode(in_camel_case(body.candidates), type=list[_Candidate])
        grounds = [candidate.grounding_metadata or _Grounding() for candidate in candidates]
        _fill_searches(call, [query for ground in grounds for query in ground.web_search_queries or ()])


def fill_interaction(call: Call, body: Body, usage: Usage) -> None:
    call.input_tokens = (usage.total_input_tokens or 0) + (usage.total_tool_use_tokens or 0)
    call.input_includes_reads = True
    call.cache_read_tokens = usage.total_cached_tokens or 0
    call.output_tokens = usage.total_output_tokens or 0
    call.extra_output_tokens = usage.total_thought_tokens or 0
    call.audio_input_tokens = _audio(usage.input_tokens_by_modality)
    call.audio_read_tokens = _audio(usage.cached_tokens_by_modality)
    call.service_tier = body.service_tier
    if not call.model and body.agent:
        call.model = json.decode(body.agent, type=str | None)
    if b'"google_search_call"' in bytes(body.steps):
        steps = json.decode(body.steps, type=list[_Step])
        searches = [step.arguments or {} for step in steps if step.type == "google_search_call"]
        _fill_searches(call, [query for search in searches for query in search.get("queries") or ()])


def _audio(parts: list[Modality] | None) -> int:
    for part in parts or ():
        if part.modality in ("AUDIO", "audio"):
            return part.token_count or part.tokens or 0
    return 0


def _fill_searches(call: Call, queries: list[str]) -> None:
    """Up to Gemini 2.5 a grounded prompt is one billable search, however many queries it ran."""
    if count := len(set(queries) - {""}):
        call.web_search_count = 1 if _BILLED_BY_PROMPT.search(call.model or "") else count


def cache_name(name: str) -> str:
    """Vertex spells one cache with the project's id or its number, so only the last part identifies it."""
    return "cachedContents/" + name.rpartition("/")[2]


def is_cache(body: Body) -> bool:
    return body.name is not None and "cachedContents/" in body.name


def explicit_cache(body: Body) -> ExplicitCache:
    tokens = body.gemini_usage and body.gemini_usage.total_token_count
    if not (body.name and tokens and body.create_time and body.expire_time):
        raise BadRecord("the cache lacks its createTime, expireTime or usageMetadata.totalTokenCount")
    return ExplicitCache(
        name=cache_name(body.name),
        model=body.model and body.model.rpartition("/")[2],
        platform="vertex" if body.name.startswith("projects/") else None,
        token_count=tokens,
        created_at=instant(body.create_time),
        updated_at=instant(body.update_time or body.create_time),
        expires_at=instant(body.expire_time),
    )


def deletion(name: str, at: datetime) -> ExplicitCache:
    """It knows nothing else about the cache, so it must never be the latest sighting."""
    return ExplicitCache(
        name=cache_name(name),
        token_count=0,
        created_at=at,
        updated_at=_BEFORE_ANY_SIGHTING,
        expires_at=at,
        deleted_at=at,
    )
