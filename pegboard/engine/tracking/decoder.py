"""Follows hands by keeping several stories of what happened, and deciding late.

A sensor knows only whether its hole is filled. People lift, land and capture in any order, knock pegs off,
carry magnets over empty holes and change their minds, so a single touch rarely says what it means. The
touches that come after it usually do. The decoder therefore never settles on one reading. It is a beam
search, as in speech recognition:

1. A *story* is one account of every touch so far: the jumps that were played, and a reason, or *oddity*, for
   each hole that differs from the game. (story.py)
2. A new touch extends every story in each way that it could be meant. (acts.py, moves.py, playing.py)
3. Each of those *acts* has a cost, which says how surprising it is. Timing changes a cost, and never rules a
   story out. (costs.py)
4. A story's *rank* is the sum of its costs, and a little more for each oddity that is still waiting to be put
   right. So a story that the pegs show exactly has a head start.
5. Stories that have come to the same state are merged, and only the best few are kept.

The lights follow the best story at once. The referee hears of a jump when the pegs show it, and if a better
story turns up later, that report is withdrawn. (record.py)

An example. There are pegs in b3 and c3, with a3 and d3 empty. The player takes both pegs off and jumps c3-a3,
but on the way the peg's magnet passes over d3.

    touch      best story                         rank    nearest rival                       rank
    lift b3    b3 is in hand                        10
    lift c3    both are in hand                     20    a jump into a dead hole               60
    drop d3    b3-d3, with its capture first        10    the peg in d3 means nothing           92
    lift d3    a magnet passed over d3              42    b3-d3, and lifted again at once       70
    drop a3    a magnet passed, and then c3-a3      32

For a moment the board believes in b3-d3. Had it settled on that, the landing in a3 would be an illegal move.
But it has kept the unlikely rival too, which takes over at the next touch, and nothing flashes.

Some stories begin outside the touches. When the lights ask for a position, one story is there already, with
the holes that differ marked as asked for. (requests.py) When the pegs may be choosing another game, one story
is in that game. (starts.py) After a gap in sensing, there are stories of what was played unseen. (gaps.py)
"""

from collections.abc import Callable, Iterable
from operator import attrgetter

from pegboard.engine.tracking import acts, costs
from pegboard.engine.tracking.holes import Holes, count
from pegboard.engine.tracking.scene import Scene
from pegboard.engine.tracking.sensors import Touch
from pegboard.engine.tracking.story import Start, Story

#: How many stories are kept of the game on the board, and of all other games.
_MOST_IN_THIS_GAME, _MOST_IN_OTHER_GAMES = 12, 4
#: So many of the best stories of each kind are also extended in far-fetched ways, which take longer to find.
_LEADING_IN_THIS_GAME, _LEADING_IN_OTHER_GAMES = 4, 1

_rank = attrgetter("rank")


class Decoder:
    """The stories that are still worth keeping, each list with its best first."""

    def __init__(self, scene: Scene, story: Story) -> None:
        self._scene = scene
        #: The game on the board, and the sensors that the board takes to be silent.
        self.start: Start = story.step.start
        self.silent: Holes = story.silent
        self.in_this_game: list[Story] = [story]
        self.in_other_games: list[Story] = []
        #: All of them together.
        self.stories: list[Story] = [story]
        #: The story that the lights follow, which is the best believable one.
        self.lead = story

    @property
    def believable(self) -> list[Story]:
        """The stories that change neither the game nor a sensor's standing, with the lead first."""
        return [story for story in self.in_this_game if self._blames_no_more(story)]

    @property
    def favourite(self) -> Story:
        """The best story, unless that gives the game up when a dead sensor would do nearly as well."""
        best, own = self.stories[0], self.in_this_game[0]
        dead = own.silent & ~self.silent & ~self._scene.sensors.pegs
        keeps_the_game = dead and own.calm and own.rank < best.rank + costs.CLOSE
        return own if keeps_the_game and self._leaves_the_game(best) else best

    def is_close(self, story: Story) -> bool:
        """Whether a story is ahead of the lead, or so little behind it that it may yet take over."""
        return story.rank < self.lead.rank + costs.CLOSE

    def read(self, touch: Touch, newcomers: Iterable[Story] = ()) -> None:
        """Extends every story by a touch. The `newcomers` are further stories that begin just before it."""
        scene, found = self._scene, []
        for place, story in enumerate(self.in_this_game):
            found += acts.meanings(scene, story, touch, leading=place < _LEADING_IN_THIS_GAME)
        for place, story in enumerate([*self.in_other_games, *newcomers]):
            found += acts.meanings(scene, story, touch, leading=place < _LEADING_IN_OTHER_GAMES)
        self._keep_the_best(found)
        if self.in_this_game[0].oddities or self.lead.oddities:
            close = filter(self.is_close, self.believable)
            self.add(earlier for story in close for earlier in acts.rebuilt(scene, story))

    def weigh_coincidences(self) -> None:
        """Pegs seldom show a story exactly by chance, so one that they do show speaks against the others."""
        if not self.lead.oddities and self.stories[0] is not self.lead:
            self.change_all(self._if_nothing_is_wrong)
        exact = next((story for story in self.believable if story.calm), None)
        if exact and exact.rank <= self.in_this_game[0].rank + costs.CLOSE:
            self.change_all(lambda story: _after_a_coincidence(story, exact))

    def add(self, stories: Iterable[Story]) -> None:
        """Takes in stories that no touch led to. They win a tie with the others."""
        if new := list(stories):
            self._keep_the_best([*new, *self.stories])

    def put_first(self, stories: Iterable[Story]) -> None:
        """Takes in stories that the pegs or the lights leave no doubt of, ahead of all the others."""
        for story in stories:
            cheapest = min(self.stories[0].cost, self.lead.cost)
            self.add([story.costing(cheapest - 1 - story.cost)])

    def rest(self) -> None:
        """The hands have left the board, which speaks for a close rival in which nothing is under way."""
        lead, price = self.lead, costs.LEFT_UNFINISHED.cost
        rivals = (story for story in self.stories if story.silent == lead.silent)
        if not lead.calm and any(rival.calm and rival.rank < lead.rank + price for rival in rivals):
            self.change_all(lambda story: story if story.calm else story.costing(price))

    def change_all(self, change: Callable[[Story], Story]) -> None:
        """Applies some news to every story."""
        self._keep_the_best([change(story) for story in self.stories])

    def believe(self, story: Story) -> None:
        """Takes a story's game for the one on the board, and its silent sensors for silent."""
        other_games = [other for other in self.in_other_games if other.step.start is story.step.start]
        self.start, self.silent = story.step.start, story.silent
        self._keep_the_best([story, *self.in_this_game, *other_games])

    def _blames_no_more(self, story: Story) -> bool:
        return not story.silent & ~self.silent

    def _if_nothing_is_wrong(self, story: Story) -> Story:
        """A story that would leave the game or blame a sensor loses ground when the lead needs neither."""
        head_start = self.lead.rank - story.rank
        if self._leaves_the_game(story):
            # However far ahead it was, it does not stay there unless the pegs show it too.
            return story.costing(max(costs.NOTHING_WRONG.cost, 0 if story.calm else head_start))
        blames = story.step.start is self.start and head_start > 0
        return story.costing(costs.NOTHING_WRONG.cost) if blames else story

    def _leaves_the_game(self, story: Story) -> bool:
        return story.step.start is not self.start and story.step.start.kind == "midway"

    def _keep_the_best(self, stories: list[Story]) -> None:
        stories.sort(key=_rank)
        this_game = [story for story in stories if story.step.start is self.start]
        other_games = [story for story in stories if story.step.start is not self.start]
        self.lead = lead = next(filter(self._blames_no_more, this_game), this_game[0])
        self.silent = lead.silent
        # A game is not given up merely because another is ahead, so its stories only compete with each other.
        self.in_this_game = _merged(this_game, this_game[0].rank, _MOST_IN_THIS_GAME)
        self.in_other_games = _merged(other_games, stories[0].rank, _MOST_IN_OTHER_GAMES)
        if not any(story is lead for story in self.in_this_game):
            self.in_this_game.append(lead)
        self.stories = sorted([*self.in_this_game, *self.in_other_games], key=_rank)


def _after_a_coincidence(story: Story, exact: Story) -> Story:
    """When the pegs show one story exactly, a rival in which they are in a muddle grows less likely."""
    muddled = story.holes(costs.SPILLED, costs.TO_UNDO, costs.SPARE, costs.MISPLACED, costs.ROLLED)
    # A loop with its captures still on looks exactly like a peg put back, and that is no coincidence.
    if exact.act in (costs.CAPTURE, costs.LANDING) and story.holes(costs.TO_CAPTURE):
        muddled |= story.holes(costs.TO_CAPTURE, costs.IN_HAND)
    return story.costing(costs.COINCIDENCE.cost * count(muddled)) if muddled else story


def _merged(stories: list[Story], best_rank: int, most: int) -> list[Story]:
    """The best few of some sorted stories. Of those in the same state, only the best can ever win."""
    kept: dict[object, Story] = {}
    for story in stories:
        if len(kept) == most or story.rank > best_rank + costs.HOPELESS:
            break
        kept.setdefault((story.position, story.silent, frozenset(story.oddities.items())), story)
    return list(kept.values())
