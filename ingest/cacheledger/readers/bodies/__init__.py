"""Providers' response bodies, as applications log them."""

from cacheledger.readers.bodies import call_log
from cacheledger.readers.reader import Reader

READERS: tuple[Reader, ...] = (call_log.READER,)
