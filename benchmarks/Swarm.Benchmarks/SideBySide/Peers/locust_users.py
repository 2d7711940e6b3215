"""Locust's users for the side-by-side benchmark. --frame is one encoded Ping call, whose id is the varint in bytes 1 to 4."""

import base64
import time

import websocket
from locust import FastHttpUser, User, events, task


@events.init_command_line_parser.add_listener
def add_frame(parser):
    parser.add_argument("--frame")


class Http(FastHttpUser):
    @task
    def get(self):
        self.client.get("")


class Connected(User):
    abstract = True

    def on_start(self):
        self.frame = bytearray(base64.b64decode(self.environment.parsed_options.frame))
        self.call_id = 1 << 21
        self.socket = websocket.create_connection(self.host, enable_multithread=False, http_no_proxy=["*"])

    def ping(self):
        self.call_id = n = self.call_id + 1
        self.frame[1:5] = (n & 127 | 128, n >> 7 & 127 | 128, n >> 14 & 127 | 128, n >> 21)
        began = time.perf_counter()
        self.socket.send_binary(bytes(self.frame))
        reply = self.socket.recv()
        elapsed_ms = (time.perf_counter() - began) * 1000
        self.environment.events.request.fire(request_type="ws", name="Ping", response_time=elapsed_ms, response_length=len(reply))


class Ws(Connected):
    @task
    def call(self):
        self.ping()


class Idle(Connected):
    @task
    def listen(self):
        self.ping()
        self.socket.recv()
