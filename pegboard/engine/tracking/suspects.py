"""What is said of the sensors that some story takes to be silent."""

from pegboard.engine.tracking import costs
from pegboard.engine.tracking.chains import Move
from pegboard.engine.tracking.decoder import Decoder
from pegboard.engine.tracking.holes import NO_HOLES, Holes, has
from pegboard.engine.tracking.scene import Scene
from pegboard.engine.tracking.sensors import Touch


class Suspects:
    """A sensor is blamed only when every close rival agrees. Until then, the lights ask for it to be checked.

    A peg that slid one step, for example, looks just like a jump by its neighbour over a stuck sensor. If the
    player lifts and replaces that neighbour, it is there. If nobody answers, it probably is not.
    """

    def __init__(self, scene: Scene, silent: Holes) -> None:
        self._scene = scene
        self.blamed, self.to_check = silent, NO_HOLES
        #: The silent holes that a jump has gone through, so that no pocketed peg can be the cause.
        self.proven = silent
        #: A hole that only a long wait speaks against. The player may just be thinking.
        self._presumed = NO_HOLES
        #: How many long waits have been charged since the last touch.
        self._waits = 0

    def review(self, decoder: Decoder, unheard: Holes) -> None:
        """Weighs the stories again. The `unheard` holes are listed as bad, or chatter."""
        lead = decoder.lead
        self.proven &= lead.silent
        agreed, stuck_in_a_rival = lead.silent & ~self._presumed, NO_HOLES
        picked_up = lead.step.start.kind == "midway"
        for rival in filter(decoder.is_close, decoder.stories):
            agreed &= rival.silent
            if rival.calm and picked_up and rival.step.start is not lead.step.start:
                stuck_in_a_rival |= rival.silent & self._scene.sensors.pegs
        if lead.calm:
            self.blamed = self.blamed & lead.silent | agreed | unheard
            self.to_check = (lead.silent | stuck_in_a_rival) & ~self.blamed
        else:
            self.blamed = self.blamed & lead.silent | unheard
            still_there = self.to_check & self._scene.sensors.pegs
            self.to_check = (lead.silent | still_there) & ~self.blamed

    def played(self, decoder: Decoder, holes: Holes) -> None:
        """A move has used these holes, and any question has gone unanswered for that much longer."""
        self.proven |= holes & decoder.silent
        if self.to_check:
            self._presumed &= ~holes
            # A story in which another sensor has failed instead has no question to answer.
            _charge_believers(decoder, ~self.blamed, costs.UNANSWERED.cost)

    def left_alone(self, decoder: Decoder) -> None:
        """If only a failed sensor explains a finished game, no more evidence is going to come."""
        waiting = not decoder.lead.calm and not self._scene.expected.request
        in_question = self.to_check | (~decoder.silent if waiting else NO_HOLES)
        for story in decoder.stories:
            suspected = story.silent & in_question
            if suspected and story.calm and not self._scene.board.legal_jumps(story.position):
                self._presumed = suspected & ~self.to_check
                self._waits += 1
                _charge_believers(decoder, suspected, costs.NEVER_ANSWERED.cost)
                return

    def touched(self, decoder: Decoder, touch: Touch, move: Move | None) -> None:
        """If a peg of the presumed last `move` is put back, the wait was only thinking, and costs nothing."""
        waits, self._waits = self._waits, 0
        if waits and self._presumed and touch.filled and move and has(move.lifts, touch.hole):
            _charge_believers(decoder, self._presumed, -waits * costs.NEVER_ANSWERED.cost)


def _charge_believers(decoder: Decoder, holes: Holes, cost: int) -> None:
    """Adds a cost to the stories that still believe all these holes' sensors."""
    decoder.change_all(lambda story: story if story.silent & holes else story.costing(cost))
