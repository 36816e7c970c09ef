"""The player who sees only the lights, against the real `pegboard run` in real time."""

import pytest

from tests.player.wood import WOODS, win_on


@pytest.mark.parametrize("wood", WOODS)
def test_a_game_is_won_through_the_daemon_by_its_pixels_alone(wood, tmp_path):
    player = win_on(wood, "triangle", 1, tmp_path)
    assert player.pegs.bit_count() == 1
    assert {"illegal", "undo", "forget", "spill", "hint"} <= set(player.habits)
