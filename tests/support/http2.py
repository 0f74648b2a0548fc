"""A gRPC call made frame by frame, on an HTTP/2 library that shares no code with the service."""

import itertools
import socket

import h2.config
import h2.connection
import h2.events

PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"


def framed(message):
    return b"\0" + len(message).to_bytes(4) + message


def call_headers(method, headers):
    target = {":method": "POST", ":scheme": "http", ":authority": "127.0.0.1"}
    target |= {":path": f"/pairingd.v1.Pairings/{method}", "content-type": "application/grpc"}
    return list((target | dict(headers)).items())


def raw_call(service, method, data, cuts=(), headers=(), at_cut=lambda: None, padding=None):
    """Sends `data` in frames that end at `cuts`. Returns the trailers, and the replies."""
    host, _, port = service.grpc_address.partition(":")
    http2 = h2.connection.H2Connection(h2.config.H2Configuration(header_encoding="ascii"))
    http2.initiate_connection()
    http2.send_headers(1, call_headers(method, headers))
    fields, body, is_over = {}, b"", False
    with socket.create_connection((host, int(port)), timeout=60) as peer:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for start, end in itertools.pairwise([0, *sorted(cuts), len(data)]):
            if start:
                at_cut()
            http2.send_data(1, data[start:end], pad_length=padding)
            peer.sendall(http2.data_to_send())
        http2.end_stream(1)
        while not is_over:
            peer.sendall(http2.data_to_send())
            received = peer.recv(1 << 16)
            assert received, "the connection closed"
            for event in http2.receive_data(received):
                fields.update(getattr(event, "headers", ()))
                body += getattr(event, "data", b"")
                is_over |= isinstance(event, h2.events.StreamEnded)
    replies = []
    while body:
        end = 5 + int.from_bytes(body[1:5])
        replies.append(body[5:end])
        body = body[end:]
    return fields, replies
