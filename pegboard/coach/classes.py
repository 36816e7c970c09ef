"""Position classes: the parities that no jump changes. They are what the three-colouring proves."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from pegboard.rules import Board, Goal, mask_of


class LinearMap:
    """XORs together one value for each peg of a position, a byte at a time."""

    def __init__(self, values: Sequence[int]) -> None:
        self.values = tuple(values)
        self._tables = []
        for first in range(0, len(values), 8):
            table = [0]
            for value in values[first : first + 8]:
                table += [entry ^ value for entry in table]
            self._tables.append(table)

    def __call__(self, pegs: int) -> int:
        result = 0
        for table in self._tables:
            result ^= table[pegs & 255]
            pegs >>= 8
        return result


@lru_cache(maxsize=16)
def mirrors(board: Board) -> tuple[LinearMap, ...]:
    """Each symmetry of the board, as a map from position to position."""
    return tuple(LinearMap([1 << hole for hole in image]) for image in board.symmetries)


class Classes:
    """The classes of one board.

    Every position can be turned, by XOR with jumps, into exactly one that has pegs only in the `fixed`
    holes. That remainder, with one bit for each fixed hole, is the number of its class.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        jumps_through = Counter(hole for jump in board.jumps for hole in jump)
        #: Holes that take part in the fewest jumps come first. The order is part of the table format.
        self.order = sorted(range(board.size), key=lambda hole: jumps_through[hole])
        basis: list[int] = []
        for jump in board.jumps:
            if row := _reduce(sum(1 << self.order.index(hole) for hole in jump), basis):
                basis = sorted([*basis, row], reverse=True)
        leading = {row.bit_length() - 1 for row in basis}
        places = [place for place in range(board.size) if place not in leading]
        self.fixed = [self.order[place] for place in places]
        remainders = [_reduce(1 << self.order.index(hole), basis) for hole in range(board.size)]
        #: The class of a position.
        self.of = LinearMap([sum((r >> p & 1) << bit for bit, p in enumerate(places)) for r in remainders])

    def example(self, number: int) -> int:
        """A position of this class."""
        return mask_of(hole for bit, hole in enumerate(self.fixed) if number >> bit & 1)


def _reduce(row: int, basis: Sequence[int]) -> int:
    for other in basis:
        row = min(row, row ^ other)
    return row


@lru_cache(maxsize=16)
def classes(board: Board) -> Classes:
    """The classes of a board, worked out once."""
    return Classes(board)


#: Positions with this many pegs or fewer can be listed. On the named boards, every class has some.
FEW = 3


@lru_cache(maxsize=16)
def _few_pegs(board: Board, most: int) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for count in range(1, most + 1):
        for pegs in map(sum, combinations([1 << hole for hole in range(board.size)], count)):
            found.setdefault(classes(board).of(pegs), []).append(pegs)
    return found


def finishes(board: Board, goal: Goal, pegs: int) -> list[int]:
    """The positions of this one's class that meet the goal, which is exact or has `FEW` pegs at most."""
    of = classes(board).of
    if goal.target:
        return [goal.target] if of(goal.target) == of(pegs) else []
    return _few_pegs(board, goal.most).get(of(pegs), [])


def class_allows(board: Board, goal: Goal, pegs: int) -> bool:
    """Whether a position of this class can meet the goal. If none can, the game is lost."""
    return (not goal.target and goal.most > FEW) or bool(finishes(board, goal, pegs))
