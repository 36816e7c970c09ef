"""Events in, Views out. There is no clock, thread or I/O here."""

from collections.abc import Callable
from dataclasses import replace

from pegboard.engine import events
from pegboard.engine.events import Change, Event, Opening, Question, View
from pegboard.engine.guidance.speech import Narrator
from pegboard.engine.guidance.view import Surroundings, draw
from pegboard.engine.referee.commands import carry_out
from pegboard.engine.referee.health import Health
from pegboard.engine.referee.referee import Referee
from pegboard.engine.referee.wood import Wood
from pegboard.engine.teach import SYLLABUS
from pegboard.engine.tracking.explain import Explanation
from pegboard.engine.tracking.hands import Hands
from pegboard.engine.tracking.observations import Observation
from pegboard.engine.tracking.times import earliest
from pegboard.engine.tracking.tracker import Tracker


class Engine:
    """What the daemon and replay drive. Time is an argument, and `deadline` says when it is next due."""

    def __init__(self, opening: Opening, listener: Callable[[Explanation], None] | None = None) -> None:
        """The `listener` is told what each edge was taken for."""
        self._listener = listener
        self._opening, self._sensing, self._now = opening, opening.sensing, 0.0
        self._referee, self._narrator = Referee(opening, SYLLABUS), Narrator()
        node = self._referee.attempt.node
        self._wood = Wood(opening.wood or node.game.board, node.game.board, node.position)
        self._health = Health(self._wood, opening.bad_holes, opening.bookmark)
        self._tracker = self._new_tracker()
        self._first_look = not opening.sensing
        #: When `advance` must next be called, if nothing else happens.
        self.deadline: float | None = None
        self._decided()
        if self._sensing and self._referee.activity.to:
            self._review()
        self._watch()
        self.view = self._draw()

    @property
    def questions(self) -> tuple[Question, ...]:
        """What the coach is to answer, the most urgent first."""
        return self._referee.questions(self._hands.line)

    def take_changes(self) -> list[Change]:
        """What the store has yet to hear, in order."""
        return self._referee.ledger.take(self._referee.preferences, self._place())

    def opening(self) -> Opening:
        """What a restart at this moment would begin from."""
        referee, place = self._referee, self._place()
        records = referee.attempts.records
        resumed = records.pop(place.bookmark.kind, None)
        return replace(
            self._opening,
            game=place.game,
            preferences=referee.preferences,
            resumed=resumed,
            aside=tuple(records.values()),
            offer=place.offer,
            bookmark=place.bookmark,
            progress={player: dict(made) for player, made in referee.progress.items()},
            bad_holes=self._health.listed,
            sensing=False,
        )

    def advance(self, t: float) -> list[View]:
        """Runs the timers that are due by `t`. Returns the Views that they produce."""
        views = []
        while (due := self.deadline) is not None and due <= t:
            self._now = max(self._now, due)
            if due in self._timers and due == self._referee.goes_on_at:
                self._referee.stop_waiting()
                self._command(events.Press("next"))
            reported = due == self._tracker.deadline and self._review()
            hands_before, own_timer = self._hands, due in self._timers
            self._watch()
            # Most of the tracker's timers only confirm what is lit already.
            if reported or own_timer or not _look_alike(hands_before, self._hands):
                views += self._redraw()
        return views

    def handle(self, t: float, event: Event) -> list[View]:
        """Takes in one event. Returns the Views up to and including its own."""
        views = self.advance(t)
        self._now = max(self._now, t)
        match event:
            case events.Edge(hole, filled):
                self._edge(hole, filled)
            case events.Sensed(pegs):
                self._sensed(pegs)
            case events.Gap():
                self._sensing = False
                self._tracker.gap()
                self._referee.lose_sight(self._now)
            case _:
                self._command(event)
        self._watch()
        return views + self._redraw()

    def _command(self, event: events.Choice | events.Push | events.Answer) -> None:
        """Takes a command or a verdict. Either may change what the lights ask for."""
        referee = self._referee
        attempt, activity = referee.attempt, referee.activity
        if isinstance(event, events.Answer):
            referee.advice.learn(event)
        else:
            carry_out(referee, self._now, self._hands, event)
        new_set_up = referee.activity.kind == "setting-up" and referee.activity is not activity
        self._decided(afresh=new_set_up or referee.attempt is not attempt)
        new_target = referee.activity.to is not None and referee.activity.to != activity.to
        if self._sensing and (new_set_up or new_target):
            # The pegs may be there already.
            self._review()

    def _edge(self, hole: int, filled: bool) -> None:
        wood, bit = self._wood, 1 << hole
        pegs = wood.pegs | bit if filled else wood.pegs & ~bit
        if not self._sensing or hole >= wood.board.size:
            return
        self._health.heard(pegs ^ wood.pegs)
        wood.pegs, number = pegs, wood.numbers.get(hole)
        if number is None or not self._tracker.edge(self._now, number, filled):
            return
        # A sensor that chatters is nobody's touch.
        if not self._hands.faults >> number & 1:
            self._referee.touch(self._now)

    def _sensed(self, pegs: int) -> None:
        referee, wood, first = self._referee, self._wood, self._first_look
        self._sensing, self._first_look = True, False
        pegs &= wood.board.full
        self._health.heard(pegs ^ wood.pegs)
        wood.pegs, pegs = pegs, wood.in_game(pegs)
        if first:
            referee.first_sight(pegs)
            self._decided()
        self._observe(self._tracker.sensed(self._now, pegs))
        no_game_yet = not (referee.attempt.node.jumps or referee.activity.to)
        if first and no_game_yet and self._far_from_the_game():
            referee.refill()

    def _review(self) -> bool:
        """Has the tracker read the pegs. Returns whether it had anything to report."""
        observations = self._tracker.review(self._now)
        self._observe(observations)
        return bool(observations)

    def _observe(self, observations: list[Observation]) -> None:
        for observation in observations:
            start = self._referee.attempt.node.game.start
            self._referee.observe(self._now, observation)
            if self._referee.attempt.node.game.start != start:
                # Another game is on the board now, and any further reports are of the one before.
                break
        if observations:
            self._decided()

    def _far_from_the_game(self) -> bool:
        hands, _ = self._tracker.hands(self._now)
        return bool(hands.extra) or hands.scattered

    def _decided(self, *, afresh: bool = False) -> None:
        """Tells the tracker what the referee has decided."""
        referee = self._referee
        referee.judge(self._now)
        node = referee.attempt.node
        if node.game.board is not self._tracker.board:
            if self._opening.wood is None:
                # The simulator's board takes the shape of each game, with new sensors and the pegs in place.
                self._wood = Wood(node.game.board, node.game.board, node.position)
                self._health = Health(self._wood, 0, events.Bookmark())
            self._wood.lay(node.game.board)
            self._tracker = self._new_tracker()
        if afresh:
            referee.forget_reports()
        self._tracker.expect(referee.expected, afresh=afresh)

    def _new_tracker(self) -> Tracker:
        opening, wood, health = self._opening, self._wood, self._health
        return Tracker(
            self._referee.expected,
            wood.in_game(wood.pegs),
            opening.timings,
            listed=wood.in_game(health.listed),
            silent=wood.in_game(health.silent),
            trusted=opening.trusted,
            listener=self._listener,
        )

    def _place(self) -> events.PlaceChanged:
        attempts = self._referee.attempts
        return events.PlaceChanged(
            attempts.chosen, attempts.offer, self._health.marked(self._referee.bookmark())
        )

    def _redraw(self) -> list[View]:
        """The View, if it is a new one."""
        view = self._draw()
        if view == self.view and (view.stopwatch.since is None) == (self.view.stopwatch.since is None):
            return []
        self.view = view
        return [view]

    def _watch(self) -> None:
        """Lets the referee answer the hands as they are now, and sets the timers."""
        referee, tracker, health, now = self._referee, self._tracker, self._health, self._now
        self._hands, flash = tracker.hands(now)
        next_look = referee.watch(now, self._hands, self._sensing)
        self._timers = (flash, next_look, referee.goes_on_at if self._sensing else None)
        if tracker.expect(referee.expected):
            self._hands, _ = tracker.hands(now)
        health.found(tracker.silent)
        self.deadline = earliest(tracker.deadline, *self._timers)

    def _draw(self) -> View:
        health, hands = self._health, self._hands
        around = Surroundings(self._sensing, self._wood.board, health.outside, health.suspects(hands.faults))
        return draw(self._now, self._referee, hands, around, self._narrator)


def _look_alike(before: Hands, hands: Hands) -> bool:
    """Whether two moments give the same View. How long a peg has been held does not show."""
    return before._replace(held_since=hands.held_since) == hands
