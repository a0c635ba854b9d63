"""A message as the Messages API streams it, and the two framings of its events."""

import base64
import json
import struct
from zlib import crc32


def events(message, breaks=None):
    opening = {**message, "content": [], "stop_reason": None, "usage": message["usage"] | {"output_tokens": 1}}
    found = [{"type": "message_start", "message": opening}, {"type": "ping"}]
    for index, block in enumerate(message["content"]):
        empty, deltas = _in_pieces(block)
        found.append({"type": "content_block_start", "index": index, "content_block": block | empty})
        found += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        found.append({"type": "content_block_stop", "index": index})
    if breaks:
        return found if breaks == "hang up" else [*found, {"type": "error", "error": {"type": breaks, "message": "No"}}]
    ending = {"stop_reason": message["stop_reason"], "stop_sequence": None}
    usage = {"output_tokens": message["usage"]["output_tokens"]}
    return [*found, {"type": "message_delta", "delta": ending, "usage": usage}, {"type": "message_stop"}]


def _in_pieces(block):
    def deltas(kind, key, text):
        return [{"type": kind, key: text[at : at + 7]} for at in range(0, len(text), 7)]

    if block["type"] == "thinking":
        return {"signature": ""}, [{"type": "signature_delta", "signature": block["signature"]}]
    if block["type"] == "tool_use":
        return {"input": {}}, deltas("input_json_delta", "partial_json", json.dumps(block["input"]))
    return {"text": ""}, deltas("text_delta", "text", block["text"])


def as_sse(found):
    body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in found)
    return {"content-type": "text/event-stream"}, body.encode()


def as_aws_frames(found):
    return {"content-type": "application/vnd.amazon.eventstream"}, b"".join(map(_frame, found))


def _frame(event):
    named = {b":message-type": b"event", b":event-type": b"chunk", b":content-type": b"application/json"}
    headers = b"".join(bytes([len(k)]) + k + struct.pack(">BH", 7, len(v)) + v for k, v in named.items())
    payload = json.dumps({"bytes": base64.b64encode(json.dumps(event).encode()).decode()}).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame = prelude + struct.pack(">I", crc32(prelude)) + headers + payload
    return frame + struct.pack(">I", crc32(frame))
