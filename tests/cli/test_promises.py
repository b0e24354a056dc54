import re
from pathlib import Path

import skyjudge
from api.cli import app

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


def test_every_link_in_the_manual_leads_somewhere():
    broken = [
        (page.name, target)
        for page in (ROOT / "README.md", *ROOT.glob("docs/*.md"))
        for target in re.findall(r"\]\(([\w./-]+)(?:#[\w-]*)?\)", page.read_text(encoding="utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []
