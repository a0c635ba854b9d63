"""A webhook's receiver on loopback. It checks each signature as the Standard Webhooks specification says to."""

import base64
import hashlib
import hmac
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = b"a key for the tests, 32 bytes.!!"
SECRET = "whsec_" + base64.b64encode(KEY).decode()


class Receiver(ThreadingHTTPServer):
    """`replies` are the statuses of its first answers. None is no answer until it closes."""

    def __init__(self, *replies):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.replies, self.got, self.closing = list(replies), [], threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}/hook?token=in-the-address"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def about(self, run):
        return [each for each in self.got if each["body"]["data"]["run"] == run["id"]]

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body, notice = self.rfile.read(int(self.headers["Content-Length"])), self.headers["webhook-id"]
        signed = b".".join([notice.encode(), self.headers["webhook-timestamp"].encode(), body])
        expected = "v1," + base64.b64encode(hmac.new(KEY, signed, hashlib.sha256).digest()).decode()
        valid = self.headers["webhook-signature"] == expected
        self.server.got.append({"id": notice, "path": self.path, "body": json.loads(body), "valid": valid})
        if (status := self.server.replies.pop(0) if self.server.replies else 204) is None:
            self.server.closing.wait()
            return
        self.send_response(status)
        self.send_header("Location", f"http://127.0.0.1:{self.server.server_port}/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass
