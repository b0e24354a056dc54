"""With this folder on PYTHONPATH, every Python notes each host that it turns to, and may reach only this machine."""

import os
import sys

_THIS_MACHINE = (None, "", "localhost", "127.0.0.1", "::1")


def _watch(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    is_local = host in _THIS_MACHINE
    with open(os.environ["NETWORK_LOG"], "a", encoding="utf-8") as log:  # noqa: PTH123
        print("local" if is_local else "outside", event, host, file=log)
    if not is_local:
        raise OSError(f"{host} is not this machine")


sys.addaudithook(_watch)
