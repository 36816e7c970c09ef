"""Someone at a wooden board with no screen: pegs, two buttons and the lights."""

from dataclasses import replace
from functools import cache

from pegboard.coach import Coach
from pegboard.engine.engine import Engine
from pegboard.engine.events import Opening, Preferences, ProgressChanged, Push, edges
from pegboard.rules import Game, board_named, holes_in, mask_of

_coach = cache(Coach)


@cache
def _answer(question):
    """The long lessons pass through the same positions, and searching each takes most of a test's time."""
    return replace(_coach().colleague().first_answer(question), final=True)


class Learner:
    """Holes are the wood's. The coach builds no table, as on a first evening."""

    def __init__(self, wood="english", player="guest", **opening):
        self.wood = board_named(wood)
        game = Game.from_options(wood)
        self.engine = Engine(Opening(game, Preferences(player=player), wood=self.wood, **opening))
        self.pegs, self.t, self.touches = game.start, 0.0, 0
        self.views, self.progress = [], {}

    @property
    def view(self):
        return self.engine.view

    @property
    def card(self):
        return self.view.card and (self.view.card.name, self.view.card.step)

    def send(self, event):
        self._saw(self.engine.handle(self.t, event))
        return self

    def _saw(self, views):
        self.views += views
        for change in self.engine.take_changes():
            if isinstance(change, ProgressChanged):
                self.progress.setdefault(change.player, {})[change.key] = change.value
        if questions := self.engine.questions:
            self.send(replace(_answer(questions[0]), question=questions[0]))

    def wait(self, seconds):
        end = round(self.t + seconds, 6)
        while (due := self.engine.deadline) is not None and due <= end:
            self.t = due
            self._saw(self.engine.advance(due))
        self.t = end
        return self

    def press(self, buttons):
        return self.send(Push(buttons)).wait(0.7)

    def choose(self, item):
        """Opens the menu, steps to an item and chooses it."""
        self.press("both")
        for _ in range(self.view.menu.count):
            if self.view.menu.item == item:
                return self.press("hint")
            self.press("undo")
        raise AssertionError(f"the menu has no {item}")

    def go_on(self):
        """Waits, with no press, until the next set-up lights, and sets it up."""
        for _ in range(30):
            if self.wait(1).view.phase != "won":
                return self.obey()
        raise AssertionError("nothing came after the win")

    def touch(self, holes):
        for hole in holes:
            before, self.pegs, self.touches = self.pegs, self.pegs ^ 1 << hole, self.touches + 1
            self.send(*edges(before, self.pegs)).wait(0.5)
        return self

    def play(self, jumps):
        for jump in map(self.wood.jump, jumps.split()) if isinstance(jumps, str) else jumps:
            assert jump.legal(self.pegs)
            self.touch((jump.origin, jump.landing, jump.over))
        return self

    def lit(self, *roles):
        view = self.view
        places = view.game.board.placed_on(self.wood)
        holes = mask_of(places[hole] for hole, role in view.lights.items() if role in roles)
        return holes | (view.outside if "remove" in roles else 0)

    def named(self, *roles):
        return " ".join(self.wood.names(self.lit(*roles)))

    def obey(self):
        """Waits for any show to end, then empties the pink holes and fills the green."""
        self.wait(3.5)
        return self.touch([*holes_in(self.lit("remove") & self.pegs), *holes_in(self.lit("place"))]).wait(0.5)

    def lit_jump(self):
        origin, landing = (self.lit(role).bit_length() - 1 for role in ("hint", "destination"))
        return self.wood.between(origin, landing) if origin >= 0 else None

    @property
    def cheered(self):
        return bool(self.view.cue and self.view.cue.kind == "won")
