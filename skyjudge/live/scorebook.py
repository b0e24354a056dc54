"""The game that is being played at a table."""

from collections.abc import Iterator

from adjudicator.game import words
from adjudicator.game.actions import Action, Propose
from adjudicator.game.log import Game, Origin
from adjudicator.game.terms import Setup
from adjudicator.profile import Profile
from skyjudge.formats.profiles import built_in_profiles, load_profile
from skyjudge.live.entries import BadField
from skyjudge.live.play.archive import Archive
from skyjudge.live.publish.messages import EventMessage
from skyjudge.store import Store


class Scorebook:
    def __init__(self, store: Store, archive: Archive, profile: Profile) -> None:
        self.profile = profile
        """For new games. Each game keeps its own."""
        self.profiles = _choice_of_profiles(profile)
        self.current: tuple[int, Game]
        """The game with its id, in one value so that other threads never see one without the other."""
        self._store = store
        self._archive = archive

    @property
    def game_id(self) -> int:
        return self.current[0]

    @property
    def game(self) -> Game:
        return self.current[1]

    def profile_named(self, name: str) -> Profile:
        """A client cannot name a file: it could then have any file on this machine read."""
        if name.lower() not in self.profiles:
            raise BadField("rules", f"The rules to choose from are {', '.join(self.profiles)}.")
        return self.profiles[name.lower()]

    def resume(self, table: str) -> None:
        """Goes on with the table's latest game, or starts its first."""
        game_id = self._store.latest_game(table)
        if game_id is None:
            self.start(Setup(table=table), self.profile)
        else:
            self.current = game_id, self._store.game(game_id)

    def start(self, setup: Setup, profile: Profile, request_id: str | None = None) -> None:
        self._store.create_game(setup, profile, request_id=request_id)
        self.resume(setup.table)

    def enter(self, action: Action, request_id: str | None = None, expected_seq: int | None = None) -> bool:
        """False when that request had been entered already."""
        origin: Origin = "camera" if isinstance(action, Propose) else "referee"
        appended = self._store.append(
            self.game_id, action, origin=origin, request_id=request_id, expected_seq=expected_seq
        )
        self.current = self.game_id, self._store.game(self.game_id)
        return not appended.repeated

    def events(self, game_id: int, after_seq: int) -> Iterator[EventMessage]:
        game = self._store.game(game_id)
        for event in game.events(after_seq):
            action = event.action
            yield EventMessage(
                game_id=game_id,
                seq=event.seq,
                event=event,
                text=words.describe(action, game.setup),
                judgement=self._archive.judgement(action.play_id) if isinstance(action, Propose) else None,
            )


def _choice_of_profiles(usual: Profile) -> dict[str, Profile]:
    """The usual one comes first. It is called "own" if it is a league's own file."""
    built_in = {name: load_profile(name) for name in built_in_profiles()}
    name = next((name for name, profile in built_in.items() if profile == usual), "own")
    return {name: usual} | built_in
