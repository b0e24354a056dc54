"""How the parts of a table say that something has changed."""

from collections.abc import Callable

from skyjudge.live.camera.views import Fault, FaultKind
from skyjudge.live.publish.bulletin import Bulletin
from skyjudge.live.publish.messages import ProvisionalMessage, TableMessage
from skyjudge.live.publish.views import FormationView, TableView


class Noticeboard:
    def __init__(self, bulletin: Bulletin, view: Callable[[], TableView]) -> None:
        self.notices: dict[FaultKind, Fault] = {}
        """Things that went wrong and are over. They stay up until the next play."""
        self.shows_formation = False
        self._bulletin = bulletin
        self._view = view

    def changed(self) -> None:
        self._bulletin.post_table(lambda: TableMessage(table=self._view()).model_dump_json())

    def announce(self, provisional: ProvisionalMessage) -> None:
        self._bulletin.post_provisional(provisional.model_dump_json)
        self.changed()

    def show_formation(self, formation: FormationView | None) -> None:
        if formation or self.shows_formation:
            self.changed()
        self.shows_formation = formation is not None

    def notice(self, kind: FaultKind, text: str | None) -> None:
        if text:
            self.notices[kind] = Fault(kind=kind, text=text, calls_wait=False)
            self.changed()

    def clear(self) -> None:
        self.notices.clear()
