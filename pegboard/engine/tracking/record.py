"""Decides when a story is sure enough to tell the referee, and withdraws what it should not have told."""

from pegboard.engine.tracking import costs
from pegboard.engine.tracking.decoder import Decoder
from pegboard.engine.tracking.holes import Holes, count
from pegboard.engine.tracking.observations import (
    MOST_WITHDRAWN,
    Observation,
    Played,
    StartedFrom,
    WentBack,
    Withdrawn,
)
from pegboard.engine.tracking.scene import Scene
from pegboard.engine.tracking.story import Step, Story
from pegboard.rules.tree import shared, touched


def finished(story: Story) -> Step:
    """The last step of a story that the pegs have carried out in full."""
    step = without_take_back(story)
    if to_capture := story.holes(costs.TO_CAPTURE):
        while to_capture and step.before and step.move and not step.reported:
            to_capture &= ~step.move.captures
            step = step.before
    return step


def without_take_back(story: Story) -> Step:
    """The last step of a story, unless that is a take-back which is still under way."""
    step = story.step
    if step.move or step.reported or not step.before:
        return step
    # The next peg may be in hand already.
    done = all(oddity in (costs.IN_HAND, costs.FORGOTTEN) for oddity in story.oddities.values())
    return step if done else step.before


class Record:
    """The steps that the referee has been told of, as far back as they can be withdrawn."""

    def __init__(self, scene: Scene, first: Step) -> None:
        self._scene = scene
        self._begin(first)

    @property
    def last(self) -> Step:
        """Where the referee has the game."""
        return self._steps[-1]

    def news(self, decoder: Decoder, unsettled: Holes) -> list[Observation]:
        """What the referee should now be told. The `unsettled` holes changed too lately to count."""
        best, lead = decoder.favourite, decoder.lead
        if best is not lead and not unsettled and self._is_convincing(best, lead):
            another_game = best.step.start is not decoder.start
            decoder.believe(best)
            if another_game:
                return [self._change_game(best)]
        step = finished(decoder.lead)
        if step is self.last or not self._is_sure(decoder, step, unsettled):
            return []
        return self._bring_to(step)

    def _is_convincing(self, best: Story, lead: Story) -> bool:
        """Whether to change the game, or to distrust a sensor, as the best story does."""
        step = best.step
        if not best.calm or step.moves_made < step.start.least_moves:
            return False
        just_set_up = step.before is None and not step.reported and best.silent == lead.silent
        return just_set_up or best.rank + costs.CLOSE <= lead.rank

    def _is_sure(self, decoder: Decoder, step: Step, unsettled: Holes) -> bool:
        lead, last, stories = decoder.lead, self.last, decoder.stories
        fork = shared(step.line, last.line)
        if unsettled & touched(step.line[fork:] + last.line[fork:]):
            return False
        left_as_they_are = lead.silent | lead.holes(costs.FORGOTTEN)
        wrong = (step.positions[-1] ^ self._scene.sensors.pegs) & ~left_as_they_are
        if not wrong and lead.rank < stories[0].rank + costs.CLOSE:
            return True
        if lead.holes(costs.MISPLACED) or count(lead.holes(costs.SPILLED, costs.LEFT_OUT)) > 2:
            return False
        jumps = max(len(step.line), len(last.line))
        return all(
            rival.step.start is step.start and rival.step.line[:jumps] == lead.step.line[:jumps]
            for rival in filter(decoder.is_close, stories)
        )

    def _change_game(self, story: Story) -> StartedFrom:
        step, former = story.step, self._scene.expected.former
        self._begin(step)
        start, kind = step.positions[0], step.start.kind
        if former and former.game.start == start and step.line[: len(former.jumps)] == former.jumps:
            kind = "former"
        elif kind == "former" and not former:
            kind = "new"
        return StartedFrom(start, step.line, kind, inferred=bool(touched(step.line) & story.silent))

    def _begin(self, first: Step) -> None:
        first.reported, first.before = True, None
        self._steps = [first]

    def _bring_to(self, step: Step) -> list[Observation]:
        """Withdraws the steps that a story does not have, and reports those of its own that are new."""
        told, first = self._steps, self._steps[0]
        own = [step]
        while (before := own[-1].before) and before.number > first.number:
            own.append(before)
        own = [first] if _same(step, first) else [first, *reversed(own)]
        kept = 1
        while kept < min(len(own), len(told)) and _same(own[kept], told[kept]):
            kept += 1
        news: list[Observation] = [Withdrawn(len(told) - kept)] if kept < len(told) else []
        news += [Played(new.line, new.inferred) if new.move else WentBack(new.line) for new in own[kept:]]
        for withdrawn in told[kept:]:
            withdrawn.reported = False
        for reported in own:
            reported.reported = True
        self._steps = own[-MOST_WITHDRAWN - 1 :]
        self._steps[0].before = None
        return news


def _same(one: Step, other: Step) -> bool:
    """Whether the referee would be told the same of two steps."""
    alike = (one.number, one.line, one.inferred) == (other.number, other.line, other.inferred)
    return alike and (one.move is None) == (other.move is None)
