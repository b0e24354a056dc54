"""The least RTSP camera that FFmpeg accepts: H.264 over TCP, on loopback."""

import re
import socketserver
import struct
import threading
from contextlib import suppress
from fractions import Fraction

import av

_FPS = 30
_MAX_PAYLOAD = 60_000
_SDP = "v=0\r\no=- 0 0 IN IP4 127.0.0.1\r\ns=camera\r\nt=0 0\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\n"
_REPLIES = {
    "DESCRIBE": f"Content-Type: application/sdp\r\nContent-Length: {len(_SDP)}\r\n\r\n{_SDP}",
    "SETUP": "Session: 1\r\nTransport: RTP/AVP/TCP;unicast;interleaved=0-1\r\n\r\n",
}


class RtspServer(socketserver.ThreadingTCPServer):
    """Streams `picture(0)`, `picture(1)`, ... which must be small: each goes in one RTP packet.

    A viewer joins `first_key` frames before a key frame.
    """

    daemon_threads = True

    def __init__(self, picture, first_key=0):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.picture, self.first_key = picture, first_key
        self.closed = threading.Event()
        self.url = f"rtsp://127.0.0.1:{self.server_address[1]}/video"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.closed.set()
        self.shutdown()
        self.server_close()


class _Handler(socketserver.StreamRequestHandler):
    def handle(self):
        with suppress(ConnectionError):
            while request := "".join(line.decode() for line in iter(lambda: self.rfile.readline().strip(), b"")):
                method, sequence = request.split()[0], re.search(r"CSeq: (\d+)", request)[1]
                reply = _REPLIES.get(method, "\r\n")
                self.wfile.write(f"RTSP/1.0 200 OK\r\nCSeq: {sequence}\r\n{reply}".encode())
                if method == "PLAY":
                    return self._play()
        return None

    def _play(self):
        encoder = av.CodecContext.create("libx264", "w")
        encoder.height, encoder.width = self.server.picture(0).shape[:2]
        encoder.pix_fmt, encoder.time_base = "yuv420p", Fraction(1, _FPS)
        encoder.options = {
            "tune": "zerolatency",
            "g": str(self.server.first_key + 1 if self.server.first_key else 10),
            "sc_threshold": "0",
            "qp": "24",
            "threads": "1",
        }
        number = sequence = 0
        while not self.server.closed.wait(1 / _FPS):
            frame = av.VideoFrame.from_ndarray(self.server.picture(number), format="bgr24")
            (packet,) = encoder.encode(frame)
            units = re.split(b"\x00?\x00\x00\x01", bytes(packet))[1:]
            for unit in units if number or not self.server.first_key else []:
                assert len(unit) < _MAX_PAYLOAD
                kind = 96 | (128 if unit is units[-1] else 0)
                rtp = struct.pack(">BBHII", 128, kind, sequence, 1234 + number * 90_000 // _FPS, 1) + unit
                self.wfile.write(struct.pack(">cBH", b"$", 0, len(rtp)) + rtp)
                sequence += 1
            number += 1
