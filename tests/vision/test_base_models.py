import pytest

from adjudicator.snapshot import Player, Team
from vision.fit.moulds import pooled_sizes


def pooled(*sizes):
    men = [Player(number, Team.OFFENSE, 0, 0, 0, *size) for number, size in enumerate(sizes)]
    return pooled_sizes(men, [0.5] * len(men))


def test_bases_of_one_mould_are_averaged_and_another_mould_is_left_alone():
    first, second, other = pooled((27.2, 16, 5), (26.8, 16, 5), (31, 13, 0))
    assert 26.9 < second[0] < 27 < first[0] < 27.1
    assert other == pytest.approx([31, 13, 0, 0], abs=0.2)


def test_a_base_that_differs_from_a_common_mould_in_length_alone_is_in_doubt():
    *usual, odd = pooled(*[(24, 18, 0)] * 5, (27.6, 18, 0))
    assert odd[0] < 26
    assert odd[3] > 1
    assert [each[3] for each in usual] == [0] * 5
