"""A player who sees only the lights, and who errs, undoes, spills, asks for hints and obeys."""

import pytest

from tests.player.games import play_games


@pytest.mark.parametrize("clumsy", [False, True], ids=["evenings", "slips"])
def test_nothing_is_misread(clumsy):
    report = play_games(range(90), clumsy=clumsy)
    assert report.failures == []


@pytest.mark.parametrize("sensor", ["dead", "stuck"])
def test_a_game_is_followed_past_a_failed_sensor(sensor):
    assert len(play_games(range(60), sensor=sensor).failures) <= 1
