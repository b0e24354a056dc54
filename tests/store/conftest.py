import pytest

from adjudicator.game.actions import StartAt
from adjudicator.game.terms import Setup
from adjudicator.profile import Profile
from skyjudge.store import Store


@pytest.fixture
def store(tmp_path):
    """Holds game 1, at first down on the 20."""
    with Store(tmp_path / "Spieltag 1 ü") as opened:
        opened.append(opened.create_game(Setup(), Profile()), StartAt(los_yd=20))
        yield opened
