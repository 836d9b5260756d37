"""A captured folder, as text and as cacheledger reads it."""

import json

from capture.provider import PLANTED
from support import read_file


class Logs:
    def __init__(self, folder):
        self.folder = folder

    def files(self):
        return sorted(self.folder.glob("*.jsonl"))

    def lines(self):
        text = "".join(path.read_text() for path in self.files())
        assert PLANTED not in text
        return [json.loads(line) for line in text.splitlines()]

    def read(self):
        """The records and the rejections."""
        self.lines()
        results = [read_file(path) for path in self.files()]
        assert all(name == "call_log" for name, _, _ in results)
        return [r for _, records, _ in results for r in records], [
            r for *_, rejected in results for r in rejected
        ]

    def records(self, kind):
        records, rejected = self.read()
        assert not rejected
        return [record for record in records if type(record).__name__ == kind]

    def calls(self):
        return self.records("Call")


def counts(call):
    """Uncached input, reads and output, whichever way the provider counts."""
    uncached = call.input_tokens - (call.cache_read_tokens if call.input_includes_reads else 0)
    return uncached, call.cache_read_tokens, call.output_tokens
