"""A network camera on loopback, which can misbehave as real ones do."""

import base64
import itertools
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from vision.video.pictures import encode_picture


class MjpegServer:
    """Streams the BGR pictures round and round. `login` is "user:password"."""

    def __init__(self, pictures, fps=30, login=None, boundary=b"--frame"):
        self.fps = fps
        self.login = login
        self.boundary = boundary
        self.mode = "send"
        self.connections = 0
        self.closed = threading.Event()
        self.show(pictures)
        self._jpeg = next(self._jpegs)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.camera = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/video"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.closed.set()
        self._server.shutdown()
        self._server.server_close()

    def show(self, pictures):
        self._jpegs = itertools.cycle([encode_picture(picture, quality=92) for picture in pictures])

    def stall(self):
        """Keeps connections open, and says nothing."""
        self.mode = "stall"

    def drop(self):
        """Hangs up on everyone, and on whoever calls again."""
        self.mode = "drop"

    def freeze(self):
        """Repeats the last picture."""
        self.mode = "freeze"

    def resume(self):
        self.mode = "send"

    def next_jpeg(self):
        if self.mode != "freeze":
            self._jpeg = next(self._jpegs)
        return self._jpeg


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        camera = self.server.camera
        camera.connections += 1
        if (
            camera.login
            and self.headers["Authorization"] != "Basic " + base64.b64encode(camera.login.encode()).decode()
        ):
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="camera"')
            self.end_headers()
            return
        with suppress(ConnectionError):
            self._stream(camera)

    def _stream(self, camera):
        greeted = False
        while not camera.closed.wait(1 / camera.fps) and camera.mode != "drop":
            if camera.mode == "stall":
                continue
            if not greeted:
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                greeted = True
            jpeg = camera.next_jpeg()
            headers = b"Content-Type: image/jpeg\r\nContent-Length: %d" % len(jpeg)
            self.wfile.write(b"%s\r\n%s\r\n\r\n%s\r\n" % (camera.boundary, headers, jpeg))

    def log_message(self, *_):
        pass
