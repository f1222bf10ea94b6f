"""A scripted OpenAI-compatible server on loopback, for the real openai client."""

import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop", refusal=None):
    message = {"role": "assistant", "content": content, "refusal": refusal}
    return {
        "id": "chatcmpl-1",
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
        "usage": {"prompt_tokens": 1200, "completion_tokens": 40, "prompt_tokens_details": {"cached_tokens": 1024}},
    }


class FakeModel(ThreadingHTTPServer):
    """With nothing scripted it answers 500."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reset()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def reset(self):
        self.requests = []
        #: Each takes the request and returns a status and a body.
        self.script = deque()

    def will_say(self, answer):
        self.will_send(completion(json.dumps(answer)))

    def will_send(self, body, status=200):
        self.script.append(lambda request: (status, body))

    def will_hang(self, seconds):
        self.script.append(lambda request: threading.Event().wait(seconds) or (500, {}))

    @property
    def last_prompt(self):
        return "\n".join(message["content"] for message in self.requests[-1]["messages"])


class Handler(BaseHTTPRequestHandler):
    disable_nagle_algorithm = True

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        status, data = self.server.script.popleft()(request) if self.server.script else (500, {})
        body = data if isinstance(data, bytes) else json.dumps(data).encode()
        try:
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass  # The client timed out, as the script meant it to.

    def log_message(self, *args):
        pass
