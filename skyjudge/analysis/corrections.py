"""Tracks as a person has corrected them."""

from collections.abc import Mapping, Set
from dataclasses import replace

from adjudicator.snapshot import REACH_DIRECTIONS, Doubt, Player, Snapshot, Team


def with_men_corrected(snapshots: list[Snapshot], teams: Mapping[int, Team], turned: Set[int]) -> list[Snapshot]:
    """`turned` are the men whose front was taken for the back."""
    if not teams and not turned:
        return snapshots
    return [replace(one, players=tuple(_corrected(man, teams, turned) for man in one.players)) for one in snapshots]


def _corrected(player: Player, teams: Mapping[int, Team], turned: Set[int]) -> Player:
    if player.id in teams:
        player = replace(player, team=teams[player.id], doubts=player.doubts - {Doubt.TEAM})
    if player.id in turned:
        half = REACH_DIRECTIONS // 2
        player = replace(
            player,
            heading_deg=(player.heading_deg + 180) % 360,
            doubts=player.doubts - {Doubt.FRONT},
            reach_mm=player.reach_mm[half:] + player.reach_mm[:half],
            reach_error_mm=player.reach_error_mm[half:] + player.reach_error_mm[:half],
        )
    return player
