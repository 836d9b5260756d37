import pytest

from bodies.examples import AT, chat, converse, disjoint, generation, logged, message
from fixtures.gateways import helicone_request, write_csv
from fixtures.turns import Turn
from support import read_file

NAN = float("nan")
MISSING = "cache_counts_missing"
FIELDS = {"timestamp": "at", "uncached_input_tokens": "fresh", "output_tokens": "out"}
FIELDS |= {"cache_read_tokens": "hits", "cache_write_tokens": "stored"}
ROW = {"at": AT, "fresh": 3, "out": 7, "hits": 900, "stored": 50}
BODIES = [
    lambda count: logged(message(cache_read_input_tokens=count)),
    lambda count: logged(chat(prompt_tokens_details={"cached_tokens": count})),
    lambda count: chat(prompt_tokens_details={"cached_tokens": count}),
    lambda count: logged(generation(cachedContentTokenCount=count)),
    lambda count: logged(converse(cacheReadInputTokens=count)),
]
unknown = pytest.mark.parametrize("count", [NAN, float("inf"), "", "NaN", "n/a"])


@unknown
@pytest.mark.parametrize("line", BODIES)
def test_a_read_count_that_is_no_number_is_unknown(read, line, count):
    doubtful, sound = read(line(count), line(900))
    assert (doubtful.quirk, doubtful.output_tokens) == (MISSING, 7)
    assert (sound.quirk, sound.cache_read_tokens) == (None, 900)


@pytest.mark.parametrize("line", BODIES)
def test_null_is_zero_even_beside_a_nan(read, line):
    [call] = read(line(None) | {"cache_latency": NAN})
    assert (call.quirk, call.cache_read_tokens) == (None, 0)


@unknown
def test_an_unknown_write_count_leaves_the_reads(read, count):
    [call] = read(logged(message(cache_creation_input_tokens=count, cache_read_input_tokens="900")))
    assert (disjoint(call), call.quirk) == ((3, 900, None, 7), None)


@unknown
@pytest.mark.parametrize("field", [{"usage": "body.usage"}, {"response": "body"}])
def test_a_mapped_body(read, field, count):
    [call] = read(
        {"at": AT, "body": message(cache_read_input_tokens=count)}, fields={"timestamp": "at"} | field
    )
    assert call.quirk == MISSING


@unknown
def test_mapped_counts(read, count):
    no_reads, no_writes, null = read(
        ROW | {"hits": count}, ROW | {"stored": count}, ROW | {"hits": None, "stored": None}, fields=FIELDS
    )
    assert no_reads.quirk == MISSING
    assert (disjoint(no_writes), no_writes.quirk) == ((3, 900, None, 7), None)
    assert (disjoint(null), null.quirk) == ((3, 0, 0, 7), None)


def test_mapped_cells(tmp_path):
    path = write_csv(tmp_path / "log.csv", [ROW | {"hits": cell} for cell in ("", "NaN", "NULL", "-", 0)])
    assert [call.quirk for call in read_file(path, fields=FIELDS)[1]] == [MISSING, MISSING, None, None, None]


def test_a_gateways_count(read):
    [call] = read(helicone_request(Turn(), prompt_cache_write_tokens=NAN))
    assert (call.cache_read_tokens, call.cache_write_tokens) == (8000, None)
