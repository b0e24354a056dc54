"""Installs skyjudge as a user would, from a wheel and from a git URL, and runs it far from the checkout.

    uv run python scripts/check_install.py [--empty-caches]

The git URL gives the last commit, and the wheel the working tree.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

CHECKOUT = Path(__file__).resolve().parents[1]
UV = shutil.which("uv") or str(CHECKOUT / "scripts" / "uv")
PATIENCE_S = 300


def run(*command: str | Path, folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def install(requirement: str, folder: Path) -> Path:
    """Returns the new environment's folder of programs."""
    programs = folder / "venv" / ("Scripts" if os.name == "nt" else "bin")
    run(UV, "venv", "--quiet", "--python", sys.executable, "venv", folder=folder)
    run(UV, "pip", "install", "--quiet", "--python", "venv", requirement, folder=folder)
    return programs


def check_analyze(programs: Path, folder: Path) -> None:
    package = Path(run(programs / "python", "-c", "import skyjudge; print(skyjudge.__file__)", folder=folder))
    assert package.resolve().is_relative_to(folder), f"skyjudge was imported from {package}"
    sample = package.parents[1] / "sample_videos" / "run"
    run(
        programs / "skyjudge",
        "analyze",
        sample / "clip.mp4",
        "--play",
        sample / "play.json",
        "--out",
        "out",
        folder=folder,
    )
    result = json.loads((folder / "out" / "rulings.json").read_bytes())["result"]
    assert result["kind"] == json.loads((sample / "truth.json").read_bytes())["result"]["kind"], result
    print(f"  analyze: {result['text']}")


def check_demo(programs: Path, folder: Path) -> None:
    command = [str(programs / "skyjudge"), "serve", "--port", "0", "--data", "games"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            links = (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stdout or ())
            with httpx.Client(base_url=next(filter(None, links))[0], timeout=PATIENCE_S, trust_env=False) as client:
                page = client.get("/").raise_for_status().text
                for asset in re.findall(r'"(/static/[^"]+)"', page):
                    client.get(asset).raise_for_status()
                deadline_s = time.monotonic() + PATIENCE_S
                while not client.get("/api/table").json()["formation"]:
                    assert time.monotonic() < deadline_s, "the sample game showed no formation"
                    time.sleep(0.5)
        finally:
            server.terminate()
    print("  serve: the screen loads, and the sample game's formation is checked")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--empty-caches", action="store_true", help="download every dependency again")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        if arguments.empty_caches:
            os.environ["UV_CACHE_DIR"] = str(root / "cache")
        run(UV, "build", "--quiet", "--wheel", "--out-dir", root, CHECKOUT, folder=root)
        (wheel,) = root.glob("*.whl")
        print(f"{wheel.name}: {wheel.stat().st_size / 1e6:.1f} MB")
        for name, requirement in (("wheel", str(wheel)), ("git", f"git+{CHECKOUT.as_uri()}")):
            print(f"From {name}:")
            folder = root / name
            folder.mkdir()
            programs = install(requirement, folder)
            check_analyze(programs, folder)
            check_demo(programs, folder)


if __name__ == "__main__":
    main()
