"""What one server will take. docs/server.md states these figures."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    body_bytes: int = 64 * 1024
    body_wait_s: float = 10.0
    video_bytes: int = 20 * 10**9
    """Of a video that is added for review."""
    nesting: int = 12
    connections: int = 512
    """Or a third of the files that the process may open. Past it, the client with the weakest claim is dropped."""
    silence_s: float = 10.0
    """A connection that sends no request for this long is dropped."""
    sockets: int = 64
    """For referees, and as many again for spectators."""
    socket_message_bytes: int = 1024
    send_wait_s: float = 10.0
    """A client that takes no message for this long is dropped."""
    requests_per_s: float = 200.0
    """From one address. Scrubbing through a replay asks for about 60."""
    request_burst: int = 1000
