"""Running Python in a process whose every use of the network is noted."""

import json
import subprocess
import sys
import time
from contextlib import suppress

import psutil

_HOOK = """
import json, sys
def note(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print(json.dumps([event, repr(arguments)]), file=log, flush=True)
log = open(sys.argv.pop(1), "w")
sys.addaudithook(note)
"""


def run_watched(code, arguments, folder):
    """Gives the output, and what Python's audit events and the process's open sockets showed.

    The second catches libraries that open sockets from C, if they hold one for a few hundredths of a second.
    """
    log, output = folder / "network.log", folder / "output.txt"
    sockets = set()
    with output.open("w") as sink:
        process = psutil.Popen(
            [sys.executable, "-c", _HOOK + code, log, *arguments], stdout=sink, stderr=subprocess.STDOUT
        )
        while process.poll() is None:
            with suppress(psutil.Error):
                sockets |= {("open socket", str(one.raddr)) for one in process.net_connections("inet")}
            time.sleep(0.03)
    assert process.returncode == 0, output.read_text()
    return output.read_text(), [*map(json.loads, log.read_text().splitlines()), *sockets]
