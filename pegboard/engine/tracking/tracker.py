"""The engine's door to the decoder: edges and expectations go in; observations and the hands come out."""

from collections.abc import Callable, Iterator

from pegboard.engine.events import Timings
from pegboard.engine.tracking import costs, gaps, requests, starts
from pegboard.engine.tracking.chatter import Chatter
from pegboard.engine.tracking.decoder import Decoder
from pegboard.engine.tracking.explain import Explanation, explain
from pegboard.engine.tracking.hands import Hands, hands_in
from pegboard.engine.tracking.holes import NO_HOLES, Hole, Holes, has, only
from pegboard.engine.tracking.observations import Expected, Observation, Played, Request
from pegboard.engine.tracking.record import Record, finished
from pegboard.engine.tracking.scene import Scene
from pegboard.engine.tracking.sensors import Sensors, Touch
from pegboard.engine.tracking.story import Start, Step, Story
from pegboard.engine.tracking.suspects import Suspects
from pegboard.engine.tracking.times import after, earliest
from pegboard.engine.tracking.waits import Waits
from pegboard.rules import holes_in, mask_of
from pegboard.rules.tree import Node, touched


class Tracker:
    """Follows the hands on one board. It says when it next needs the time, for a call to `review`."""

    def __init__(
        self,
        expected: Expected,
        pegs: Holes,
        timings: Timings,
        *,
        listed: Holes = NO_HOLES,
        silent: Holes = NO_HOLES,
        trusted: bool = False,
        listener: Callable[[Explanation], None] | None = None,
    ) -> None:
        """`listed` sensors are never believed, and `silent` ones not until they speak.

        The sensors are `trusted` in the simulator. The `listener` is told what each edge was taken for.
        """
        self.board = board = expected.node.game.board
        self._scene = Scene(board, Sensors(board.size, pegs), expected, trusted)
        self._timings, self._listed, self._listener = timings, listed, listener
        self._chatter, self._suspects = Chatter(), Suspects(self._scene, listed | silent)
        self._waits = Waits(timings)
        #: What the lights asked of faulty holes, and the pegs that were forgotten before they asked.
        self._asked_unseen = self._forgotten = NO_HOLES
        self._begin(expected.node, listed | silent)
        self._hear_request()

    @property
    def silent(self) -> Holes:
        """The sensors that have been found dead or stuck."""
        return self._suspects.blamed & ~self._unheard

    @property
    def deadline(self) -> float | None:
        """When `review` must next be called."""
        decoder, due = self._decoder, earliest(self._scene.sensors.deadline, self._chatter.deadline)
        may_have_news = (
            decoder.stories[0] is not decoder.lead or finished(decoder.lead) is not self._record.last
        )
        if may_have_news:
            due = earliest(due, self._waits.next_settling)
        if self._suspects.to_check or not decoder.lead.calm:
            due = earliest(due, self._waits.next_rest)
        return due

    def expect(self, expected: Expected, *, afresh: bool = False) -> bool:
        """Hears what the referee has decided. Returns whether the lights now ask for something else.

        `afresh` says that the game on the board was changed by a command, and not by the pegs.
        """
        before, self._scene.expected = self._scene.expected, expected
        node, last = expected.node, self._record.last
        afresh = afresh or (node.game.start, node.jumps) != (last.positions[0], last.line)
        if afresh:
            self._begin(node, self._decoder.silent)
        news = afresh or _target(expected.request) != _target(before.request)
        if news:
            self._hear_request()
        return news

    def edge(self, t: float, hole: Hole, filled: bool) -> bool:
        """Takes in a raw change, and says if it was one."""
        scene = self._scene
        if filled == has(scene.sensors.raw, hole):
            return False
        scene.sensors.edge(t, hole)
        if not scene.trusted:
            self._chatter.edge(t, hole, filled)
        if not scene.expected.request:
            self._asked_unseen = NO_HOLES
        self._forgotten &= ~only(hole)
        if has(self._unheard, hole):
            self._ignore(t, hole, filled)
        else:
            self._waits.changed(t, hole)
        return True

    def gap(self) -> None:
        """The sensors cannot be read, so nothing is known to rest."""
        self._waits.gap()

    def sensed(self, t: float, pegs: Holes) -> list[Observation]:
        """Takes in the whole board after a gap. The changed holes are touches in an unknown order."""
        scene, decoder, sensors = self._scene, self._decoder, self._scene.sensors
        self._read(sensors.touches(float("inf")))
        before = gaps.worth_extending(decoder)
        changed = pegs ^ sensors.raw
        for hole in (*holes_in(changed & ~pegs), *holes_in(changed & pegs)):
            sensors.edge(t, hole)
            if has(self._unheard, hole):
                sensors.accept(hole)
        scene.after_gap = True
        self._read(sensors.touches(float("inf")))
        scene.after_gap = False
        decoder.change_all(gaps.nothing_in_hand)
        request, heard = scene.expected.request, changed & ~self._unheard
        only_obeyed = request and not hands_in(scene, decoder.lead).disobeying
        if request and request.chosen:
            requests.ask(scene, decoder, self._record.last)
        elif heard and not only_obeyed:
            for story in reversed(before):
                decoder.add(gaps.unseen_play(scene, story._replace(silent=story.silent & ~heard)))
        self._waits.read_afresh(t)
        return self.review(t)

    def review(self, t: float) -> list[Observation]:
        """Reads the touches that are ready by now, and says what the referee should hear."""
        decoder = self._decoder
        self._trust_again(t)
        self._read(self._scene.sensors.touches(t))
        if self._waits.take_rest(t):
            if not self._scene.expected.request:
                decoder.rest()
            decoder.put_first(starts.chosen_by_resting(self._scene, decoder.lead))
        if self._waits.take_long_rest(t):
            decoder.change_all(self._as_it_stands)
            self._suspects.left_alone(decoder)
        before = self._record.last
        news = self._record.news(decoder, self._waits.unsettled(t))
        if news and isinstance(news[-1], Played):
            played = touched(news[-1].jumps[len(before.line) :])
            self._chatter.played(played)
            self._suspects.played(decoder, played)
        self._suspects.review(decoder, self._unheard)
        return news

    def hands(self, now: float) -> tuple[Hands, float | None]:
        """The hands now, and when a misplaced peg will next be due to flash."""
        sensors, lead, to_check = self._scene.sensors, self._decoder.lead, self._suspects.to_check
        hands = hands_in(self._scene, lead, self._forgotten)
        flashes = {
            hole: after(sensors.filled_at[hole], self._timings.illegal) for hole in holes_in(hands.misplaced)
        }
        unproven = lead.silent & ~(self._unheard | self._suspects.proven)
        hands = hands._replace(
            illegal=mask_of(hole for hole, due in flashes.items() if due <= now),
            faults=self._suspects.blamed | self._unheard,
            in_doubt=hands.forgotten | unproven & (sensors.raw ^ hands.position),
            asked_unseen=self._asked_unseen & lead.silent,
            to_check=to_check,
        )
        return hands, earliest(*(due for due in flashes.values() if due > now))

    @property
    def _unheard(self) -> Holes:
        """The holes whose edges are ignored."""
        return self._listed | self._chatter.holes

    def _begin(self, node: Node, silent: Holes) -> None:
        """Forgets every story, and begins again from a point in a game."""
        story = Story(Step.first(node, Start()), {}, silent, 0, 0, costs.CHOSEN)
        missing, extra = (
            (costs.ASKED, costs.ASKED) if self._scene.expected.request else (costs.LEFT_OUT, costs.SPARE)
        )
        oddities = story.differences(node.position, self._scene.sensors.pegs, missing, extra)
        self._decoder = Decoder(self._scene, story.then(costs.CHOSEN, oddities))
        self._record = Record(self._scene, story.step)

    def _read(self, touches: Iterator[Touch]) -> None:
        """Gives each touch to the decoder, along with the stories that may begin at that moment."""
        scene, decoder = self._scene, self._decoder
        for touch in touches:
            self._suspects.touched(decoder, touch, self._record.last.move)
            pegs_before = scene.sensors.pegs ^ only(touch.hole)
            may_begin_a_jump = not touch.filled and not scene.after_gap
            carrying_on = starts.carrying_on(scene, decoder.in_this_game[0], pegs_before, self._unheard)
            decoder.read(touch, carrying_on if may_begin_a_jump else ())
            was_full = pegs_before | decoder.silent == self.board.full
            decoder.put_first(starts.chosen_by_a_touch(scene, decoder.lead, was_full))
            requests.notice_a_known_position(scene, decoder, self._record.last)
            decoder.weigh_coincidences()
            if self._listener:
                for explanation in explain(self.board, decoder, touch):
                    self._listener(explanation)

    def _hear_request(self) -> None:
        """The lights ask for something new, or for nothing any more."""
        scene, decoder, request = self._scene, self._decoder, self._scene.expected.request
        self._forgotten = decoder.lead.holes(costs.FORGOTTEN) if request else NO_HOLES
        decoder.change_all(requests.no_longer_asked)
        if request is None:
            return
        wanted, lead, best = request.to.position, decoder.lead, decoder.stories[0]
        # A set-up asks for a peg that the sensor misses, as it may really be in somebody's pocket.
        perhaps_pocketed = NO_HOLES if request.way else wanted & ~scene.sensors.raw
        self._asked_unseen = (lead.position ^ wanted | perhaps_pocketed) & lead.silent
        requests.ask(scene, decoder, self._record.last)
        if best.act is costs.CHOSEN and best.step.start is not decoder.start:
            # The pegs have just chosen a game, and that is still to be reported.
            decoder.put_first([best])

    def _as_it_stands(self, story: Story) -> Story:
        """A game's last jump has no next one to show that its capture was forgotten."""
        if story.holes(costs.TO_CAPTURE) and not self.board.legal_jumps(story.position):
            return story.changing(costs.TO_CAPTURE, costs.FORGOTTEN)
        return story

    def _ignore(self, t: float, hole: Hole, filled: bool) -> None:
        """Takes no notice of a listed or chattering sensor."""
        self._scene.sensors.accept(hole)
        if not has(self._decoder.silent, hole):
            self._decoder.silent |= only(hole)
            self._decoder.change_all(lambda story: story.with_silent(hole))
        if self._listener:
            self._listener(Explanation(t, self.board.holes[hole], filled, "noise from a faulty sensor"))

    def _trust_again(self, t: float) -> None:
        """Believes the sensors that have stopped chattering."""
        before = self._unheard
        self._chatter.expire(t)
        if quiet := before & ~self._unheard:
            self._decoder.change_all(lambda story: story.hearing(quiet, self._scene.sensors.pegs))


def _target(request: Request | None) -> Node | None:
    return request.to if request else None
