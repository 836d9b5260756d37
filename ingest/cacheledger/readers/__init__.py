"""One small reader for each format. The first that recognises a file reads it."""

from cacheledger.files.input_file import InputFile
from cacheledger.readers import agents, bodies, clouds, gateways, mapped_bill, mapping, reports
from cacheledger.readers.reader import Reader

READERS: tuple[Reader, ...] = (
    *agents.READERS,
    *gateways.READERS,
    *reports.READERS,
    *clouds.READERS,
    *bodies.READERS,
    mapping.READER,
    mapped_bill.READER,
)


def allowed(*, agents_only: bool) -> tuple[Reader, ...]:
    return agents.READERS if agents_only else READERS


def recognise(file: InputFile, *, agents_only: bool = False) -> Reader | None:
    """A source's own mapping is tried first; its folder may also hold files in known formats."""
    candidates = (*READERS[-2:], *READERS[:-2]) if file.options.fields else allowed(agents_only=agents_only)
    return next((reader for reader in candidates if reader.recognises(file)), None)
