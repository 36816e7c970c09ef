"""Everything that one touch can mean in one story."""

from collections.abc import Iterator

from pegboard.engine.tracking import costs, moves
from pegboard.engine.tracking.chains import sweeps
from pegboard.engine.tracking.costs import Act, Oddity
from pegboard.engine.tracking.holes import Hole, Holes, count, has, only
from pegboard.engine.tracking.playing import as_a_dead_sensor
from pegboard.engine.tracking.scene import Scene
from pegboard.engine.tracking.sensors import Touch
from pegboard.engine.tracking.story import Story
from pegboard.rules import holes_in
from pegboard.rules.tree import touched

#: Seconds. Pegs that leave this soon after each other may have been knocked off together.
_TOGETHER = 0.16
#: Seconds. A hole that is filled for less than this may only have had a magnet carried over it.
_PASSING = 0.35
#: Seconds. A peg that is away for less than this was only nudged.
_NUDGE = 0.1
#: Seconds. A peg that stands in a landing for longer than this was meant to stay.
_STAYING = 0.7

STRAYS = (costs.MISPLACED, costs.TRIED, costs.SPARE, costs.ROLLED)
_PUTTING_BACK = (costs.PUT_BACK, costs.NUDGE, costs.STRAIGHT_BACK, costs.PICKED_UP)
#: What each of these acts leaves half done, if it is there.
_PUT_OFF_BY = {costs.PUT_BACK: (*STRAYS, costs.TO_UNDO, costs.TO_CAPTURE), costs.UNDO_STEP: (costs.IN_HAND,)}


def meanings(scene: Scene, story: Story, touch: Touch, leading: bool) -> list[Story]:
    """The stories that one story can become. Only a `leading` one is given the far-fetched meanings."""
    hole = touch.hole
    if has(story.silent, hole):
        story = story._replace(silent=story.silent & ~only(hole)).then(costs.SPEAKS_AGAIN, story.oddities)
        if touch.filled == has(story.position, hole):
            return [story]
    if hole in story.oddities:
        found = list(_putting_right(scene, story, touch, leading))
    elif (request := scene.expected.request) and costs.ASKED in story.oddities.values():
        if has(request.retraced, hole):
            return [story.then(costs.RETRACE, story.oddities | {hole: costs.ASKED})]
        found = _new_touch(scene, story.then(costs.UNASKED, story.oddities), touch, leading)
    else:
        found = _new_touch(scene, story, touch, leading)
    return found


def is_spill(scene: Scene, story: Story, off: Holes) -> bool:
    """Whether the pegs that are off the board are a spill. This is the only definition of one.

    A spill is three pegs or more, unless a hand took them one by one and they are the pegs of one move.
    """
    if count(off) < 3:
        return False
    return _fell_together(scene, off) or not sweeps(scene.board, story.position, off)


def _fell_together(scene: Scene, off: Holes) -> bool:
    """Whether the last three of these pegs left in quick succession."""
    third, second, last = sorted(scene.sensors.lifted_at[hole] for hole in holes_in(off))[-3:]
    return last - second <= _TOGETHER and second - third <= _TOGETHER


def _passed_over(touch: Touch) -> bool:
    """Whether a hole that has just been emptied may only have had a magnet carried over it."""
    return touch.again and touch.after_seconds < _PASSING


def _putting_right(scene: Scene, story: Story, touch: Touch, leading: bool) -> Iterator[Story]:
    """The touch makes a hole agree with the game again."""
    hole, act = touch.hole, _kind_of_mending(story, touch)
    distracted = story.holes(*_PUT_OFF_BY.get(act, ()))
    mended = story.then(act, story.without(hole), more=costs.DISTRACTED.cost if distracted else 0)
    if act is costs.STRAIGHT_BACK and not is_spill(scene, mended, mended.holes(costs.SPILLED)):
        mended = mended.changing(costs.SPILLED, costs.IN_HAND)
    yield mended
    if act is costs.PUT_BACK:
        yield from moves.loops(scene, story, hole)
    if leading and (act is costs.PICKED_UP or mended.holes(*STRAYS)):
        yield from moves.left_over(scene, mended)


def _kind_of_mending(story: Story, touch: Touch) -> Act:
    oddity = story.oddities[touch.hole]
    if oddity is costs.IN_HAND and touch.after_seconds < _NUDGE:
        return costs.NUDGE
    if oddity is costs.SPILLED and touch.again:
        return costs.STRAIGHT_BACK
    if oddity in STRAYS and _passed_over(touch):
        return costs.BRUSH
    jump_looked_finished = count(story.holes(costs.IN_HAND)) > 1 and touch.after_seconds > _STAYING
    if oddity is costs.TRIED and (jump_looked_finished or not touch.again):
        return costs.TAKEN_OUT_LATE
    return oddity.mended_by


def _new_touch(scene: Scene, story: Story, touch: Touch, leading: bool) -> list[Story]:
    """The touch makes a hole differ from the game."""
    if not touch.filled:
        lifted = _lift(scene, story, touch)
        # The move that this lift completes is no spill, so it goes on from the story before the lift.
        return [lifted, *moves.completions(scene, story, touch.hole, leading)]
    played = moves.landings(scene, story, touch.hole, leading)
    found = [_stray(scene, story, touch, played), *played, *_take_backs(scene, story, touch.hole)]
    if costs.LEFT_OUT in story.oddities.values():
        found += [dead for after in played for dead in as_a_dead_sensor(scene, story, after)]
    return found


def _lift(scene: Scene, story: Story, touch: Touch) -> Story:
    """A peg is lifted. It is in hand, unless it makes a spill with the others that are off."""
    off = story.holes(costs.IN_HAND, costs.SPILLED) | only(touch.hole)
    if count(off) < 3:
        return story.then(_kind_of_lift(scene, story, touch), story.oddities | {touch.hole: costs.IN_HAND})
    if not is_spill(scene, story, off):
        return story.then(costs.LIFT, story.oddities | dict.fromkeys(holes_in(off), costs.IN_HAND))
    by_hand = costs.CLEARING_AGAIN if story.act is costs.PICKED_UP else costs.CLEARING
    act = costs.KNOCK if _fell_together(scene, off) else by_hand
    return story.then(act, story.oddities | dict.fromkeys(holes_in(off), costs.SPILLED))


def _kind_of_lift(scene: Scene, story: Story, touch: Touch) -> Act:
    line = story.step.line
    if line and line[-1].landing == touch.hole:
        just_landed = story.step.move and _passed_over(touch) and story.act not in _PUTTING_BACK
        if just_landed and not _has_a_use(scene, story, touch):
            return costs.LIFTED_AT_ONCE if touch.after_seconds <= _TOGETHER else costs.LIFTED_SOON
    elif story.holes(costs.TO_UNDO, costs.MISPLACED):
        return costs.DISTRACTED
    return costs.LIFT


def _has_a_use(scene: Scene, story: Story, touch: Touch) -> bool:
    """Whether a peg that has just landed can jump on, or was down long enough to be the next capture."""
    could_be_captured = touch.after_seconds > _TOGETHER
    return any(
        jump.origin == touch.hole or (could_be_captured and jump.over == touch.hole)
        for jump in scene.board.legal_jumps(story.position)
    )


def _stray(scene: Scene, story: Story, touch: Touch, played: list[Story]) -> Story:
    """A peg comes down, and it is no move. `played` are the moves that it could have been."""
    in_hand = story.holes(costs.IN_HAND)
    passed_over = [after for after in played if after.step.move and has(in_hand, after.step.move.origin)]
    if passed_over:
        # Not to mean a legal move is always less likely than to mean it.
        more = min(after.cost for after in passed_over) - story.cost
        return story.then(costs.STRAY, story.oddities | {touch.hole: costs.TRIED}, more=more)
    stray = _kind_of_stray(scene, story, touch)
    act = costs.REFILL if stray is costs.SPARE and _is_refill(scene, story, touch.hole) else costs.STRAY
    return story.then(act, story.oddities | {touch.hole: stray})


def _is_refill(scene: Scene, story: Story, hole: Hole) -> bool:
    """Whether a peg is put in after a game was seen to end, other than to take the last jump back."""
    if story.step.inferred or has(touched(story.step.line[-1:]), hole):
        return False
    return not scene.board.legal_jumps(story.position)


def _kind_of_stray(scene: Scene, story: Story, touch: Touch) -> Oddity:
    if scene.after_gap:
        return costs.SPARE
    if spilled := story.holes(costs.SPILLED):
        last_fell = max(scene.sensors.lifted_at[hole] for hole in holes_in(spilled))
        return costs.ROLLED if 0 < touch.t - last_fell <= _TOGETHER else costs.SPARE
    in_hand, lifted_at = story.holes(costs.IN_HAND), scene.sensors.lifted_at
    carried = count(in_hand) > count(story.holes(*STRAYS))
    # A jumped peg that fell with others may be put back with them. In the simulator, nothing falls.
    fell_too = all(abs(lifted_at[hole] - lifted_at[touch.hole]) <= _TOGETHER for hole in holes_in(in_hand))
    return costs.MISPLACED if carried and (scene.trusted or not fell_too) else costs.SPARE


def _take_backs(scene: Scene, story: Story, hole: Hole) -> Iterator[Story]:
    """A peg comes down where the last jump took one from, or the peg of a whole chain is carried home."""
    line = story.step.line
    if not line:
        return
    if hole in (line[-1].origin, line[-1].over):
        yield _take_back(scene, story, 1)
    if story.oddities.get(line[-1].landing) is not costs.IN_HAND:
        return
    for jumps in range(2, len(line) + 1):
        if line[-jumps].landing != line[-jumps + 1].origin:
            break
        if hole == line[-jumps].origin:
            yield _take_back(scene, story, jumps)


def _take_back(scene: Scene, story: Story, jumps: int) -> Story:
    step = story.step.back_to(len(story.step.line) - jumps)
    changed = step.positions[-1] ^ story.position
    oddities = story.differences(step.positions[-1], scene.sensors.pegs, costs.TO_UNDO, costs.TO_UNDO)
    others = {hole: oddity for hole, oddity in story.oddities.items() if not has(changed, hole)}
    cost = sum(oddity.played_past for oddity in others.values() if oddity is not costs.TO_UNDO)
    cost += costs.SPILLED.played_with * count(story.holes(costs.SPILLED) & changed)
    if count(story.holes(costs.TO_CAPTURE) & changed) == jumps:
        more = costs.CHANGE_OF_MIND.cost * (jumps - 1)
        return story.then(costs.CHANGE_OF_MIND, oddities | others, step, cost + more)
    return story.then(costs.TAKE_BACK, oddities | others, step, cost)


def rebuilt(scene: Scene, story: Story) -> Iterator[Story]:
    """The pegs show an earlier position of the game, or will with one more touch."""
    if not story.holes(*STRAYS, costs.TO_UNDO, costs.FORGOTTEN):
        return
    pegs, believed = scene.sensors.pegs, ~story.silent
    # An illegal move or a forgotten peg can leave the pegs one touch from an earlier position by chance.
    touches_left = 0 if story.calm or story.holes(costs.MISPLACED) else 1
    for jumps, position in enumerate(story.step.positions[:-1]):
        if count((position ^ pegs) & believed) <= touches_left:
            oddities = story.differences(position, pegs, costs.TO_UNDO, costs.TO_UNDO)
            act = costs.FURTHER_BACK if story.holes(costs.TO_UNDO) else costs.REBUILD
            yield story.then(act, oddities, story.step.back_to(jumps))
