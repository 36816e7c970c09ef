"""One thread owns the rig, the engine and the strip. In each turn the lights go out first."""

import threading
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from pegboard.board.daemon.mailbox import Mailbox
from pegboard.board.daemon.pairing import Offer, Pairing
from pegboard.board.daemon.recent import Recent
from pegboard.board.daemon.senses import Senses
from pegboard.board.daemon.shutdown import Shutdown
from pegboard.board.devices.rig import Rig
from pegboard.board.devices.wiring import Wiring
from pegboard.board.lights import DARK, LightSettings, Painter
from pegboard.engine.engine import Engine
from pegboard.engine.events import (
    Answer,
    Change,
    Colour,
    Command,
    Edge,
    Event,
    Gap,
    GoTo,
    NewGame,
    Opening,
    PairAsked,
    Press,
    Problem,
    Push,
    Question,
    Retry,
    SetBrightness,
    ShutDown,
    Snapshot,
    View,
)
from pegboard.engine.events.wood import check_fit
from pegboard.errors import Refused

#: Seconds. The loop looks at its parts' problems at least this often.
LONGEST_WAIT = 1.0


class Station(NamedTuple):
    """A board's electronics, and how they are wired to its holes."""

    rig: Rig
    wiring: Wiring
    #: Reads back the colour of each hole, where that can be done.
    shown: Callable[[], tuple[Colour, ...]] | None = None
    #: Makes the board of another shape that a View calls for, as only a simulator can.
    rebuild: Callable[[View], "Station"] | None = None
    #: Turns the Pi off without waiting, where that is allowed. It may raise `HardwareError`.
    shut_down: Callable[[], None] | None = None


class Turn(NamedTuple):
    """What went into the engine at one moment, and what came out."""

    t: float
    events: Sequence[Event]
    views: Sequence[View]
    brightness: float
    changes: Sequence[Change] = ()
    #: A sentence of the daemon's own, about pairing or switching off.
    announcement: str = ""


class Outlet(Protocol):
    """Something that keeps or reports the play. It is called on the scan thread, and must never wait."""

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What is out of order now."""

    def note(self, turn: Turn) -> None:
        """Takes a turn, after its lights have gone out. The last one of a run may be empty."""


class Adviser(Protocol):
    """The coach, whose answers arrive in the mailbox."""

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What is out of order now."""

    @property
    def building(self) -> float | None:
        """From 0 to 1, while a table is being built."""

    def ask(self, questions: Sequence[Question]) -> None:
        """Replaces the open questions, without waiting."""


class Daemon:
    """Implements `Controller` for any thread. `step` and `close` belong to the scan thread."""

    def __init__(
        self,
        opening: Opening,
        station: Station,
        lights: LightSettings,
        mailbox: Mailbox,
        coach: Adviser,
        outlets: Sequence[Outlet] = (),
        clock: Callable[[], float] = time.perf_counter,
        offer: Offer | None = None,
    ) -> None:
        """The pegs are unknown until the first scan, so `opening.sensing` must be False."""
        self._engine = Engine(opening)
        self._painter = Painter(lights)
        self._brightness = lights.brightness
        self._mailbox, self._coach, self._outlets, self._clock = mailbox, coach, outlets, clock
        self._problems: tuple[Problem, ...] = ()
        self._asked: tuple[Question, ...] = ()
        self._frame_due: float | None = 0.0
        self._asleep = False
        self._wood = opening.wood
        self._shutdown, self._pairing = Shutdown(station.shut_down), Pairing(offer)
        self._recent = Recent(opening)
        self._watchers: tuple[Callable[[], None], ...] = ()
        self._watchers_lock = threading.Lock()
        self._fit(station)
        view = self._engine.view
        self._colours: tuple[Colour, ...] = (DARK,) * view.game.board.size
        self._snapshot = Snapshot(view, self._colours, self._brightness, can_shut_down=self._shutdown.allowed)
        self._pass_on(0.0, (), [view])
        self._began = clock()

    def send(self, *commands: Command) -> bool:
        """Queues all the commands or none, without waiting. False means that the queue is full.

        Raises `Refused` if one of them cannot be carried out.
        """
        for command in commands:
            self._check(command, self._snapshot)
        return self._mailbox.send(*commands)

    def snapshot(self) -> Snapshot:
        """The latest state."""
        return self._snapshot

    def now(self) -> float:
        """Seconds since the start, to the microsecond that a trace keeps."""
        return round(self._clock() - self._began, 6)

    def recent_trace(self) -> str:
        """The last minutes of play, as a trace with no names in it."""
        return self._recent.trace(self.now())

    def watch(self, changed: Callable[[], None]) -> Callable[[], None]:
        """Has the scan thread call `changed` at each new snapshot. Returns the function that stops it."""

        def stop() -> None:
            with self._watchers_lock:
                self._watchers = tuple(watcher for watcher in self._watchers if watcher is not changed)

        with self._watchers_lock:
            self._watchers += (changed,)
        return stop

    def step(self, longest: float | None = None) -> None:
        """Waits for a scan, a frame or a deadline, but for at most `longest` seconds, and deals with it."""
        scan = self._station.rig.read(self._wait(longest), self._asleep)
        now = self.now()
        events = self._senses.events(now, scan)
        if self._pairing.holes and any(isinstance(event, Push) for event in events):
            # The button only puts the pairing lights out.
            self._pairing.withdraw()
            events = [event for event in events if not isinstance(event, Push)]
        self._turn(now, events)
        # One of each at a time, so that a flood of them cannot hold up a scan.
        if self._mailbox.answers:
            self._turn(self.now(), [self._mailbox.answers.popleft()])
        if self._mailbox.commands:
            self._obey(self._mailbox.commands.popleft())
        self._follow_shutdown()
        self._follow_pairing()
        self._publish()

    def close(self) -> None:
        """Darkens the strip, frees the rig, and lets the outlets have the last moments."""
        self._release()
        now = self.now()
        views = self._engine.advance(now)
        # A gap has the engine bank its clock. Only the store hears of this one, as the run is over.
        self._engine.handle(now, Gap())
        self._pass_on(now, (), views)

    def _check(self, command: Command, snapshot: Snapshot) -> None:
        if isinstance(command, ShutDown) and not snapshot.can_shut_down:
            raise Refused("only the installed service on a Pi can shut down. Stop this program instead.")
        if self._station.rebuild:
            return
        if isinstance(command, NewGame | Retry):
            game = command.game if isinstance(command, NewGame) else command.record.game
            check_fit(game, self._wood or snapshot.view.game.board)
        # With no lights and no pegs to answer them, these would pile up unseen and all act at once.
        if isinstance(command, Press | NewGame | GoTo | Retry) and not snapshot.view.sensing:
            causes = (problem.text for problem in snapshot.problems if problem.part == "scanner")
            raise Refused(
                f"nothing was done: {next(causes, 'the board has not answered yet. Try again in a moment.')}"
            )

    def _fit(self, station: Station) -> None:
        self._station = station
        self._senses = Senses(station.wiring)
        self._lit: tuple[Colour, ...] = ()
        self._mailbox.connect(station.rig.wake)

    def _release(self) -> None:
        self._mailbox.connect(None)
        self._station.rig.close()

    def _wait(self, longest: float | None) -> float:
        if self._mailbox.answers or self._mailbox.commands:
            return 0.0
        now, wait = self.now(), LONGEST_WAIT if longest is None else min(longest, LONGEST_WAIT)
        buttons = self._senses.buttons
        countdown_due = self._shutdown.deadline(buttons.both_since)
        for due in (self._frame_due, self._engine.deadline, buttons.deadline, countdown_due):
            if due is not None:
                # The clock is read in microseconds, so it may have to pass a deadline by one to meet it.
                wait = min(wait, due - now + 1e-6)
        return max(wait, 0.0)

    def _obey(self, command: Command) -> None:
        now = self.now()
        if isinstance(command, SetBrightness):
            self._brightness = min(1.0, max(0.0, command.brightness))
            self._painter.touch(now)
            self._paint(now)
            self._pass_on(now, (), ())
        elif not isinstance(command, ShutDown):
            self._turn(now, [command])
        elif not self._shutdown.certain:
            self._shutdown.begin(now)
            self._announce(now, "Switching off.")

    def _follow_shutdown(self) -> None:
        shutdown, both_since = self._shutdown, self._senses.buttons.both_since
        was_counting = shutdown.since is not None
        if not was_counting and both_since is None:
            return
        now = self.now()
        shutdown.advance(now, both_since)
        if shutdown.since is not None and not was_counting:
            self._announce(now, "Keep holding both buttons to switch off.")
        elif shutdown.since is None and was_counting:
            menu = self._engine.view.menu
            self._announce(now, menu.text if menu else "Still on.")

    def _follow_pairing(self) -> None:
        pairing = self._pairing
        if pairing.holes or pairing.problems:
            now, lit = self.now(), pairing.holes
            sentence = pairing.advance(now, self._engine.view)
            if pairing.holes != lit:
                self._announce(now, sentence)

    def _announce(self, now: float, sentence: str) -> None:
        """Shows that a countdown or an offer to pair has begun or ended, and has the voice say so."""
        self._painter.touch(now)
        self._paint(now)
        self._pass_on(now, (), (), sentence)

    def _turn(self, now: float, events: Sequence[Event]) -> None:
        due = self._engine.deadline
        if not events and (due is None or now < due):
            if self._frame_due is not None and now >= self._frame_due:
                self._paint(now)
            return
        views: list[View] = []
        board = self._engine.view.game.board
        try:
            for event in events:
                views += self._engine.handle(now, event)
            views += self._engine.advance(now)
            if self._station.rebuild and self._engine.view.game.board is not board:
                self._release()
                self._fit(self._station.rebuild(self._engine.view))
            # Pegs wake the painter through the View, which leaves a chattering sensor out.
            if any(not isinstance(event, Answer | Edge) for event in events):
                self._painter.touch(now)
            self._paint(now)
        finally:
            # Should the engine ever fail, the trace must still show the event that did it.
            self._pass_on(now, events, views)
        self._recent.make_room(now, self._engine, self._senses.pegs)
        if (questions := self._engine.questions) != self._asked:
            self._asked = questions
            self._coach.ask(questions)

    def _paint(self, now: float) -> None:
        view = self._engine.view
        if self._shutdown.since is not None:
            frame = self._painter.count_down(view, self._shutdown.since, now, self._brightness)
        elif self._pairing.holes:
            frame = self._painter.only(view, self._pairing.holes, self._brightness)
        else:
            frame = self._painter.paint(view, now, self._problems, self._brightness)
        self._frame_due, self._asleep, self._colours = frame.due, frame.asleep, frame.colours
        if frame.on_wood != self._lit:
            self._lit = frame.on_wood
            self._station.rig.show(self._station.wiring.pixels(frame.on_wood))

    def _pass_on(
        self, now: float, events: Sequence[Event], views: Sequence[View], announcement: str = ""
    ) -> None:
        changes = self._engine.take_changes()
        self._recent.note(now, events)
        for outlet in self._outlets:
            outlet.note(Turn(now, events, views, self._brightness, changes, announcement))
        if PairAsked() in changes:
            self._announce(now, self._pairing.open(now, self._engine.view))

    def _publish(self) -> None:
        problems = self._station.rig.problems + self._coach.problems
        problems += self._shutdown.problems + self._pairing.problems
        for outlet in self._outlets:
            problems += outlet.problems
        if problems != self._problems:
            self._problems = problems
            self._paint(self.now())
        old, view, building = self._snapshot, self._engine.view, self._coach.building
        colours = self._station.shown() if self._station.shown else self._colours
        state = (colours, self._brightness, problems, building)
        if view is not old.view or state != (old.colours, old.brightness, old.problems, old.building):
            self._snapshot = Snapshot(view, *state, old.can_shut_down)
            for changed in self._watchers:
                changed()
