"""A judgement as a person reads it in a terminal."""

from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from adjudicator.ruling import Judgement, Verdict
from skyjudge.analysis.evidence import ACCURACY_NOTE
from skyjudge.analysis.judged import calls_of, margin_of, title_of, verdict_of

_STYLES = {Verdict.YES: "bold", Verdict.NO: "dim", Verdict.TOO_CLOSE: "bold yellow"}


def print_summary(judgement: Judgement, out: Path) -> None:
    table = Table(box=None, padding=(0, 2, 0, 0), header_style="dim")
    table.add_column("Frame", justify="right")
    table.add_column("Call", no_wrap=True)
    table.add_column("Ruling")
    for call in calls_of(judgement):
        heading = Text(": ".join(filter(None, [title_of(call), verdict_of(call)])), _STYLES[call.verdict])
        if margin_of(call):
            heading = Text.assemble(heading, "\n", (margin_of(call), "dim"))
        table.add_row(str(call.frame), heading, Text(call.text))
    console = Console(markup=False, highlight=False, emoji=False)
    console.print(table, "")
    for need in judgement.needs:
        console.print(Text.assemble(("Needed: ", "bold yellow"), need))
    for note in judgement.notes:
        console.print(f"Note: {note}")
    console.print(f"{ACCURACY_NOTE} The results are in {out}", style="dim", soft_wrap=True)
