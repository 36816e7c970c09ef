"""What may have happened while the sensors could not be read."""

from collections.abc import Iterator

from pegboard.engine.tracking import costs, starts
from pegboard.engine.tracking.chains import Move
from pegboard.engine.tracking.decoder import Decoder
from pegboard.engine.tracking.holes import Holes, count, only
from pegboard.engine.tracking.scene import Scene
from pegboard.engine.tracking.story import Start, Story
from pegboard.rules import Board
from pegboard.rules.tree import Line

#: More unseen jumps than this could match almost any pegs.
_MOST_JUMPS = 3
_MOST_EXTENDED, _MOST_STORIES = 5, 12


def worth_extending(decoder: Decoder) -> list[Story]:
    """The best stories as a gap ends. Searching for unseen jumps is too slow to do for all of them."""
    return decoder.believable[:_MOST_EXTENDED]


def nothing_in_hand(story: Story) -> Story:
    """Where a gap has left a stray peg, the missing ones are not being played."""
    return story.changing(costs.IN_HAND, costs.SPILLED) if story.holes(costs.SPARE) else story


def unseen_play(scene: Scene, story: Story) -> list[Story]:
    """The stories in which the pegs came to be as they are by a take-back, a few jumps, or a set-up."""
    pegs, believed = scene.sensors.pegs, scene.board.full & ~story.silent
    for jumps, position in enumerate(story.step.positions):
        if not (position ^ pegs) & believed:
            return [story.then(costs.UNDO_STEP, {}, story.step.back_to(jumps))]
    found: list[Story] = []
    for length in range(1, _MOST_JUMPS + 1):
        for line in _lines_ending_near(scene.board, story.position, pegs, believed, length):
            found += _after(scene, story, line)
    if starts.may_choose(scene) and (start := starts.known_start(scene.board, pegs, story.silent)):
        found.append(starts.new_game(scene, story, costs.START_IN_A_GAP, start, Start()))
    return sorted(found, key=lambda other: other.rank)[:_MOST_STORIES]


def _lines_ending_near(
    board: Board, position: Holes, pegs: Holes, believed: Holes, length: int
) -> Iterator[Line]:
    """The lines of so many jumps that end within two holes of the pegs."""
    # One jump puts three holes right at most.
    if count((position ^ pegs) & believed) > 3 * length + 2:
        return
    if not length:
        yield ()
        return
    for jump in board.legal_jumps(position):
        for rest in _lines_ending_near(board, position ^ jump.mask, pegs, believed, length - 1):
            yield (jump, *rest)


def _after(scene: Scene, story: Story, line: Line) -> Iterator[Story]:
    """The story with these jumps in it, if the pegs show them finished, or with one more thing under way."""
    step, pegs = story.step, scene.sensors.pegs
    for jump in line:
        step = step.then(Move.of((jump,)), inferred=bool(jump.mask & story.silent))
    oddities = story.differences(step.positions[-1], pegs, costs.IN_HAND, costs.TO_CAPTURE)
    after = story.then(costs.JUMP_IN_A_GAP, oddities, step, costs.JUMP_IN_A_GAP.cost * (len(line) - 1))
    in_hand, to_capture = after.holes(costs.IN_HAND), after.holes(costs.TO_CAPTURE)
    # Missing pegs alone prove no jump, as they are as likely to be on the floor. Later touches may.
    a_peg_landed = pegs & ~story.position & ~story.silent
    next_jump_begun = (
        not to_capture
        and len(line) < _MOST_JUMPS
        and any(not in_hand & ~jump.mask for jump in scene.board.legal_jumps(after.position))
    )
    capture_left = to_capture == only(line[-1].over) and not in_hand
    if after.calm:
        yield after
    elif next_jump_begun or capture_left:
        yield after if a_peg_landed else after.costing(costs.NO_PEG_LANDED.cost)
