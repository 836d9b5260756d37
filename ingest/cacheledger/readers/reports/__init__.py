"""Providers' own usage reports and bills."""

from cacheledger.readers.reader import Reader

READERS: tuple[Reader, ...] = ()
