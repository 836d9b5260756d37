"""One small reader for each format. The first that recognises a file reads it."""

from cacheledger.files.input_file import InputFile
from cacheledger.readers import agents, bodies, gateways, reports
from cacheledger.readers.reader import Reader

READERS: tuple[Reader, ...] = (*agents.READERS, *gateways.READERS, *reports.READERS, *bodies.READERS)


def recognise(file: InputFile) -> Reader | None:
    return next((reader for reader in READERS if reader.recognises(file)), None)
