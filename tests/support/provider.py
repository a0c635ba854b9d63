"""An OpenID Connect provider on loopback. It signs in whoever `claims` names, without asking."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT, SECRET = "iris", "dummy"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = RSAKey.generate_key(2048, {"kid": "one"})
        self.claims, self.codes = {}, {}
        self.userinfo = None  # what UserInfo answers, or an HTTP status; with None, there is no such endpoint
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, parts = self.server.url, urlsplit(self.path)
        if parts.path == "/authorize":
            asked = self.server.codes[code := secrets.token_hex()] = dict(parse_qsl(parts.query))
            return self._send({}, 302, f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}")
        if parts.path == "/userinfo":
            answer = self.server.userinfo if self.headers["authorization"] == "Bearer dummy" else 401
            return self._send({}, answer) if isinstance(answer, int) else self._send(answer)
        if parts.path == "/keys":
            return self._send({"keys": [self.server.key.as_dict(private=False)]})
        places = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
        places |= {} if self.server.userinfo is None else {"userinfo_endpoint": "userinfo"}
        about = {"issuer": url, "id_token_signing_alg_values_supported": ["RS256"]}
        return self._send(about | {name: f"{url}/{path}" for name, path in places.items()})

    def do_POST(self):
        given = dict(parse_qsl(self.rfile.read(int(self.headers["content-length"])).decode()))
        asked = self.server.codes.pop(given["code"], {})
        proof = base64.urlsafe_b64encode(hashlib.sha256(given["code_verifier"].encode()).digest()).rstrip(b"=")
        basic = f"Basic {base64.b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}"
        if asked.get("code_challenge") != proof.decode() or self.headers["authorization"] != basic:
            return self._send({"error": "invalid_grant"}, 400)
        now = int(time.time())
        claims = {"iss": self.server.url, "aud": CLIENT, "iat": now, "exp": now + 60, "nonce": asked["nonce"]}
        token = jwt.encode({"alg": "RS256", "kid": "one"}, claims | self.server.claims, self.server.signing_key)
        return self._send({"access_token": "dummy", "token_type": "Bearer", "id_token": token})

    def _send(self, body, status=200, location=None):
        self.send_response(status)
        self.send_header("content-type", "application/json")
        if location:
            self.send_header("location", location)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass
