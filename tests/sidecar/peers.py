"""A loopback socket that is announced as a bridge, and behaves as a test says."""

import contextlib
import json
import os
import socket
import socketserver
import struct
import threading

SESSION = "plain-stand-in"


def frame(message):
    body = json.dumps(message, ensure_ascii=False).encode()
    return struct.pack(">I", len(body)) + body


class Peer(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(ConnectionError, EOFError):
            self.server.behave(self)
            # Stays open and silent until the client leaves.
            self.rfile.read()

    def receive(self):
        header = self.rfile.read(4)
        if not header:
            raise EOFError
        return json.loads(self.rfile.read(*struct.unpack(">I", header)))

    def send(self, data):
        self.wfile.write(data)

    def requests(self):
        """Greet as a bridge does, and then give each request."""
        self.receive()
        self.send(frame({"protocol": 1, "session": self.server.session}))
        while True:
            yield self.receive()


@contextlib.contextmanager
def announced(folder, behave, **fields):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Peer) as server:
        server.behave, server.daemon_threads = behave, True
        server.session = fields.get("id", SESSION)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        session = {
            "protocol": 1,
            "id": SESSION,
            "host": "plain",
            "version": "1",
            "gui": False,
            "machine": socket.gethostname(),
            "pid": os.getpid(),
            "port": server.server_address[1],
            "token": "stand-in",
        }
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{server.session}.json").write_text(json.dumps(session | fields))
        try:
            yield
        finally:
            server.shutdown()
