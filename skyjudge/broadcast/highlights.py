"""The morning after: a game's highlights, its final score as a picture, and chapter times for its full recording."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from adjudicator.game import words
from adjudicator.game.state import State
from adjudicator.game.terms import Coach, Phase
from calibration.errors import SkyjudgeError
from skyjudge.broadcast.bar import Bar
from skyjudge.broadcast.calls import Call, settled_call
from skyjudge.broadcast.cards import matchup
from skyjudge.broadcast.finish import Finish
from skyjudge.broadcast.replay import Replay
from skyjudge.broadcast.sheet import HEIGHT, MOVING_WIDTH_PX, STAGE_HEIGHT, WIDTH
from skyjudge.store.games import GameKind
from skyjudge.workbench.archive import Archive
from vision.video.writer import VideoWriter

_FPS = 30
_PLAYS_SHOWN = 8
"""Unless there are more scores and turnovers than that."""
_CARD_S = 3
_LEAD_IN_S, _SHORTEST_CHAPTER_S = 5, 10
"""YouTube takes no shorter chapter."""


class Highlights:
    """A recording's score is not known, since kicks are not seen, so it is never shown."""

    def __init__(self, archive: Archive, game_id: int) -> None:
        self._archive, self._listed = archive, archive.store.listing(game_id)
        self._game, self._teams = archive.store.game(game_id), archive.store.teams.in_game(self._listed)
        self._has_score = self._listed.kind is GameKind.TABLE
        plays = {play.id: play for play in archive.plays(game_id)}
        settled = [(record, plays.get(record.play_id or 0)) for record in self._game.plays()]
        followed = [(play.followed.record, play) for play in plays.values() if play.followed]
        calls = (settled_call(record, play, self._teams) for record, play in settled or followed)
        self._calls = list(filter(None, calls))

    def chosen(self) -> list[Call]:
        """Every score and turnover, then the close calls and the longest plays, in the order of the game."""
        filmed = [call for call in self._calls if call.play and call.play.ruling and not call.is_big]
        filmed.sort(key=lambda call: (call.is_worth_a_replay, abs(call.headline.gain_yd)), reverse=True)
        others = filmed[: max(0, _PLAYS_SHOWN - sum(call.is_big for call in self._calls))]
        return [call for call in self._calls if call.is_big or any(call is other for other in others)]

    def write_video(self, path: Path) -> None:
        if not self.chosen():
            raise SkyjudgeError("This game has no score, turnover or filmed play yet, so it has no highlights.")
        with VideoWriter(path, _FPS, crf=22, preset="superfast") as writer:
            for picture in self._pictures():
                writer.write(picture)

    def final_score(self, width_px: int = WIDTH) -> np.ndarray:
        if not self._has_score:
            raise SkyjudgeError("Only a game that was refereed at a table has a known score.")
        state = self._game.state
        scores, title = [state.of(coach).score for coach in Coach], words.period(state, self._game.profile)
        return matchup(width_px, HEIGHT, list(self._teams.values()), scores, title)

    def chapters(self, first_play_s: float = 0.0) -> str:
        """`first_play_s` is where the first play begins in a video that skyjudge has not seen."""
        if not self._calls:
            raise SkyjudgeError("This game has no plays yet, so it has no chapters.")
        shift_s = first_play_s - self._time_s(self._calls[0]) if self._has_score else 0.0
        marks, chosen = [], self.chosen()
        for period, calls in groupby(self._calls, self._period):
            for place, call in enumerate(calls):
                titles = [period * (not place), self._title(call) if any(call is one for one in chosen) else ""]
                marks.append((max(round(self._time_s(call) + shift_s) - _LEAD_IN_S, 0), titles))
        chapters: list[tuple[int, list[str]]] = [(0, [])]
        for time_s, titles in marks:
            if any(titles) and time_s - chapters[-1][0] >= _SHORTEST_CHAPTER_S:
                chapters.append((time_s, []))
            chapters[-1][1].extend(filter(None, titles))
        opening = " v ".join(team.name for team in self._teams.values())
        return "".join(f"{_stamp(time_s)} {' · '.join(titles) or opening}\n" for time_s, titles in chapters)

    def _pictures(self) -> Iterator[np.ndarray]:
        teams = list(self._teams.values())
        opening = matchup(MOVING_WIDTH_PX, HEIGHT, teams, (), "vs")
        yield from [opening] * (_CARD_S * _FPS)
        stage = matchup(MOVING_WIDTH_PX, STAGE_HEIGHT, teams, (), "vs")
        for call in self.chosen():
            assert call.record
            finish = Finish.of(call.play, self._archive) if call.play else None
            if not (finish or call.is_big):
                continue
            replay = Replay(call, finish, stage if finish else matchup(MOVING_WIDTH_PX, STAGE_HEIGHT, teams, (), "vs"))
            before = self._bar(call, call.record.before)
            after = replace(before, scores=self._bar(call, call.record.after).scores)
            bars = [bar.picture(MOVING_WIDTH_PX) for bar in (before, after)]
            for (shot, progress), held in groupby(replay.moments(_FPS)):
                stage = shot.draw(progress, MOVING_WIDTH_PX)
                yield from [np.vstack([stage, bars[shot.name == "call"]])] * len(list(held))
        yield from [self.final_score(MOVING_WIDTH_PX) if self._has_score else opening] * (_CARD_S * _FPS)

    def _bar(self, call: Call, state: State) -> Bar:
        bar, followed = Bar.of(state, self._game.profile, self._teams), call.play and call.play.followed
        if not followed:
            return bar
        down = bar.down if followed.knows_the_down or state.phase is not Phase.SCRIMMAGE else ""
        return Bar(bar.teams, has_ball=bar.has_ball, down=down or bar.spot, spot=down and bar.spot)

    def _period(self, call: Call) -> str:
        return words.period(call.record.before, self._game.profile) if call.record and self._has_score else ""

    def _time_s(self, call: Call) -> float:
        """When the board ran, or else when the play was entered."""
        assert call.record
        run_s = self._archive.store.run(call.play.id).time_s if call.play else 0.0
        return run_s or (call.record.time_s if self._has_score else 0.0)

    def _title(self, call: Call) -> str:
        assert call.record
        title, after = f"{self._teams[call.headline.credit].name}: {call.headline.line}", call.record.after
        return f"{title} ({after.home.score}–{after.away.score})" if call.headline.points and self._has_score else title


def _stamp(time_s: int) -> str:
    minutes, seconds = divmod(time_s, 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"
