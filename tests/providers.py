"""A loopback stand-in that speaks both providers' streaming protocols."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def obedient(body):
    """Cites every fact that is needed, or else the first."""
    facts = next(
        m["content"] for m in reversed(body["messages"]) if m["content"].startswith("{1} ") and m["role"] == "user"
    )
    needed = re.findall(r"^(\{\d+\}).*\(needed[^)]*\)$", facts, re.M) or ["{1}"]
    return "In short, " + ". Also, ".join(needed) + "."


class Provider(ThreadingHTTPServer):
    """`script` holds the next replies: a text, a status, or the name of a way to go wrong."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.url = [], [], f"http://127.0.0.1:{self.server_port}"
        self.delay = self.busy = self.busiest = 0
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.requests.append(({name.lower(): value for name, value in self.headers.items()}, body))
        step = server.script.pop(0) if server.script else obedient(body)
        server.busy += 1
        server.busiest = max(server.busy, server.busiest)
        time.sleep(0.6 if step == "hang" else server.delay)
        server.busy -= 1
        if isinstance(step, int):
            self._send(step, "application/json", json.dumps({"error": {"message": f"bad {dict(self.headers)}"}}))
        elif step in ("html", "empty"):
            self._send(200, *(("text/html", "<html>Hi</html>") if step == "html" else ("application/json", "{}")))
        elif step != "hang":
            events = (_anthropic if self.path.endswith("/messages") else _openai)(step)
            self._send(200, "text/event-stream", "".join(events[:-2] if step == "cut" else events))

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("location", f"{self.server.url}/elsewhere")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _openai(step):
    delta = {"refusal": "No."} if step == "refusal" else {"content": step}
    choices = {"delta": delta}, {"delta": {}, "finish_reason": "length" if step == "long" else "stop"}
    return [
        *(f"data: {json.dumps({'choices': [{'index': 0} | choice]})}\n\n" for choice in choices),
        "data: [DONE]\n\n",
    ]


def _anthropic(step):
    usage, ending = {"input_tokens": 1, "output_tokens": 1}, {"refusal": "refusal", "long": "max_tokens"}.get(step)
    events = {
        "message_start": {
            "message": {"id": "m", "type": "message", "role": "assistant", "content": [], "usage": usage}
        },
        "content_block_start": {"index": 0, "content_block": {"type": "text", "text": ""}},
        "content_block_delta": {"index": 0, "delta": {"type": "text_delta", "text": step}},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": ending or "end_turn"}, "usage": usage},
        "message_stop": {},
    }
    return [f"event: {kind}\ndata: {json.dumps({'type': kind} | data)}\n\n" for kind, data in events.items()]
