"""What can still be made of a position: the fewest pegs that can be left, and the pegs beyond help."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pegboard.coach.beam import beam
from pegboard.coach.classes import FEW, class_allows
from pegboard.coach.effort import TASTES
from pegboard.coach.judge import Judge
from pegboard.coach.levels import level_of, next_level
from pegboard.engine.events import Question
from pegboard.rules import Board, Game, Goal, Jump, mask_of

#: With so many pegs or fewer, every stranded peg is found. With more, the search stops at a level this wide.
ALWAYS_COMPLETE = 14
_WIDEST_LEVEL = 20_000
#: Searches that mostly find the best finish, and then one that tries every line if they fit.
_SEARCHES = ((30, TASTES[0]), (300, TASTES[1]), (3_000, TASTES[0]), (200_000, None))
#: From so few pegs, trying every line at once is mostly the quickest.
_SMALL, _SMALL_SEARCH = 17, (3_000, None)
#: Positions whose best finish is remembered, at about 300 bytes each.
_MOST_KEPT = 4_000


class Finish(NamedTuple):
    """The line that leaves the fewest pegs, of those that were found."""

    jumps: tuple[Jump, ...]
    left: int
    #: Whether no line leaves fewer.
    proved: bool

    @property
    def best(self) -> int | None:
        """The fewest pegs that can be left, if that is known."""
        return self.left if self.proved else None


def stranded_pegs(board: Board, pegs: int, line: Sequence[Jump] = ()) -> int:
    """The pegs that are proved to take part in no jump of any line of play. A known `line` saves time."""
    # A peg has been moved or captured exactly if its hole has been empty.
    unused, level = pegs & ~mask_of(hole for jump in line for hole in jump), level_of([pegs])
    while unused and len(level):
        if len(level) > _WIDEST_LEVEL and pegs.bit_count() > ALWAYS_COMPLETE:
            return 0
        level = next_level(board, level)
        unused &= int(np.bitwise_and.reduce(level))
    return unused


class Salvage:
    """Finds best finishes, and keeps to a line once it has found one."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._known: dict[tuple[Board, int], Finish] = {}

    def finish(self, board: Board, pegs: int, build: bool) -> Finish:
        """With `build`, it is proved on any board whose tables build themselves."""
        known = self._known.get((board, pegs))
        if known and known.proved:
            return known
        if not board.legal_jumps(pegs):
            return Finish((), pegs.bit_count(), True)
        jumps, proved = self._find(board, pegs, known.jumps if known else (), build)
        left = pegs.bit_count() - len(jumps)
        if len(self._known) > _MOST_KEPT:
            self._known.clear()
        for played, position in enumerate(board.positions(pegs, jumps)):
            old = self._known.get((board, position))
            if not old or (left, not proved) < (old.left, not old.proved):
                self._known[board, position] = Finish(jumps[played:], left, proved)
        return Finish(jumps, left, proved)

    def _floor(self, board: Board, pegs: int) -> int:
        """No line leaves fewer pegs than the class allows, or than the best from a jump earlier."""
        by_class = next(most for most in range(1, FEW + 2) if class_allows(board, Goal(most), pegs))
        earlier = (self._known.get((board, pegs ^ j.mask)) for j in board.legal_jumps(board.full ^ pegs))
        return max([by_class, *(finish.left for finish in earlier if finish and finish.proved)])

    def _find(
        self, board: Board, pegs: int, line: tuple[Jump, ...], build: bool
    ) -> tuple[tuple[Jump, ...], bool]:
        judge, floor = self._judge, self._floor(board, pegs)

        def one_fewer() -> Question:
            return Question(board, Goal(pegs.bit_count() - len(line) - 1), pegs)

        searches = (_SMALL_SEARCH, *_SEARCHES) if pegs.bit_count() <= _SMALL else _SEARCHES
        for width, taste in searches:
            found = beam(Game(board, pegs, Goal(floor)), width, taste)
            line = max(line, found.jumps, key=len)
            if found.complete or one_fewer().goal.most < floor:
                return line, True
            if judge.tabled(one_fewer()) != "unknown":
                break
        while one_fewer().goal.most >= floor and (verdict := judge.tabled(one_fewer(), build)) != "lost":
            if verdict == "unknown" or not (better := judge.solution(one_fewer(), build)):
                return line, False
            line = tuple(better)
        return line, True
