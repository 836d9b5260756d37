"""Keyed hashes, so that nobody who holds a log can test a guess at its text."""

from hashlib import blake2b, sha256


class Hasher:
    def __init__(self, key: bytes) -> None:
        self._keyed = blake2b(key=sha256(key).digest(), digest_size=7)

    def of_bytes(self, data: bytes) -> int:
        """53 bits, which pass unchanged through tools that read JSON numbers as floats."""
        digest = self._keyed.copy()
        digest.update(data)
        return int.from_bytes(digest.digest(), "big") >> 3

    def of_text(self, text: str) -> int:
        return self.of_bytes(encoded(text))

    def of_values(self, *values: object) -> int:
        return self.of_text(repr(values))


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")  # JSON may hold half of an emoji
