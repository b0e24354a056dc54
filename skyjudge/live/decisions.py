"""What the referee decides about a play, and what that does to the one in progress. Used under the table's lock."""

from dataclasses import replace

from adjudicator.game import actions
from adjudicator.game.proposals import play_for
from adjudicator.game.terms import SNAPS, Phase
from adjudicator.geometry import outline
from adjudicator.snapshot import Player, Snapshot, Team
from calibration.errors import SkyjudgeError
from skyjudge.live.camera.table_camera import TableCamera
from skyjudge.live.desk import Desk
from skyjudge.live.entries import BadField, Correction, TakeLine
from skyjudge.live.lineup import KEPT_S
from skyjudge.live.play.archive import Archive
from skyjudge.live.scorebook import Scorebook
from skyjudge.store import PlayFile

_CENTER_WITHIN_YD = 3.0
_CENTER_CLEARANCE_MM = 0.2


def act(desk: Desk, book: Scorebook, action: actions.Action, request_id: str | None, expected_seq: int | None) -> None:
    if isinstance(action, actions.Propose):
        raise BadField("type", "Only the camera proposes. Enter the outcome itself.")
    pending, before = desk.pending, book.game
    if pending and before.state.pending is None and expected_seq in (None, before.seq):
        if isinstance(action, actions.Void) and action.play_id is None:
            action = actions.Void(play_id=pending.id)
        elif isinstance(action, actions.AnyOutcome) and pending.measured:
            # The camera's "no call" goes in first, which is what ties the recording to the outcome in the log.
            before.after(action)
            desk.propose(pending.id, pending.measured)
            expected_seq = None
    if not book.enter(action, request_id, expected_seq):
        return
    after = book.game
    is_same_play = (before.state.phase, before.state.possession) == (after.state.phase, after.state.possession)
    if not is_same_play or len(before.plays()) != len(after.plays()):
        desk.drop()
    elif isinstance(action, actions.Correct):
        desk.reconsider()
    desk.check_formation()


def correct(desk: Desk, book: Scorebook, archive: Archive, play_id: int, correction: Correction) -> None:
    """Judges a play again, from the game's line of scrimmage as it is now, and proposes the new result."""
    game, decision = book.game, archive.summary(play_id).decision
    pending = desk.pending if desk.pending and desk.pending.id == play_id else None
    if pending and pending.phase != "stopped":
        raise SkyjudgeError("That play is still being measured. Correct it when the board has stopped.")
    if decision not in ("open", "unruled"):
        raise SkyjudgeError(f"Play {play_id} is settled. Undo that first, and then correct it.")
    if pending is None and (game.state.pending is None or game.state.pending.play_id != play_id):
        raise SkyjudgeError(f"Play {play_id} has no ruling that waits, so there is nothing to correct.")
    evidence = archive.evidence(play_id)
    now = play_for(game.state, evidence.play.board)
    play = replace(evidence.play, los_yd=now.los_yd, direction=now.direction, to_go_yd=now.to_go_yd)
    evidence = replace(evidence, play=play).corrected(correction)
    judgement = evidence.judged(game.profile)
    archive.save(play_id, evidence, judgement, calibration=None)
    archive.store.mark_disputed(play_id)
    if pending:
        pending.corrections.append(correction)
        pending.measured, pending.turn = judgement, pending.turn + 1
        pending.rings = pending.rings_of(evidence, judgement)
    desk.propose(play_id, judgement, preface=f"Judged again{_what_was_corrected(correction)}. ")


def line_from(entry: TakeLine, desk: Desk, book: Scorebook) -> actions.Correct:
    """A man's tip is put just behind the line, so that he is not himself too close to call."""
    state, pointer = book.game.state, desk.pointer()
    if state.phase not in SNAPS | {Phase.PUNT, Phase.FIELD_GOAL, Phase.TOSS}:
        raise SkyjudgeError("This play has no line of scrimmage to take.")
    board, sign = pointer.calibration.board, state.direction.sign
    if entry.marker and entry.marker.player is None:
        x_mm = (pointer.place(entry.marker, "marker") or (0, 0))[0]
    else:
        tapped = pointer.man(entry.marker, "marker")
        standing = desk.lineup.standing(play_for(state, board))
        man = tapped.player if tapped else _center(standing, sign, board.width_mm / 2, board.yard_mm)
        x_mm = sign * (_tip_mm(man, sign) + man.error_mm + standing.calibration_error_mm + _CENTER_CLEARANCE_MM)
    los_yd = round(x_mm / board.yard_mm, 2)
    if not 0 < los_yd < 100:
        raise BadField("marker", "The line of scrimmage lies between the goal lines.")
    return actions.Correct(los_yd=los_yd)


def keep_replay(rig: TableCamera, book: Scorebook, archive: Archive) -> int:
    now_s = rig.newest().frame.time_s
    play_id = archive.store.new_play(book.game_id)
    rig.record(archive.store.play_path(play_id, PlayFile.VIDEO), now_s - KEPT_S).stop()
    if rig.fix:
        archive.store.write_json(play_id, PlayFile.CALIBRATION, rig.fix.calibration.to_json())
    archive.store.prune()
    return play_id


def _center(standing: Snapshot, sign: int, middle_mm: float, yard_mm: float) -> Player:
    """The middle man of the offense's foremost row."""
    offense = [player for player in standing.players if player.team is Team.OFFENSE]
    if standing.hands or standing.running or not offense:
        raise SkyjudgeError("No center can be seen standing still. Tap him, or the marker.")
    front_mm = max(_tip_mm(player, sign) for player in offense)
    row = [player for player in offense if front_mm - _tip_mm(player, sign) <= _CENTER_WITHIN_YD * yard_mm]
    row.sort(key=lambda player: player.y_mm)
    return min(row[(len(row) - 1) // 2 : len(row) // 2 + 1], key=lambda player: abs(player.y_mm - middle_mm))


def _tip_mm(player: Player, sign: int) -> float:
    return float((sign * outline(player)[:, 0]).max())


def _what_was_corrected(correction: Correction) -> str:
    names = {"teams": "a team", "turn_round": "a heading", "stop": None}
    given = [names.get(field, f"the {field}") for field in correction.model_dump(exclude_defaults=True)]
    return f" with {' and '.join(filter(None, given))} corrected" if any(given) else ""
