"""Tracing tools pass on whatever their integrations send. This settles what a trace's counts include."""

from itertools import product

from cacheledger.records import Call

# Whether reads, writes and reasoning are inside other counts: the format's rule first, then its opposite.
_READINGS = {rule: ((rule, rule, rule), *product((not rule, rule), repeat=3)) for rule in (True, False)}


def settle(
    call: Call, total: int | None, reasoning: int, *, are_nested: bool, input_includes_cache: bool | None
) -> Call:
    """The user's setting decides, then the reported total, then the format's rule.

    `are_nested` is that rule: whether cache counts are part of the input, and reasoning part of the output.
    """
    reads, writes = call.cache_read_tokens, call.cache_write_tokens or 0
    outside = None if total is None else total - call.input_tokens - call.output_tokens
    has_reads = has_writes = has_reasoning = are_nested
    if outside is not None:
        for reading in _READINGS[are_nested]:
            if outside == reads * (not reading[0]) + writes * (not reading[1]) + reasoning * (not reading[2]):
                has_reads, has_writes, has_reasoning = reading
                break
    if reads * has_reads + writes * has_writes > call.input_tokens:
        has_reads = has_writes = False
    if input_includes_cache is not None:
        has_reads = has_writes = input_includes_cache
    elif (reads and has_reads != are_nested) or (writes and has_writes != are_nested):
        call.quirk = "input_convention_inferred"
    call.input_includes_reads, call.input_includes_writes = has_reads, has_writes
    if not has_reasoning or reasoning > call.output_tokens:
        call.extra_output_tokens = reasoning
    return call
