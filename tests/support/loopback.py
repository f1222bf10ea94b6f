"""A small HTTP server on loopback that keeps what it receives."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Listener(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.connections, self.bodies = 0, []
        #: Writes the raw response.
        self.respond = lambda out: out.write(b"HTTP/1.0 200 OK\r\nContent-Length: 0\r\n\r\n")
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def verify_request(self, request, client_address):
        self.connections += 1
        return True

    def __exit__(self, *exception):
        self.shutdown()
        super().__exit__(*exception)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.bodies.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.server.respond(self.wfile)

    do_GET = do_POST

    def log_message(self, *args):
        pass
