"""A loopback server for five APIs, which caches from the request bodies and keeps its own bill."""

import hashlib
import json
import re
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

from closed_loop.mock import requests, responses
from closed_loop.mock.caches import AutomaticCache, BoundaryCache, ClaudeCache, Usage, tokenise

# Dollars for a million tokens in November 2026: input, read, short write, long write and output.
PRICES = {
    "claude-sonnet-4-6": "3 0.3 3.75 6 15",
    "global.anthropic.claude-sonnet-4-6": "3 0.3 3.75 6 15",
    "gpt-4.1": "2 0.5 0 0 8",
    "gpt-5.6-terra": "2 0.2 2.5 5 12",
    "gemini-2.5-flash": "0.3 0.03 0 0 2.5",
}
CACHES = {
    "claude-sonnet-4-6": lambda: ClaudeCache(1024),
    "global.anthropic.claude-sonnet-4-6": lambda: ClaudeCache(1024),
    "gpt-4.1": lambda: AutomaticCache(1024, step=128, ttl=360),
    "gpt-5.6-terra": lambda: BoundaryCache(1024),
    # Google publishes no step or lifetime, and promises no hit.
    "gemini-2.5-flash": lambda: AutomaticCache(2048, step=1024, ttl=300, misses_one_in=11),
}
ROUTES = {
    r"/v1/messages": (requests.anthropic_blocks, responses.anthropic_response),
    r"/model/(.+)/converse": (requests.converse_blocks, responses.converse_response),
    r"/v1/chat/completions": (requests.openai_blocks, responses.chat_response),
    r"/v1/responses": (requests.openai_blocks, responses.responses_response),
    r"/v1\w*/models/(.+):generateContent": (requests.gemini_blocks, responses.gemini_response),
}


@dataclass
class Served:
    serial: str
    body: dict
    usage: Usage
    usd: Decimal
    ended_at: float


class Account:
    """A customer with a cold cache. The caller sets the simulated time, and what the model says next."""

    def __init__(self, name):
        self.name = name
        self.caches = {model: make() for model, make in CACHES.items()}
        self.now, self.reply = 0.0, []
        self.served = []

    @property
    def bill(self):
        return sum(call.usd for call in self.served)

    def serve(self, path, body):
        match = next(match for route in ROUTES if (match := re.fullmatch(route, path)))
        blocks_of, respond = ROUTES[match.re.pattern]
        model = body.get("model") or match[1]
        first_token_at = self.now + 1.5
        usage = self.caches[model].serve(blocks_of(body), self.now, first_token_at)
        usage.output = sum(len(tokenise(requests.rendered(part))) for part in self.reply)
        counts = usage.uncached, usage.read, usage.short_write, usage.long_write, usage.output
        usd = sum(n * Decimal(rate) for n, rate in zip(counts, PRICES[model].split(), strict=True)) / 10**6
        serial = hashlib.sha256(f"{self.name} {len(self.served)}".encode()).hexdigest()[:24]
        response = respond(serial, model, self.now, self.reply, usage)
        self.now = first_token_at + usage.output / 70
        self.served.append(Served(serial, body, usage, usd, self.now))
        return serial, response


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        serial, response = self.server.account.serve(self.path, body)
        payload = json.dumps(response).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(payload)))
        self.send_header("x-amzn-RequestId", serial)
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


@contextmanager
def mock_providers():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
