"""What a move does to a story, and what it costs."""

from collections.abc import Iterator

from pegboard.engine.tracking import costs
from pegboard.engine.tracking.chains import Move, within_reach
from pegboard.engine.tracking.costs import Act, Oddity
from pegboard.engine.tracking.holes import NO_HOLES, Hole, Holes, count, has, only
from pegboard.engine.tracking.scene import Scene
from pegboard.engine.tracking.story import Oddities, Story
from pegboard.rules import holes_in


def play(scene: Scene, story: Story, move: Move, act: Act) -> Story:
    """The story after a move, with every cost that the move brings."""
    captures_waiting = story.holes(costs.TO_CAPTURE, costs.IN_HAND) & ~only(move.origin)
    flows_on = _goes_on(story, move) and bool(captures_waiting)
    step = story.step.then(move, inferred=bool(move.holes & story.silent), separate=not flows_on)
    oddities, cost = _played_past(scene, story, move, step.positions[-1])
    cost += costs.IN_THE_AIR.cost * (len(move.jumps) - 1)
    cost += _cost_of_its_order(scene, story, move, act) + _cost_of_its_pegs(story, move)
    if scene.expected.request and story.step.reported:
        cost += costs.DISOBEY.cost
    for hole in holes_in(move.captures & scene.sensors.pegs & ~story.silent):
        oddities[hole] = costs.TO_CAPTURE
    return story.then(act, oddities, step, cost)


def _cost_of_its_order(scene: Scene, story: Story, move: Move, act: Act) -> int:
    """Most people lift the jumper first, and take the captures off last."""
    sensors, first_capture = scene.sensors, move.jumps[0].over
    taken_off = move.captures & ~sensors.pegs & ~story.silent
    lands_now = not has(story.silent, move.landing) and act is not costs.OUT_OF_ORDER
    if lands_now:
        return costs.CAPTURE_FIRST.cost if taken_off else 0
    jumper_last = sensors.lifted_at[move.origin] > sensors.lifted_at[first_capture]
    return costs.JUMPER_LAST.cost if jumper_last and has(taken_off, first_capture) else 0


def _cost_of_its_pegs(story: Story, move: Move) -> int:
    """A move is less likely if the story had its pegs off the board for some other reason."""
    lifts = move.lifts
    # If one move accounts for every peg of a spill, there was no spill, but a quick hand.
    no_spill = move.landing != move.origin and not story.holes(costs.SPILLED) & ~lifts
    return sum(
        oddity.played_with
        for hole, oddity in story.oddities.items()
        if has(lifts, hole) and not (no_spill and oddity is costs.SPILLED)
    )


def _played_past(scene: Scene, story: Story, move: Move, position: Holes) -> tuple[Oddities, int]:
    """What becomes of the oddities in the holes that a move does not use, and what they make it cost."""
    others = {hole: oddity for hole, oddity in story.oddities.items() if not has(move.holes, hole)}
    if not others:
        return others, 0
    lifted_at, missing = scene.sensors.lifted_at, position & ~scene.sensors.pegs & ~story.silent
    next_captures = within_reach(scene.board, position, move.landing) if missing else NO_HOLES
    cost = for_missing_pegs = 0
    for hole, oddity in others.items():
        captured_early = oddity in (costs.IN_HAND, costs.SPILLED) and has(next_captures, hole)
        if captured_early or (_goes_on(story, move) and _waits_for_a_chain(oddity, missing)):
            cost += costs.CHAIN_GOES_ON.cost
            continue
        if oddity is costs.MISPLACED and _is_a_parked_capture(scene, hole, move, missing):
            oddity = costs.SPARE
        if oddity in (costs.SPILLED, costs.LEFT_OUT):
            for_missing_pegs += oddity.played_past
        else:
            cost += oddity.played_past
        in_the_other_hand = oddity is costs.IN_HAND and lifted_at[hole] > lifted_at[move.origin]
        if not in_the_other_hand and oddity is not costs.MISPLACED:
            others[hole] = costs.LEFT_OUT if has(position, hole) else costs.FORGOTTEN
    return others, cost + min(for_missing_pegs, costs.MOST_FOR_PLAYING_PAST)


def _is_a_parked_capture(scene: Scene, hole: Hole, move: Move, missing: Holes) -> bool:
    """Whether the peg that was carried to a hole has turned out to be one that this move captures."""
    sensors = scene.sensors
    off = (missing | move.captures) & ~sensors.pegs
    off_by_then = [each for each in holes_in(off) if sensors.lifted_at[each] <= sensors.filled_at[hole]]
    last_lifted = max(off_by_then, key=sensors.lifted_at.__getitem__, default=None)
    return not missing or (last_lifted is not None and has(move.captures, last_lifted))


def _waits_for_a_chain(oddity: Oddity, missing: Holes) -> bool:
    """People finish a chain before they take its captures off, or pick up a fallen peg or two."""
    return oddity is costs.TO_CAPTURE or (oddity is costs.LEFT_OUT and count(missing) <= 2)


def _goes_on(story: Story, move: Move) -> bool:
    """Whether a move is by the peg that made the last one, so that the two are one chain."""
    line = story.step.line
    return bool(line) and line[-1].landing == move.origin


def as_a_dead_sensor(scene: Scene, before: Story, after: Story) -> Iterator[Story]:
    """One peg that stays missing through a second move is likelier to be there, over a dead sensor."""
    left_out = before.holes(costs.LEFT_OUT) & after.holes(costs.LEFT_OUT)
    alone = left_out == after.position & ~scene.sensors.pegs & ~after.silent and count(left_out) == 1
    second_move = after.step.move is not None and not _goes_on(before, after.step.move)
    nothing_else_wrong = (
        not before.holes(costs.MISPLACED, costs.SPARE) and count(before.holes(costs.FORGOTTEN)) < 2
    )
    game_is_known = before.step.moves_made >= before.step.start.least_moves
    if alone and second_move and nothing_else_wrong and game_is_known and not scene.trusted:
        dead = after.with_silent(next(holes_in(left_out)))
        # A peg too many and one too few are more simply explained by a jump from a stuck hole.
        more = costs.COINCIDENCE.cost if dead.holes(costs.FORGOTTEN) else 0
        yield dead.then(costs.DEAD_AFTER_ALL, dead.oddities, more=more)
