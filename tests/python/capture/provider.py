"""A loopback server that answers in each provider's shape, with planted text wherever a provider puts text.

Every answer is of 100 uncached, 2,000 read and 7 output tokens, and calls the tool `lookup`.
"""

import gzip
import json
import struct
import threading
import uuid
import zlib
from base64 import b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PLANTED = "PLANTED"
PROMPT, REPLY, KEY = f"{PLANTED} prompt", f"{PLANTED} reply é", f"{PLANTED}-key"
CLAUDE, GPT, GEMINI = "claude-sonnet-4-5-20250929", "gpt-5-2025-08-07", "gemini-2.5-flash"
BEDROCK_CLAUDE = f"us.anthropic.{CLAUDE}-v1:0"
ARGUMENTS = {"query": REPLY}


def new_id(prefix):
    return prefix + uuid.uuid4().hex


def message(streamed):
    usage = {"input_tokens": 100, "cache_read_input_tokens": 2000, "cache_creation_input_tokens": 0}
    body = {"id": new_id("msg_"), "type": "message", "role": "assistant", "model": CLAUDE}
    tool = {"type": "tool_use", "id": "toolu_1", "name": "lookup", "input": ARGUMENTS}
    if not streamed:
        content = [{"type": "text", "text": REPLY}, tool]
        return body | {"content": content, "stop_reason": "tool_use", "usage": usage | {"output_tokens": 7}}
    return [
        {"type": "message_start", "message": body | {"content": [], "usage": usage | {"output_tokens": 1}}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": REPLY}},
        {"type": "content_block_stop", "index": 0},
        {"type": "content_block_start", "index": 1, "content_block": tool},
        {"type": "content_block_stop", "index": 1},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use", "stop_sequence": REPLY},
            "usage": {"output_tokens": 7},
        },
        {"type": "message_stop"},
    ]


def chat(request):
    body = {"id": new_id("chatcmpl-"), "created": 1790000000, "model": GPT}
    usage = {
        "prompt_tokens": 2100,
        "completion_tokens": 7,
        "total_tokens": 2107,
        "prompt_tokens_details": {"cached_tokens": 2000},
    }
    function = {"name": "lookup", "arguments": json.dumps(ARGUMENTS)}
    text = {"role": "assistant", "content": REPLY}
    tools = {"tool_calls": [{"index": 0, "id": "call_1", "type": "function", "function": function}]}
    if not request.get("stream"):
        choice = {"index": 0, "message": text | tools, "finish_reason": "tool_calls"}
        return body | {"object": "chat.completion", "choices": [choice], "usage": usage}
    body |= {"object": "chat.completion.chunk", "usage": None}
    chunks = [body | {"choices": [{"index": 0, "delta": delta}]} for delta in (text, tools)]
    chunks.append(body | {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]})
    last = [body | {"choices": [], "usage": usage}] if request.get("stream_options") else []
    return [*chunks, *last, "[DONE]"]


def response(request):
    echoed = {
        "instructions": PROMPT,
        "metadata": {"note": PLANTED},
        "user": PLANTED,
        "prompt_cache_key": PLANTED,
    }
    body = {"id": new_id("resp_"), "object": "response", "created_at": 1790000000, "model": GPT, **echoed}
    usage = {
        "input_tokens": 2100,
        "output_tokens": 7,
        "total_tokens": 2107,
        "input_tokens_details": {"cached_tokens": 2000},
    }
    text = {
        "type": "message",
        "id": "msg_1",
        "role": "assistant",
        "content": [{"type": "output_text", "text": REPLY, "annotations": []}],
    }
    tool = {
        "type": "function_call",
        "call_id": "call_1",
        "name": "lookup",
        "arguments": json.dumps(ARGUMENTS),
    }
    whole = body | {"status": "completed", "output": [text, tool], "usage": usage}
    if not request.get("stream"):
        return whole
    return [
        {
            "type": "response.created",
            "response": body | {"status": "in_progress", "output": [], "usage": None},
        },
        {"type": "response.output_text.delta", "delta": REPLY},
        {"type": "response.output_item.done", "output_index": 1, "item": tool},
        {"type": "response.completed", "response": whole},
    ]


def generation(streamed):
    usage = {"promptTokenCount": 2100, "cachedContentTokenCount": 2000}
    body = {"responseId": new_id(""), "modelVersion": GEMINI, "usageMetadata": usage}
    text, tool = {"text": REPLY}, {"functionCall": {"name": "lookup", "args": ARGUMENTS}}
    last = body | {
        "candidates": [{"content": {"role": "model", "parts": [text, tool]}, "finishReason": "STOP"}],
        "usageMetadata": usage | {"candidatesTokenCount": 7, "totalTokenCount": 2107},
    }
    partial = body | {"candidates": [{"content": {"role": "model", "parts": [text]}}]}
    return [partial, partial, partial, last] if streamed else last


def interaction(request):
    body = {"id": new_id("v1_"), "object": "interaction", "model": GEMINI, "status": "completed"}
    usage = {"total_input_tokens": 2100, "total_cached_tokens": 2000, "total_output_tokens": 7}
    step = {"type": "function_call", "id": "call_1", "name": "lookup", "arguments": ARGUMENTS}
    if not request.get("stream"):
        return body | {"steps": [step], "usage": usage}
    return [
        {"event_type": "interaction.created", "interaction": body | {"status": "in_progress"}},
        {"event_type": "step.start", "index": 0, "step": step},
        {"event_type": "interaction.completed", "interaction": body | {"usage": usage}},
    ]


def converse(streamed):
    usage = {"inputTokens": 100, "outputTokens": 7, "totalTokens": 2107, "cacheReadInputTokens": 2000}
    ending, tool = {"usage": usage, "metrics": {"latencyMs": 5}}, {"toolUseId": "t1", "name": "lookup"}
    if not streamed:
        content = [{"text": REPLY}, {"toolUse": tool | {"input": ARGUMENTS}}]
        return ending | {
            "output": {"message": {"role": "assistant", "content": content}},
            "stopReason": "tool_use",
        }
    return [
        ("messageStart", {"role": "assistant"}),
        ("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"text": REPLY}}),
        ("contentBlockStop", {"contentBlockIndex": 0}),
        ("contentBlockStart", {"contentBlockIndex": 1, "start": {"toolUse": tool}}),
        ("contentBlockStop", {"contentBlockIndex": 1}),
        ("messageStop", {"stopReason": "tool_use"}),
        ("metadata", ending),
    ]


def cache():
    times = {"createTime": "2026-11-01T10:00:00Z", "expireTime": "2026-11-01T11:00:00Z"}
    names = {"name": "cachedContents/abc", "model": f"models/{GEMINI}", "displayName": PLANTED}
    return names | times | {"usageMetadata": {"totalTokenCount": 2000}}


def answer(path, request):
    if path.endswith("/invoke-with-response-stream"):
        return [as_chunk(event) for event in message(True)]
    if "/converse" in path:
        return converse(path.endswith("-stream"))
    if path.endswith(("/messages", "/invoke", "awPredict")):
        return message(request.get("stream"))
    if "enerateContent" in path:
        return generation(":stream" in path)
    if "/cachedContents" in path:
        return cache() if request else {}
    by_ending = {"completions": chat, "responses": response, "interactions": interaction}
    return by_ending.get(path.rpartition("/")[2], lambda _: {"input_tokens": 2100})(request)


def as_chunk(event):
    return "chunk", {"bytes": b64encode(json.dumps(event).encode()).decode()}


def frame(name, payload):
    pairs = {":event-type": name, ":content-type": "application/json", ":message-type": "event"}
    headers = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
        for key, value in pairs.items()
    )
    body = json.dumps(payload).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    whole = prelude + struct.pack(">I", zlib.crc32(prelude)) + headers + body
    return whole + struct.pack(">I", zlib.crc32(whole))


def encoded(event):
    if isinstance(event, tuple):
        return frame(*event)
    if isinstance(event, str):
        return f"data: {event}\n\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event, ensure_ascii=False)}\n\n".encode()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "{}")
        server.requests.append(request)
        if server.failures:
            server.failures -= 1
            return self.send_body(503, {"error": {"code": 503, "message": PROMPT}, "message": PROMPT})
        found = (
            server.next_answers.pop(0)
            if server.next_answers
            else answer(self.path.partition("?")[0], request)
        )
        return self.send_stream(found) if isinstance(found, list) else self.send_body(200, found)

    do_PATCH = do_DELETE = do_POST

    def send_head(self, status, headers):
        self.send_response(status)
        headers |= {"x-amzn-requestid": new_id(""), "retry-after-ms": "1"} | self.server.headers
        for name, value in (
            headers | ({"content-encoding": "gzip"} if self.server.compresses else {})
        ).items():
            self.send_header(name, value)
        self.end_headers()

    def send_body(self, status, body):
        text = json.dumps(body).encode()
        text = gzip.compress(text) if self.server.compresses else text
        self.send_head(status, {"content-type": "application/json", "content-length": len(text)})
        self.wfile.write(text)

    def send_stream(self, events):
        kind = "application/vnd.amazon.eventstream" if isinstance(events[0], tuple) else "text/event-stream"
        self.send_head(200, {"content-type": kind, "transfer-encoding": "chunked"})
        packer = zlib.compressobj(wbits=31) if self.server.compresses else None
        for number, text in enumerate(map(encoded, events)):
            if number == 1 and not self.server.may_go_on.wait(20):
                raise TimeoutError("the stream's first event did not reach the application")
            self.send_chunk(packer.compress(text) + packer.flush(zlib.Z_SYNC_FLUSH) if packer else text)
        if packer:
            self.send_chunk(packer.flush())
        self.send_chunk(b"")

    def send_chunk(self, text):
        self.wfile.write(b"%x\r\n%s\r\n" % (len(text), text))

    def log_message(self, *_):
        pass


class Provider(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.next_answers, self.headers = [], [], {}
        self.failures, self.compresses = 0, False
        self.may_go_on = threading.Event()  # clear it to hold streams after their first event
        self.may_go_on.set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.may_go_on.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up on purpose."""
