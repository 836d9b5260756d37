"""Providers' response bodies, as applications log them."""

from cacheledger.readers.reader import Reader

READERS: tuple[Reader, ...] = ()
