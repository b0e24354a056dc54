"""Running Python in a process whose every use of the network is noted, and its children's too."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

_PATH = os.pathsep.join(map(str, (Path(__file__).with_name("offline"), Path(__file__).parents[2])))


def run_watched(code, arguments, folder):
    """Gives the output, and a ("local" or "outside", what, host) for each of Python's audit events and open sockets.

    The second catches libraries that open sockets from C, if they hold one for a few hundredths of a second.
    """
    log, output = folder / "network.log", folder / "output.txt"
    log.touch()
    environment = os.environ | {"PYTHONPATH": _PATH, "NETWORK_LOG": str(log)}
    sockets = set()
    with output.open("w") as sink:
        command = [sys.executable, "-c", f"import sys\n{code}", *arguments]
        process = psutil.Popen(command, stdout=sink, stderr=subprocess.STDOUT, env=environment)
        while process.poll() is None:
            with suppress(psutil.Error):
                for member in (process, *process.children(recursive=True)):
                    sockets |= {(one.raddr or one.laddr).ip for one in member.net_connections("inet")}
            time.sleep(0.03)
    assert process.returncode == 0, output.read_text()
    opened = [("local" if host in ("127.0.0.1", "::1") else "outside", "open socket", host) for host in sockets]
    return output.read_text(), [*(tuple(line.split(" ")) for line in log.read_text().splitlines()), *opened]
