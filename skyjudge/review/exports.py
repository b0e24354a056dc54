"""The review as CSV and JSON."""

from collections.abc import Iterator

from adjudicator.game.terms import Coach
from adjudicator.ruling import Verdict
from skyjudge.formats.table import write_table
from skyjudge.review.folder import CLIP, ReviewFolder, save
from skyjudge.review.records import VERSION, Decision, ReviewedGame, ReviewedPlay
from skyjudge.store import PlayFile

RESULTS, PLAYS, RULINGS, BASES, EVERYTHING = "results.csv", "plays.csv", "rulings.csv", "bases.csv", "games.json"
_COLUMNS = {
    RESULTS: "video table home away home_score away_score status plays",
    PLAYS: "video start_s line_of_scrimmage direction result verdict sure inferred play offense defense call "
    "down to_go carrier way spot_yd gain_yd gain_source turnover certainty override text clip tracks",
    RULINGS: "video play kind verdict inferred coach frame margin_mm error_mm side rule text",
    BASES: "video play coach player role figure speed_mm_s curve_deg_per_100mm",
}


def write_exports(folder: ReviewFolder, games: list[ReviewedGame]) -> None:
    rows = {
        RESULTS: map(_result_row, games),
        PLAYS: (_play_row(*each) for each in _numbered(games)),
        RULINGS: (_ruling_row(*each, decision) for each in _numbered(games) for decision in each[2].decisions),
        BASES: (row for each in _numbered(games) for row in _base_rows(*each)),
    }
    for name, header in _COLUMNS.items():
        write_table(folder.path / name, header.split(), rows[name])
    private: dict = {"source": {"path"}, "plays": {"__all__": {"inputs"}}}
    save(folder.path / EVERYTHING, {"version": VERSION, "games": [game.model_dump(exclude=private) for game in games]})


def _numbered(games: list[ReviewedGame]) -> Iterator[tuple[ReviewedGame, int, ReviewedPlay]]:
    return ((game, number, play) for game in games for number, play in enumerate(game.plays, start=1))


def _result_row(game: ReviewedGame) -> list[object]:
    source = game.source
    return [
        source.name,
        source.table,
        source.home,
        source.away,
        *(game.score or ("", "")),
        game.status,
        len(game.plays),
    ]


def _play_row(game: ReviewedGame, number: int, play: ReviewedPlay) -> list[object]:
    source, result, gain_yd = game.source, play.result, play.gain_yd
    place = f"games/{source.id}/plays/{play.key}"
    return [
        *(source.name, play.start_s, play.los_yd, play.direction, result.kind, result.verdict),
        *(int(result.verdict is Verdict.YES), " ".join(play.guesses), number),
        *(source.coach(play.offense), source.coach(play.offense.other), play.call, play.down, play.to_go_yd),
        *(play.carrier, play.way, play.spot_yd, None if gain_yd is None else round(gain_yd, 2) + 0.0),
        *(play.gain_source, int(play.turnover), play.certainty, play.override, result.text),
        None if play.clip_s is None else f"{place}/{CLIP}",
        f"{place}/{PlayFile.TRACKS}" if play.bases else None,
    ]


def _ruling_row(game: ReviewedGame, number: int, _: ReviewedPlay, call: Decision) -> list[object]:
    return [
        *(game.source.name, number, call.kind, call.verdict, int(call.inferred), _name(game, call.coach)),
        *(call.frame, call.margin_mm, call.error_mm, call.side, call.rule, call.text),
    ]


def _base_rows(game: ReviewedGame, number: int, play: ReviewedPlay) -> Iterator[list[object]]:
    for base in play.bases:
        coach = _name(game, play.offense if base.with_offense else play.offense.other)
        yield [
            game.source.name,
            number,
            coach,
            base.player,
            base.role,
            base.figure,
            base.speed_mm_s,
            base.curve_deg_per_100mm,
        ]


def _name(game: ReviewedGame, coach: Coach | None) -> str | None:
    return coach and game.source.coach(coach)
