"""A proxy on loopback that forwards nothing, and keeps the first line of each request."""

import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer


class _Handler(StreamRequestHandler):
    def handle(self):
        self.server.requests.append(self.rfile.readline().decode().strip())
        self.wfile.write(b"HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\n\r\n")


class Proxy(ThreadingTCPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.requests = []
        self.address = f"127.0.0.1:{self.server_address[1]}"
        names = "http_proxy", "https_proxy", "all_proxy", "grpc_proxy"
        variables = dict.fromkeys(names, f"http://{self.address}") | {"no_proxy": ""}
        self.variables = variables | {name.upper(): value for name, value in variables.items()}
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
