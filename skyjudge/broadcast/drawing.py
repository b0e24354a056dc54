"""A clean drawing of the deciding frame: the bases, and the parts of the defender's that tackle."""

import numpy as np
import shapely

from adjudicator.contact.parts import side_lines
from adjudicator.geometry import along_axis, gaps_between, outline, pose_of, quarter_turn
from adjudicator.snapshot import Player
from skyjudge.broadcast.calls import Call, is_measured
from skyjudge.broadcast.cards import CALL_LEFT, draw_tag
from skyjudge.broadcast.field import View, fill, rings_of, stripe
from skyjudge.broadcast.finish import Finish
from skyjudge.broadcast.sheet import WIDTH, Sheet, first_colour, ink_on, mixed
from skyjudge.exports.canvas import INK, NIGHT, PANEL, YELLOW, Canvas, Colour
from skyjudge.play.taps import DECK_MM
from skyjudge.store.teams import CoachesTeam

_TURF: Colour = (44, 58, 16)
_EDGE_MM, _TACKLING_EDGE_MM = 0.3, 1.1


def drawing(finish: Finish, call: Call, view: View, width_px: int) -> np.ndarray:
    """All of it is at the height of the bases' tops, so that it lies just where the picture shows them."""
    sheet = Sheet.blank(width_px, colour=PANEL)
    canvas = view.canvas(sheet.picture, finish.camera_at(finish.snapshots[-1].frame))
    _draw_field(canvas, view, call.teams[call.headline.carrier.other])
    men = [(finish.carrier, call.teams[call.headline.carrier])]
    if finish.tackler:
        men.append((finish.tackler, call.teams[call.headline.carrier.other]))
    for man, team in men:
        _draw_base(canvas, man, team)
    key_at = (CALL_LEFT + WIDTH) / 2, sheet.height / 2
    if is_measured(finish.play) and (before := finish.play.before):
        _fill(canvas, stripe(before.line_to_gain_yd * view.board.yard_mm, 0.35, view.board), YELLOW)
        draw_tag(sheet, "The line to gain", key_at, YELLOW, NIGHT, 56)
    elif finish.tackler:
        _draw_what_tackles(canvas, finish, finish.tackler)
        draw_tag(sheet, "Yellow sides can tackle", key_at, YELLOW, NIGHT, 56)
    tops = [canvas.pixels(outline(man), DECK_MM) / sheet.scale for man, _ in men]
    upper = int(np.argmin([top[:, 1].mean() for top in tops]))
    everything = np.vstack(tops)
    for place, ((man, team), top) in enumerate(zip(men, tops, strict=True)):
        y = everything[:, 1].min() - 62 if place == upper else everything[:, 1].max() + 62
        words = finish.title_of(man) or team.name
        draw_tag(
            sheet,
            words,
            (np.clip(top[:, 0].mean(), 600 if y < 170 else 0, CALL_LEFT - 380), y),
            first_colour(team),
            ink_on(team),
            42,
        )
    return sheet.picture


def _draw_field(canvas: Canvas, view: View, defending: CoachesTeam) -> None:
    board = view.board
    stripes = [
        (board.length_mm / 2, board.length_mm + 2 * board.end_zone_mm, mixed(first_colour(defending), NIGHT, 0.6)),
        (board.length_mm / 2, board.length_mm, _TURF),
        *((yards * board.yard_mm, 0.35, mixed(_TURF, INK, 0.25)) for yards in range(5, 100, 5)),
        *((goal_mm, 0.8, INK) for goal_mm in (0, board.length_mm)),
    ]
    for x_mm, width_mm, colour in stripes:
        _fill(canvas, stripe(x_mm, width_mm, board), colour)
    ends_mm = -board.end_zone_mm, board.length_mm + board.end_zone_mm
    for low_mm in (-1.5, board.width_mm):
        _fill(canvas, shapely.box(ends_mm[0], low_mm, ends_mm[1], low_mm + 1.5), INK)


def _draw_base(canvas: Canvas, man: Player, team: CoachesTeam) -> None:
    base, pose = shapely.Polygon(outline(man)), pose_of(man)
    _fill(canvas, base, INK)
    _fill(canvas, base.buffer(-_EDGE_MM), first_colour(team))
    _fill(canvas, base.buffer(-2.2), mixed(first_colour(team), NIGHT, 0.25))
    tip, root = along_axis(pose, 0.05), along_axis(pose, -0.22)
    wing = 0.4 * quarter_turn(tip - root)
    _fill(canvas, shapely.Polygon([tip, root + wing, along_axis(pose, -0.16), root - wing]), ink_on(team))


def _draw_what_tackles(canvas: Canvas, finish: Finish, tackler: Player) -> None:
    """The band lies inside his base, where it cannot close a gap."""
    base, rules = shapely.Polygon(outline(tackler)), finish.play.game.profile.tackling
    edges = shapely.line_merge(shapely.union_all(side_lines(pose_of(tackler)[None], finish.sides_that_tackle, rules)))
    for width_mm, colour in ((_TACKLING_EDGE_MM + _EDGE_MM, NIGHT), (_TACKLING_EDGE_MM, YELLOW)):
        _fill(canvas, edges.buffer(width_mm, cap_style="flat", join_style="mitre") & base, colour)
    (contact_mm,) = gaps_between(outline(finish.carrier)[None], outline(tackler)[None]).points
    circle = shapely.Point(contact_mm).buffer(3.4).exterior
    _fill(canvas, circle.buffer(0.45), NIGHT)
    _fill(canvas, circle.buffer(0.28), INK)


def _fill(canvas: Canvas, shape: shapely.Geometry, colour: Colour) -> None:
    fill(canvas.picture, rings_of(canvas, shape, DECK_MM), colour)
