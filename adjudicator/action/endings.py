"""The ways in which a close call could be settled."""

from dataclasses import replace

from adjudicator.action.carry import Scene
from adjudicator.action.event import Event
from adjudicator.ruling import Ending, Kind
from adjudicator.wording import capital

_CONTACTS = (Kind.TACKLE, Kind.SACK)


def endings_of(call: Event, scene: Scene, turnover: bool) -> tuple[Ending, ...]:
    """The league's default comes first, and the rest in the order that they would have happened."""
    if call.is_sure or not call.candidates:
        return ()
    candidates = [one for one in call.candidates if one.kind is not Kind.NO_CALL]
    if not candidates:
        return ()
    last = candidates[-1]
    endings = [_ending(event, scene, turnover) for event in candidates]
    waved_off = [event for event in candidates if not event.is_sure]
    play_on = "No tackle, play on" if any(event.kind in _CONTACTS for event in waved_off) else "Play on"
    if last.is_sure and waved_off:
        endings[-1] = replace(endings[-1], label=f"{play_on}: {endings[-1].label[0].lower()}{endings[-1].label[1:]}")
    elif last.kind is Kind.FUMBLE and not last.is_sure:
        endings.append(replace(endings[-1], label="Down, with no fumble", kind=Kind.DOWN, by=None))
    elif not last.is_sure:
        endings.append(Ending(play_on, Kind.NO_CALL, scene.run.frame(len(scene.run) - 1), turnover=turnover))
    default = endings[-1]
    if scene.profile.tackling.close_call == "likelier":
        default = next(
            (ending for ending, event in zip(endings, candidates, strict=False) if event.finding.likely), default
        )
    distinct: dict[tuple[Kind, int | None], Ending] = {}
    for ending in (default, *endings):
        distinct.setdefault((ending.kind, ending.by), ending)
    return tuple(distinct.values())


def _ending(event: Event, scene: Scene, turnover: bool) -> Ending:
    by = event.players[1] if len(event.players) > 1 else None
    title = capital(event.kind.replace("_", " "))
    label = f"{title} by {scene.names[by]}" if by is not None and event.kind in _CONTACTS else title
    spot_yd = event.spot.yd if event.spot else None
    return Ending(label, event.kind, scene.run.frame(event.moment.index), by, spot_yd, turnover)
