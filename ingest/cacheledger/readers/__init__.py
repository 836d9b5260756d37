"""One small reader for each format. The first that recognises a file reads it."""

from cacheledger.files.input_file import InputFile
from cacheledger.readers import agents, bodies, gateways, mapping, reports
from cacheledger.readers.reader import Reader

READERS: tuple[Reader, ...] = (
    *agents.READERS,
    *gateways.READERS,
    *reports.READERS,
    *bodies.READERS,
    mapping.READER,
)


def recognise(file: InputFile) -> Reader | None:
    """A source's own mapping is tried first; its folder may also hold files in known formats."""
    candidates = (mapping.READER, *READERS[:-1]) if file.options.fields else READERS
    return next((reader for reader in candidates if reader.recognises(file)), None)
