"""Dead, stuck and chattering sensors."""

import pytest

from pegboard.engine.events import NewGame
from pegboard.rules import Game
from tests.table import Table


def test_a_dead_sensor_is_named_after_two_jumps_and_trusted_when_it_speaks():
    table = Table().do("-a3 d2-d4")
    assert table.faults == []
    table.do("f3-d3")
    assert (table.faults, table.lights) == (["a3"], {"a3": "fault"})
    assert "a3" in table.view.as_json()["pegs"]
    assert (table.do("+a3").faults, table.view.phase) == ([], "ready")


def test_a_game_keeps_its_rank_until_a_jump_needs_the_faulty_hole():
    table = Table().do("-f5 d2-d4 d5-d3")
    assert (table.faults, table.view.ranked) == (["f5"], True)
    assert (table.do("+d5 -e5").jumps, table.view.ranked) == ("d2-d4 d5-d3 f5-d5", False)


def test_a_landing_that_is_never_seen_is_found_at_the_next_jump():
    table = Table().do("-d2 -d3 f3-d3")
    assert (table.faults, table.jumps) == (["d4"], "d2-d4 f3-d3")


def test_a_last_jump_that_lands_unseen_counts_after_a_long_wait_and_blames_no_sensor():
    table = Table(pegs="d2 d3").do("-d2 -d3").wait(8)
    assert table.jumps == ""
    assert (table.wait(1).jumps, table.faults, table.lit("fault")) == ("d2-d4", [], "d4")


@pytest.mark.parametrize(("pegs", "jump"), [("d2 d3 d5", "d3-d1"), ("d2 d3 c1", "d2-d4")])
def test_of_two_jumps_that_may_have_landed_unseen_a_long_wait_chooses_the_one_that_ends_the_game(pegs, jump):
    assert Table(pegs=pegs).do("-d2 -d3").wait(10).jumps == jump


@pytest.mark.parametrize(("landing", "jump"), [("+d4", "d2-d4"), ("+d1", "d3-d1")])
def test_a_player_who_was_only_thinking_over_the_last_jump_loses_nothing(landing, jump):
    table = Table(pegs="d2 d3").do("-d2 -d3").wait(20).do(landing)
    assert (table.jumps, table.view.ranked, table.view.assisted) == (jump, True, False)
    assert (len(table.view.branches), {view.faults for view in table.views}) == (1, {()})


def test_a_sensor_stuck_under_a_capture_and_then_a_landing():
    table = Table().do("-d2 +d4 -f3 -e3")
    assert table.faults == []
    assert (table.wait(20).faults, table.lit("remove")) == ([], "d3")
    assert (table.do("e1-e3").faults, table.jumps) == (["d3"], "d2-d4 f3-d3 e1-e3")


def test_a_sensor_stuck_under_a_moving_peg():
    table = Table().do("d2-d4 +d3 -e3 e1-e3")
    assert (table.faults, table.jumps) == (["f3"], "d2-d4 f3-d3 e1-e3")


def test_a_forgotten_capture_in_a_chain_blames_no_sensor():
    table = Table(pegs="a3 b3 d3 f3 g4 d7 e7").do("-a3 +c3 -c3 +e3 -e3 +g3 -g3 +g5 -g4 -f3 -d3").wait(10)
    assert (table.faults, table.lights) == ([], {"b3": "remove"})


def test_a_listed_hole_is_played_around_from_the_start():
    table = Table(opening={"bad_holes": 1 << 16}).do("-d2 -d3")
    assert (table.faults, table.jumps) == (["d4"], "d2-d4")
    assert table.do("-d5 +d3").jumps == "d2-d4 d5-d3"
    assert not table.view.record.ranked


def test_an_unseen_landing_is_read_again_if_the_peg_lands_elsewhere():
    table = Table(pegs="c4 d4 g5 f5", opening={"bad_holes": 1 << 17}).do("-c4 -d4")
    assert table.jumps == "c4-e4"
    assert table.do("+b4").jumps == "d4-b4"


def test_chatter_takes_ten_flips_and_is_forgiven_after_thirty_quiet_seconds():
    table = Table().do("-a5 +a5 " * 9, 0.2)
    assert table.faults == []
    assert table.do("-a5 +a5", 0.2).wait(29).faults == ["a5"]
    assert table.wait(1).faults == []


def test_quick_chatter_is_named_and_bounce_is_not():
    assert Table().do("-a5 +a5 " * 100, 0.01).faults == ["a5"]
    table = Table()
    for _ in range(4):
        table.do("-a5 +a5 -a5 +a5 -a5 +a5 -a5", 0.005).wait(0.3).do("+a5 -a5 +a5 -a5 +a5", 0.005).wait(0.3)
    assert table.faults == []


def test_a_hole_that_jumps_keep_using_is_not_chattering():
    table = Table().do("d2-d4 -d4 +d2 +d3 " * 11, 0.14)
    assert {view.faults for view in table.views} == {()}


def test_a_pocketed_peg_whose_hole_is_then_played_into():
    table = Table().do("-f5 d2-d4 f3-d3")
    assert table.faults == ["f5"]
    table.do("d5-f5 d7-d5").wait(3)
    assert (table.faults, table.jumps, table.view.phase) == ([], "d5-f5 d7-d5", "ready")


def test_the_simulator_blames_no_sensor():
    table = Table(opening={"trusted": True}).do("-a5 +a5 " * 12, 0.2).do("-a3 d2-d4 f3-d3").wait(3)
    assert {view.faults for view in table.views} == {()}


def test_a_dead_sensor_stays_known_into_the_next_game():
    table = Table().do("-f5 d2-d4 d5-d3 +d5 -e5 b4-d4")
    assert (table.faults, table.jumps) == (["f5"], "d2-d4 d5-d3 f5-d5 b4-d4")
    table.do("-d4 +b4 +c4 +e5 +d2")
    assert (table.faults, table.jumps, table.view.phase) == (["f5"], "", "ready")


def test_a_game_is_set_up_and_played_although_a_sensor_is_dead():
    table = Table(figure="cross").do("d3-f3").send(NewGame(Game.from_options()))
    table.arrange(table.view.game.start ^ 1).do("d2-d4 f3-d3")
    assert (table.faults, table.jumps, table.view.game.vacancy) == (["c1"], "d2-d4 f3-d3", 16)


def test_a_sensor_that_died_while_the_board_was_off_and_refilled():
    table = Table().do("d2-d4 f3-d3 e1-e3 e4-e2").unseen("-d4 +d2 +f3 +e1 +e3 +e4 -c7").do("b4-d4 c2-c4")
    assert (table.faults, table.jumps, table.view.game.vacancy) == (["c7"], "b4-d4 c2-c4", 16)


def test_a_spill_that_looked_like_a_dead_sensor_is_forgiven():
    table = Table().do("-d2 -d3 -d5 +d3").do("+d2 +d5")
    assert (table.faults, table.jumps, table.view.phase) == ([], "", "ready")


def test_a_hole_that_fills_by_itself_is_no_landing_for_a_later_jump():
    table = Table().do("d6-d4 d3-d5 +d3 b4-d4 -d4 -d5 +d6").wait(3)
    assert (table.lights, table.jumps) == ({"d3": "remove"}, "d6-d4 d3-d5 b4-d4 d4-d6")
