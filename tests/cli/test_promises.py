import re
from pathlib import Path

import typer

import skyjudge
from api.cli import app
from tests.support.server import running_server

ROOT = Path(__file__).parents[2]


def promised(surface):
    page = (ROOT / "docs/compatibility.md").read_text(encoding="utf-8")
    (row,) = (line for line in page.splitlines() if line.startswith(f"| {surface}"))
    return set(re.findall(r"`(\w+)`", row.split("|")[2]))


def test_the_commands_are_those_promised():
    assert {command.name or command.callback.__name__ for command in app.registered_commands} == promised("Commands")


def test_the_python_names_are_those_promised():
    assert set(skyjudge.__all__) == promised("Names")
    assert all(callable(getattr(skyjudge, name)) for name in skyjudge.__all__)


def surface(folder):
    """Every flag and route, as a line each."""
    commands = typer.main.get_command(app).commands
    flags = ((name, flag) for name, command in commands.items() for one in command.params for flag in one.opts)
    with running_server(folder) as server:
        paths = server.get("/openapi.json")["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    return {f"{name} {flag}" for name, flag in flags if flag.startswith("--")} | routes


def test_no_flag_or_route_that_was_promised_has_gone(tmp_path):
    listed = set(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines())
    assert len(listed) > 50
    assert listed - surface(tmp_path) == set()


def test_every_link_in_the_manual_leads_somewhere():
    broken = [
        (page.name, target)
        for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]*)?\)", page.read_text(encoding="utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []
