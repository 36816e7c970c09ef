"""How the pegs choose another game: by being set up for it, or by being played from where they are."""

from collections.abc import Iterator
from dataclasses import replace

from pegboard.engine.tracking import costs
from pegboard.engine.tracking.acts import STRAYS
from pegboard.engine.tracking.costs import Act
from pegboard.engine.tracking.holes import NO_HOLES, Holes, count
from pegboard.engine.tracking.scene import Scene
from pegboard.engine.tracking.story import Start, Step, Story
from pegboard.rules import Board
from pegboard.rules.figures import turned_figures
from pegboard.rules.tree import Node

#: A position with more wrong holes than these is no more surprising to play on from.
_MOST_COUNTED = 3


def known_start(board: Board, pegs: Holes, silent: Holes = NO_HOLES) -> Holes | None:
    """The start that the pegs show, if they leave one vacancy or form a figure."""
    if count(board.full & ~pegs & ~silent) == 1:
        return pegs | silent
    return _figure(board, pegs, silent)


def _figure(board: Board, pegs: Holes, silent: Holes) -> Holes | None:
    return next((figure for figure in turned_figures(board) if not (figure ^ pegs) & ~silent), None)


def _former(scene: Scene, pegs: Holes, silent: Holes) -> Node | None:
    """The point that the pegs show in the game before this one. Its start would be a new game."""
    former = scene.expected.former
    for jumps, position in enumerate(former.positions if former else ()):
        if former and not (position ^ pegs) & ~silent and (jumps or not former.jumps):
            return former.at(former.jumps[:jumps])
    return None


def new_game(scene: Scene, story: Story, act: Act, pegs: Holes, start: Start) -> Story:
    """A story that leaves this one's game for a game that begins with these pegs."""
    return story.then(act, {}, Step.first(Node(replace(scene.expected.node.game, start=pegs)), start))


def may_choose(scene: Scene) -> bool:
    """Whether pegs at rest can choose a game. They cannot in a lesson, or while a chosen game is set up."""
    request = scene.expected.request
    return scene.expected.open_ended and not (request and request.chosen)


def chosen_by_a_touch(scene: Scene, story: Story, was_full: bool) -> Iterator[Story]:
    """The game that the pegs have just come to show, if nothing else could be meant by it."""
    pegs, silent, expected = scene.sensors.pegs, story.silent, scene.expected
    lost_its_way = story.holes(*STRAYS, costs.TO_UNDO, costs.ASKED)
    # Someone who has filled the whole board unasked is not obeying, whichever peg they lift next.
    obeying = story.act is costs.OBEY and not (was_full and story.holes(costs.SPARE))
    if obeying or not (lost_its_way and may_choose(scene)):
        return
    if former := _former(scene, pegs, silent):
        yield story.then(costs.CHOSEN, {}, Step.first(former, Start("former")))
    elif expected.chosen != story.step.positions[0] and not (expected.chosen ^ pegs) & ~silent:
        yield new_game(scene, story, costs.CHOSEN, expected.chosen, Start())
    elif was_full and (start := known_start(scene.board, pegs, silent)) and start not in story.step.positions:
        yield new_game(scene, story, costs.CHOSEN, start, Start())


def chosen_by_resting(scene: Scene, story: Story) -> Iterator[Story]:
    """The game that the pegs have rested in. A single vacancy is none: an undo can pause like that too."""
    pegs, silent, request = scene.sensors.pegs, story.silent, scene.expected.request
    refilling = request and not request.way and costs.ASKED in story.oddities.values()
    if not (story.holes(*STRAYS, costs.SPILLED) or refilling) or not may_choose(scene):
        return
    former = _former(scene, pegs, silent)
    if former and former.game.start != story.step.positions[0]:
        yield story.then(costs.CHOSEN, {}, Step.first(former, Start("former")))
    elif figure := _figure(scene.board, pegs, silent):
        yield new_game(scene, story, costs.CHOSEN, figure, Start())


def carrying_on(scene: Scene, story: Story, pegs: Holes, unheard: Holes) -> Iterator[Story]:
    """The player may be about to jump from these pegs, although the game has them elsewhere.

    `unheard` are the holes whose sensors are not listened to.
    """
    # One peg too many or too few is played around, and is no reason to leave a game.
    out_of_place = story.holes(*STRAYS, costs.SPILLED, costs.LEFT_OUT, costs.TO_UNDO, costs.ASKED)
    ignoring = story.holes(costs.MISPLACED) or count(out_of_place) >= 2
    pocketed = story.silent & ~unheard & story.position & ~pegs
    if pocketed and story.calm and not ignoring:
        story = story._replace(silent=story.silent & ~pocketed)
    elif not ignoring:
        return
    pegs = pegs & ~story.silent | story.position & story.silent
    if pegs in story.step.positions:
        return
    if former := _former(scene, pegs, story.silent):
        start = Start("former", least_moves=2)
        yield story.then(costs.BACK_TO_FORMER, {}, Step.first(former, start))
    elif not scene.expected.open_ended:
        return
    elif known_start(scene.board, pegs):
        yield new_game(scene, story, costs.NEW_START, pegs, Start("new", least_moves=1))
    else:
        picked_up = new_game(scene, story, costs.CARRY_ON, pegs, Start("midway", least_moves=2))
        yield picked_up.costing(costs.FURTHER_OFF.cost * min(max(count(out_of_place) - 2, 0), _MOST_COUNTED))
