"""A loopback front over chDB that speaks as much of ClickHouse's HTTP interface as clickhouse-connect uses.

Run as a script, with a folder; it prints its port.
"""

import re
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import chdb.session

IGNORED = {"query", "database", "session_id", "query_id", "client_protocol_version", "wait_end_of_query"}
SESSION = chdb.session.Session(sys.argv[1])
LOCK = threading.Lock()


def answer(given, body):
    sql, data = (given["query"], body) if "query" in given else (body.decode(), b"")
    parameters = {key.removeprefix("param_"): value for key, value in given.items() if key.startswith("param_")}
    if inserting := re.match(rb"(?is)\s*(INSERT\s+INTO.*?)\s+FORMAT\s+(\w+)\n?", sql.encode() + b"\n" + data):
        with tempfile.NamedTemporaryFile() as file:
            file.write((sql.encode() + b"\n" + data)[inserting.end() :])
            file.flush()
            SESSION.query(f"{inserting[1].decode()} FROM INFILE '{file.name}' FORMAT {inserting[2].decode()}")
        return b""
    settings = {key: value for key, value in given.items() if key not in IGNORED and not key.startswith("param_")}
    named = re.search(r"(?is)\sFORMAT\s+(\w+)\s*$", sql)
    try:
        for key, value in settings.items():
            SESSION.query(f"SET {key} = '{value}'")
        found = SESSION.query(sql[: named.start()] if named else sql, named[1] if named else "TSV", params=parameters)
        return found.bytes()
    finally:
        for key in settings:
            SESSION.query(f"SET {key} = DEFAULT")


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = (
            b"".join(self.chunks())
            if self.headers["transfer-encoding"]
            else self.rfile.read(int(self.headers["content-length"] or 0))
        )
        try:
            with LOCK:
                status, content = 200, answer(dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True)), body)
        except Exception as error:
            status, content = 500, str(error).encode()
        self.send_response(status)
        self.send_header("content-length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    def chunks(self):
        while size := int(self.rfile.readline(), 16):
            yield self.rfile.read(size)
            self.rfile.readline()
        self.rfile.readline()

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
print(server.server_port, flush=True)
server.serve_forever()
