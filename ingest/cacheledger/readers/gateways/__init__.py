"""Logs of gateways and tracing tools."""

from cacheledger.readers.reader import Reader

READERS: tuple[Reader, ...] = ()
