"""A scripted Messages API on loopback, which refuses what the real one refuses.

    with ScriptedModel(generate=[calls(submit_report={...}), says("hello"), fails(429)]) as model:
        ...
        assert "Prague" in model.prompt("generate")

A script is a list of replies for each agent (and `architect`); the last one repeats. A reply may be a function of the
request. An agent with no script gets prose, so that the rail's rules end up standing in.

It streams when asked to, and answers in Bedrock's and Vertex's forms at their paths.
"""

import hashlib
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

from tests.support import streams

MODEL = "scripted-model"
USAGE = {"input_tokens": 100, "output_tokens": 20}
WITHOUT_EFFORT = ("claude-haiku-4-5", "claude-sonnet-4-5")


@dataclass
class Reply:
    content: list = field(default_factory=list)
    stop_reason: str = "end_turn"
    usage: dict = field(default_factory=lambda: USAGE)
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    raw: bytes | None = None
    breaks: str | None = None
    """Halfway through a stream: the type of an error event, or `hang up`."""


def calls(*pairs, **tools):
    """Tool calls in order: `calls(produce={...})`, or `calls(("produce", {...}), ("produce", {...}))`."""
    blocks = [{"type": "tool_use", "name": name, "input": given} for name, given in (*pairs, *tools.items())]
    return Reply(blocks, "tool_use")


def says(text, stop_reason="end_turn"):
    return Reply([{"type": "text", "text": text}], stop_reason)


def fails(status, retry_after="0"):
    return Reply(status=status, headers={"retry-after": retry_after})


def text_of(request):
    """All the text that the model was given."""

    def walk(value):
        if isinstance(value, str):
            yield value
        for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            yield from walk(inner)

    return "\n".join(walk([request.get("system"), request["messages"]]))


class ScriptedModel:
    def __init__(self, **script):
        self._lock = threading.Lock()
        self._ids = count(1)
        self.play(**script)
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def play(self, **script):
        """Start afresh with another script."""
        self.script = script
        self.requests = []  # (agent, body)
        self.headers = []
        self.paths = []
        self.rejected = []
        self.efforts_refused = 0
        self.busy = self.busiest = 0

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, kind, *_):
        self._server.shutdown()
        self._server.server_close()
        assert kind or not self.rejected, f"the real API would have refused: {self.rejected}"

    def asked(self, agent):
        return [body for name, body in self.requests if name == agent]

    def prompt(self, agent, turn=0):
        return text_of(self.asked(agent)[turn])

    def answer(self, path, headers, body):
        if fault := _fault(path, headers, body):
            self.rejected.append(fault)
            return _refusal(fault)
        if "effort" in body.get("output_config", {}) and any(m in body.get("model", path) for m in WITHOUT_EFFORT):
            self.efforts_refused += 1  # no fault of the client, which cannot know every model
            return _refusal("This model does not support the effort parameter.")
        named = re.search(r"You are the agent `([\w-]+)`", text_of(body))
        agent = named[1] if named else "other"
        with self._lock:
            replies = self.script.get(agent) or [says("I have no script.")]
            reply = replies[min(len(self.asked(agent)), len(replies) - 1)]
            self.requests.append((agent, body))
            self.headers.append(headers)
            self.paths.append(path)
            self.busy += 1
            self.busiest = max(self.busiest, self.busy)
        reply = reply(body) if callable(reply) else reply
        time.sleep(reply.delay)
        with self._lock:
            self.busy -= 1
        if reply.status != 200 or reply.raw is not None:
            error = {"type": "error", "error": {"type": "api_error", "message": "scripted failure"}}
            return reply.status, reply.headers, error if reply.raw is None else reply.raw
        content = [{"type": "thinking", "thinking": "", "signature": _signature(body["messages"])}]
        content += [{"id": f"toolu_{next(self._ids)}", **b} if b["type"] == "tool_use" else b for b in reply.content]
        message = {"id": f"msg_{next(self._ids)}", "type": "message", "role": "assistant", "model": body.get("model")}
        message |= {"content": content, "stop_reason": reply.stop_reason, "usage": reply.usage}
        if path.endswith("/invoke-with-response-stream"):
            return 200, *streams.as_aws_frames(streams.events(message, reply.breaks))
        if body.get("stream"):
            return 200, *streams.as_sse(streams.events(message, reply.breaks))
        return 200, {}, message


def _refusal(why):
    return 400, {}, {"type": "error", "error": {"type": "invalid_request_error", "message": why}}


def _blocks(message):
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _signature(messages):
    bare = [[{k: v for k, v in block.items() if k != "cache_control"} for block in _blocks(m)] for m in messages]
    return hashlib.sha256(json.dumps(bare, sort_keys=True).encode()).hexdigest()


def _fault(path, headers, body):
    messages = body.get("messages") or []
    if not (headers.get("x-api-key") or headers.get("authorization", "").removeprefix("Bearer").strip()):
        return "no key"
    if path.startswith("/model/") and not re.match(r"/model/((\w+\.)?anthropic\.|arn:)", path):
        return "The provided model identifier is invalid."
    if body.get("output_config", {}).get("effort", "low") not in ("low", "medium", "high", "xhigh", "max"):
        return "no such level"
    if path.startswith("/v1/messages") and not (headers.get("anthropic-version") and body.get("model")):
        return "anthropic-version and model are required"
    if not body.get("max_tokens") or not messages or messages[0]["role"] != "user":
        return "max_tokens and a first user message are required"
    if {"temperature", "top_p", "top_k"} & body.keys():
        return "sampling parameters are not supported"
    if body.get("tool_choice", {}).get("type") in ("any", "tool"):
        return "forced tool_choice is not supported"
    if messages[-1]["role"] == "assistant" and _blocks(messages[-1])[0]["type"] != "thinking":
        return "prefill is not supported"
    if json.dumps(body).count('"cache_control": {') > 4:
        return "at most 4 cache marks"
    for tool in body.get("tools", ()):
        schema = tool["input_schema"]
        if not re.fullmatch(r"[\w-]{1,64}", tool["name"]) or schema.get("type") != "object":
            return f"bad tool {tool['name']}"
        if {"oneOf", "anyOf", "allOf"} & schema.keys():
            return "input_schema takes no oneOf, anyOf or allOf at its top"
        if tool.get("strict") and re.search(r'"(oneOf|minimum|maximum|minLength|maxLength)"', json.dumps(schema)):
            return "strict tools take no bounds"
    owed = []
    for place, message in enumerate(messages):
        blocks = _blocks(message)
        if not blocks or any(block["type"] == "text" and not block["text"].strip() for block in blocks):
            return "empty content"
        results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        if sorted(results) != sorted(owed) or any(b["type"] != "tool_result" for b in blocks[: len(results)]):
            return "each tool_use needs its tool_result at the start of the next message"
        owed = [block["id"] for block in blocks if block["type"] == "tool_use"]
        if any(b["type"] == "thinking" and b["signature"] != _signature(messages[:place]) for b in blocks):
            return "a thinking block's signature does not match what precedes it"
    return "tool_use without tool_result" if owed else None


class _Server(ThreadingHTTPServer):
    request_queue_size = 512

    def handle_error(self, request, client_address):
        """A client that hangs up is part of several scripts."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        given = {name.lower(): value for name, value in self.headers.items()}
        status, headers, answer = self.server.model.answer(self.path, given, body)
        payload = answer if isinstance(answer, bytes) else json.dumps(answer).encode()
        self.send_response(status)
        for name, value in {"content-type": "application/json", "content-length": len(payload), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    def log_message(self, *_):
        pass


def draft_in(request):
    """The rules' draft in an author's briefing, as it could be handed in."""
    return json.JSONDecoder().raw_decode(text_of(request).partition("A plain draft by the rules: ")[2])[0]
