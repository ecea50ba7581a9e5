"""Small HTTP servers on loopback that stand in for a model's endpoint or a bad network."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Received:
    method: str
    path: str
    headers: dict
    body: bytes

    def json(self):
        return json.loads(self.body)


@contextmanager
def stand_in(answer):
    """`answer(received)` gives a status, a body and maybe headers, or None to hang up.

    Yields the URL and the requests.
    """
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            requests.append(received := Received(self.command, self.path, headers, body))
            if reply := answer(received):
                status, content, headers = (*reply, {"Retry-After-Ms": "10"})[:3]
                content = content if isinstance(content, bytes) else json.dumps(content).encode()
                with suppress(ConnectionError):
                    self.send_response(status)
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(content)))
                    for header in headers.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(content)

        do_GET = do_POST = do_DELETE = handle_any  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()


def completion(text):
    message = {"role": "assistant", "content": text}
    return 200, {"choices": [{"index": 0, "finish_reason": "stop", "message": message}]}
