"""The ways in which a touch can be part of a move."""

from collections.abc import Iterator

from pegboard.engine.tracking import costs
from pegboard.engine.tracking.chains import Move, moves_from
from pegboard.engine.tracking.costs import Oddity
from pegboard.engine.tracking.holes import Hole, Holes, count, has
from pegboard.engine.tracking.playing import play
from pegboard.engine.tracking.scene import Scene
from pegboard.engine.tracking.story import Story
from pegboard.rules import holes_in

#: With more pegs than this missing, only a leading story looks for moves among them.
_FEW_MISSING = 4
#: Seconds. Pegs that leave within this time were probably knocked off.
_ONE_STROKE = 0.04


def landings(scene: Scene, story: Story, hole: Hole, leading: bool) -> list[Story]:
    """The moves that could have ended with a peg coming down in a hole."""
    board, position = scene.board, story.position
    origins = position & (~scene.sensors.pegs | story.silent)
    if count(origins) > _FEW_MISSING and not leading:
        return []
    found = [
        play(scene, story, move, costs.UNSEEN if has(story.silent, origin) else costs.LANDING)
        for origin in holes_in(origins)
        for move in moves_from(board, position, origin)
        if move.landing == hole
    ]
    orderly = len(story.oddities) < _FEW_MISSING and count(story.holes(costs.SPARE)) < 2
    may_be_stuck = leading and orderly and not scene.trusted
    if may_be_stuck and not found:
        found += _from_a_stuck_hole(scene, story, hole)
    return found


def loops(scene: Scene, story: Story, hole: Hole) -> Iterator[Story]:
    """A peg that seems to be put back may have gone round a loop without touching the board."""
    for move in moves_from(scene.board, story.position, hole):
        if move.landing == hole:
            yield play(scene, story, move, costs.LOOP_IN_THE_AIR)


def completions(scene: Scene, story: Story, lifted: Hole, leading: bool) -> Iterator[Story]:
    """The moves that a lift completes, as their landing came earlier, or in a hole whose sensor is silent."""
    if not (leading or story.silent):
        return
    missing = _missing(scene, story)
    for move in _moves_among(scene, story, missing):
        if not has(move.lifts, lifted):
            continue
        all_lifted = not move.lifts & ~(missing | story.silent)
        if has(story.silent, move.landing):
            # A chain into a silent hole is not guessed at until one of its captures has been lifted.
            just_begun = has(missing, move.origin) and (lifted != move.origin or len(move.jumps) == 1)
            if all_lifted or just_begun:
                yield play(scene, story, move, costs.UNSEEN)
        elif all_lifted and leading and count(missing & ~move.lifts) <= 2:
            yield from _landed_earlier_or_unseen(scene, story, move)


def left_over(scene: Scene, story: Story) -> Iterator[Story]:
    """Once a spill is put back, the pegs that are still missing may be those of just one move."""
    missing = _missing(scene, story)
    for move in _moves_among(scene, story, missing):
        if move.lifts & ~story.silent == missing and not has(story.silent, move.landing):
            yield from _landed_earlier_or_unseen(scene, story, move)
    spare = story.holes(costs.SPARE)
    may_be_one_move = count(spare) == 1 and 0 < count(missing) < _FEW_MISSING
    if may_be_one_move and not scene.trusted:
        from_stuck = _from_a_stuck_hole(scene, story, next(holes_in(spare)))
        yield from (after for after in from_stuck if after.calm)


def _missing(scene: Scene, story: Story) -> Holes:
    return story.position & ~scene.sensors.pegs & ~story.silent


def _moves_among(scene: Scene, story: Story, missing: Holes) -> Iterator[Move]:
    """The moves of the pegs that are off the board or cannot be seen, unless the board is in a muddle."""
    too_few = count(missing) < 2 and not story.silent
    muddled = count(missing) >= 2 * _FEW_MISSING or count(story.holes(costs.SPARE)) > 2
    if too_few or muddled:
        return
    for origin in holes_in(missing | story.position & story.silent):
        yield from moves_from(scene.board, story.position, origin)


def _landed_earlier_or_unseen(scene: Scene, story: Story, move: Move) -> Iterator[Story]:
    if move.landing == move.origin:
        return
    there = story.oddities.get(move.landing)
    if there and _could_have_landed(scene, move, there):
        yield play(scene, story, move, costs.OUT_OF_ORDER)
    elif not scene.trusted:
        nobody_put_it_there = there in (costs.TO_CAPTURE, costs.FORGOTTEN, costs.SPARE)
        act = costs.STUCK_AFTER_ALL if nobody_put_it_there else costs.FALLS_SILENT
        unseen = play(scene, story.with_silent(move.landing), move, act)
        yield unseen.costing(costs.AT_ONE_STROKE.cost) if _at_one_stroke(scene, move) else unseen


def _at_one_stroke(scene: Scene, move: Move) -> bool:
    """Whether a move's pegs left too nearly together for a hand to have lifted them."""
    lifts = [scene.sensors.lifted_at[hole] for hole in holes_in(move.lifts)]
    return max(lifts) - min(lifts) < _ONE_STROKE and not scene.after_gap


def _could_have_landed(scene: Scene, move: Move, there: Oddity) -> bool:
    """Whether the peg that is already in a move's landing can be the one that made the move."""
    came_down = scene.sensors.filled_at[move.landing]
    lifts = [scene.sensors.lifted_at[hole] for hole in holes_in(move.lifts)]
    if there in (costs.SPARE, costs.ROLLED):
        return True
    return there is not costs.ASKED and min(lifts) <= came_down


def _from_a_stuck_hole(scene: Scene, story: Story, landing: Hole) -> Iterator[Story]:
    """The moves of pegs that were never seen to leave."""
    for origin in holes_in(story.position & scene.sensors.pegs & ~story.silent):
        for move in moves_from(scene.board, story.position, origin):
            if move.landing == landing:
                yield play(scene, story.with_silent(origin), move, costs.FALLS_SILENT)
