"""docs/rulebook.md names a test for each rule."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_rule_names_who_applies_it_and_a_test_that_exists():
    sources = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("test_*.py"))
    tests = {f"`{name}`" for name in re.findall(r"^def (test_\w+)\(", sources, re.MULTILINE)}
    lines = (ROOT / "docs" / "rulebook.md").read_text(encoding="utf-8").splitlines()
    rows = [line.strip("| ").split(" | ") for line in lines if line.startswith("| ") and "| By |" not in line]
    assert len(rows) > 100
    assert {by for _, by, _ in rows} == {"Camera", "Referee", "People"}
    assert [test for _, _, test in rows if test not in tests] == []
