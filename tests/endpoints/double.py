"""A model's server on loopback, whose answers a test writes."""

import json
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Call:
    method: str
    path: str
    headers: dict
    body: object


@dataclass
class Reply:
    #: JSON, unless there are ``pieces`` of bytes.
    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)
    pieces: Iterable[bytes] | None = None


class Double(ThreadingHTTPServer):
    """``answer`` takes a `Call`, and returns a `Reply` or plain JSON. Use it as a context manager."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.calls, self.url = answer, [], f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        call = Call(self.command, self.path, dict(self.headers), json.loads(sent) if sent else None)
        self.server.calls.append(call)
        reply = self.server.answer(call)
        reply = reply if isinstance(reply, Reply) else Reply(reply)
        try:
            self.send_response(reply.status)
            for name, value in reply.headers.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in reply.pieces or [json.dumps(reply.body).encode()]:
                self.wfile.write(piece)
        except ConnectionError:
            pass

    do_GET = do_POST

    def log_message(self, *_):
        pass
