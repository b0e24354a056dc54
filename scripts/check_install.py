"""Installs skyjudge as a user would, and runs it far from the checkout.

    uv run python scripts/check_install.py [--empty-caches] [--only wheel git readme]

wheel, git: installs a wheel of the working tree, or the last commit by its git URL. `analyze` and the sample game then
have to run with no use of the network.
readme: runs the README's first two commands in a new clone of the last commit.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import psutil

CHECKOUT = Path(__file__).resolve().parents[1]
UV = shutil.which("uv") or str(CHECKOUT / "scripts" / "uv")
PATIENCE_S = 300
INHERITED = ("PYTHON", "VIRTUAL_ENV", "UV_PROJECT", "UV_RUN", "SKYJUDGE_")
"""The starts of variables that could lend a new install something of this one."""
CACHES = ("UV_CACHE_DIR", "PIP_CACHE_DIR", "XDG_CACHE_HOME", "PLAYWRIGHT_BROWSERS_PATH")


class Room:
    """An empty folder, and an environment that knows nothing of the checkout."""

    def __init__(self, folder: Path, empty_caches: bool) -> None:
        self.folder = folder
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith(INHERITED)}
        self.variables["PATH"] = os.pathsep.join(
            entry for entry in os.get_exec_path() if not Path(entry).resolve().is_relative_to(CHECKOUT)
        )
        if empty_caches:
            self.variables |= {name: str(folder / "caches" / name) for name in CACHES}

    def start(self, *command: str | Path) -> subprocess.Popen[str]:
        return subprocess.Popen(command, cwd=self.folder, env=self.variables, stdout=subprocess.PIPE, text=True)

    def run(self, *command: str | Path) -> str:
        process = self.start(*command)
        output = process.communicate()[0].strip()
        assert process.returncode == 0, f"{command} failed:\n{output}"
        return output


def check_wheel(room: Room) -> None:
    room.run(UV, "build", "--quiet", "--wheel", "--out-dir", ".", CHECKOUT)
    (wheel,) = room.folder.glob("*.whl")
    print(f"  {wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB")
    check_install(room, str(wheel))


def check_git(room: Room) -> None:
    check_install(room, f"git+{CHECKOUT.as_uri()}")


def check_readme(room: Room) -> None:
    room.run("git", "clone", "--quiet", CHECKOUT, "clone")
    room.folder /= "clone"
    examples = re.findall(r"(?m)^    (\S.*)", (room.folder / "README.md").read_text(encoding="utf-8"))
    serve, test = (shlex.split(line, comments=True) for line in examples[:2])
    check_demo(room, *serve)
    print(f"  {shlex.join(test)}: {room.run(*test).splitlines()[-1]}")


def check_install(room: Room, requirement: str) -> None:
    room.run(UV, "venv", "--quiet", "--python", sys.executable, "venv")
    room.run(UV, "pip", "install", "--quiet", "--python", "venv", requirement)
    programs, log = room.folder / "venv" / ("Scripts" if os.name == "nt" else "bin"), room.folder / "network.log"
    log.touch()
    room.variables |= {"PYTHONPATH": str(CHECKOUT / "tests" / "support" / "offline"), "NETWORK_LOG": str(log)}
    check_analyze(room, programs)
    check_demo(room, programs / "skyjudge", "serve")
    assert "outside" not in log.read_text(encoding="utf-8"), log.read_text(encoding="utf-8")


def check_analyze(room: Room, programs: Path) -> None:
    code = "import skyjudge, sitecustomize; print(skyjudge.__file__, sitecustomize.__file__, sep='\\n')"
    package, guard = map(Path, room.run(programs / "python", "-c", code).splitlines())
    assert package.resolve().is_relative_to(room.folder), f"skyjudge was imported from {package}"
    assert guard.parent.name == "offline", "the network is not being watched"
    sample = package.parents[1] / "sample_videos" / "run"
    room.run(programs / "skyjudge", "analyze", sample / "clip.mp4", "--play", sample / "play.json", "--out", "out")
    result = json.loads((room.folder / "out" / "rulings.json").read_bytes())["result"]
    assert result["kind"] == json.loads((sample / "truth.json").read_bytes())["result"]["kind"], result
    print(f"  analyze: {result['text']}")


def check_demo(room: Room, *command: str | Path) -> None:
    with room.start(*command, "--port", "0", "--data", "games") as server:
        try:
            links = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stdout or ())
            link = next(filter(None, links), None)
            assert link, "the server did not start"
            with httpx.Client(base_url=link[0], timeout=PATIENCE_S, trust_env=False) as client:
                page = client.get("/").raise_for_status().text
                for asset in re.findall(r'"(/static/[^"]+)"', page):
                    client.get(asset).raise_for_status()
                deadline_s = time.monotonic() + PATIENCE_S
                while not client.get("/api/table").json()["formation"]:
                    assert time.monotonic() < deadline_s, "the sample game showed no formation"
                    time.sleep(0.5)
        finally:
            with suppress(psutil.NoSuchProcess):  # uv runs the server as its child.
                for child in psutil.Process(server.pid).children(recursive=True):
                    child.terminate()
            server.terminate()
    print("  serve: the screen loads, and the sample game's formation is checked")


CHECKS = {"wheel": check_wheel, "git": check_git, "readme": check_readme}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--empty-caches", action="store_true", help="download every dependency again, for each check")
    parser.add_argument("--only", nargs="+", choices=CHECKS, default=list(CHECKS))
    arguments = parser.parse_args()
    for name in arguments.only:
        print(f"{name}:", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            CHECKS[name](Room(Path(scratch).resolve(), arguments.empty_caches))


if __name__ == "__main__":
    main()
