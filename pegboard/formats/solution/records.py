"""Reads jumps whose holes no dash joins: rows of a table, lists, sentences, and a hole with a direction.

No form has a pattern of its own. A text is cut down to its holes, and the board shows which of them are
the origin, the captured peg and the landing: those that make the most jumps.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, permutations
from typing import NamedTuple

from pegboard.formats.lines import Line
from pegboard.formats.solution.notations import Doubt, Look, Names, Written, names_in
from pegboard.formats.solution.remarks import sounds_like_a_remark

#: A text with more holes than this is no list of the 63 jumps that a game can have.
MAX_TOKENS = 3000

_NUMBER = r"(?<![0-9])(?<!\b[a-o])[0-9]{1,3}(?![0-9])"
_TOKENS: dict[Look, str] = {
    "grid": r"(?:(?<![^\W_])|(?<=[0-9]))[a-z][0-9]{1,3}(?![0-9])",
    "number": _NUMBER,
    "digits": _NUMBER,
    "pair": _NUMBER,
    "signed": rf"(?:(?<![\w)\]])-)?{_NUMBER}",
    "letter": r"(?<!\w)(?<!\w')[a-z](?!'?\w)",
    "hex": r"(?<!\w)(?<!\w')[0-9a-f](?!'?\w)",
}
_WAYS = {
    "u": "up upward upwards north n u ↑ ⬆ ^",
    "d": "down downward downwards south s d ↓ ⬇ v",
    "l": "left leftward leftwards west w l ← ⬅ <",
    "r": "right rightward rightwards east e r → ➡ >",
    "ul": "upleft northwest nw ↖",
    "ur": "upright northeast ne ↗",
    "dl": "downleft southwest sw ↙",
    "dr": "downright southeast se ↘",
}
_WAY = {word: way for way, words in _WAYS.items() for word in words.split()}
_STEPS = {"u": (0, -1), "d": (0, 1), "l": (-1, 0), "r": (1, 0)}
_SLANTS = {"ul": (-1, -1), "ur": (0, -1), "dl": (0, 1), "dr": (1, 1)}
_SPOKEN = {"u": "up", "d": "down", "l": "left", "r": "right"}
#: Other spellings, and what each is replaced by.
_SPELLINGS = (
    (r"[-=]+>", " "),
    ("\u2212", "-"),
    # This "left" is no direction.
    (r"\b(?:pegs|marbles) left\b|(?<=[0-9] )(?:peg|marble) left\b", "remain"),
    # Two coordinates that are run together with their letters: r1c3.
    (r"\b[rc]([0-9]{1,2})[rc](?=[0-9])", r" \1 "),
)
#: A row of a drawing in ones and noughts. No jump is written without a greater number or a word.
_ONES_AND_NOUGHTS = r"(?:[01](?![0-9])|[01]{3,16}(?![0-9])|[-\s,;|\[\]{}()])*"
#: A list of this many jumps is no accident, whatever else the text holds.
_LONG_LIST = 5
_MOST_RECORDS = 200


class _Record(NamedTuple):
    """What may be one jump: the tokens of a line, or a certain number of tokens."""

    line: int
    #: The words on its line, by which the lines of one list know each other.
    words: frozenset[str]
    tokens: Sequence[str]


def record_lines(lines: Sequence[Line]) -> list[Line]:
    """The lines in one spelling, without the rows of any drawing in ones and noughts."""
    # In n4 n2 n1 the letter is no column, as it is always the same.
    prefixes = [prefix for _, text in lines for prefix in re.findall(r"\b[a-p](?=[0-9])", text)]
    needless_prefix = len(prefixes) > 11 and len(set(prefixes)) == 1
    is_spread_out = any(re.fullmatch(r"[0-9]+,", text) for _, text in lines)
    found = []
    for number, text in lines:
        text = re.sub(r"\b[a-p](?=[0-9])", " ", text) if needless_prefix else text
        before, *after = re.split(r" ?[;%] | --? | [–—] ", text, maxsplit=1)
        if after and sounds_like_a_remark(after[0]) and re.search(r"\w", before):
            text = before
        for pattern, replacement in _SPELLINGS:
            text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
        # JSON may give each number a line of its own.
        is_one_number = is_spread_out and re.fullmatch(r"-?[01],?", text)
        if is_one_number or not re.fullmatch(_ONES_AND_NOUGHTS, text):
            found.append(Line(number, text))
    return found


class Tokens:
    """The lines cut down to what looks like holes. Coordinates are two tokens to a hole."""

    def __init__(self, lines: Sequence[Line], look: Look) -> None:
        hole = re.compile(_TOKENS[look], re.IGNORECASE)
        hole_or_word = re.compile(rf"({hole.pattern})|[^\W\d_]++(?![0-9])|[^\w\s]", re.IGNORECASE)
        self.holes: list[_Record] = []
        #: The same with the directions, each of which is a slash and its letters.
        self.holes_and_ways: list[_Record] = []
        for number, text in lines:
            if holes := hole.findall(text):
                words = frozenset(re.findall(r"[^\W\d_]{3,}", text.lower())).difference(_WAY)
                tokens = (token[1] or _way(token[0]) for token in hole_or_word.finditer(text))
                self.holes.append(_Record(number, words, holes))
                self.holes_and_ways.append(_Record(number, words, list(filter(None, tokens))))
        self.count = sum(len(record.tokens) for record in self.holes)


def _way(word: str) -> str:
    """A direction as a token, such as /u, or /dl for a chain. Any other word gives nothing."""
    word = word.lower()
    if word in _WAY:
        return f"/{_WAY[word]}"
    return f"/{word}" if re.fullmatch("[udlr]{2,9}", word) else ""


class _Columns(NamedTuple):
    """Where a record has each hole, and how many tokens a hole takes."""

    span: int
    origin: int
    landing: int
    over: int | None = None

    def step(self, record: _Record) -> Written:
        """What a record has in these columns."""
        origin, landing, over = (_name(record, n, self.span) for n in (self.origin, self.landing, self.over))
        return Written(record.line, origin, landing, over)

    def fit(self, record: _Record, names: Names) -> bool:
        """Whether the record has a jump's origin and landing in these columns."""
        origin, landing = _name(record, self.origin, self.span), _name(record, self.landing, self.span)
        return names.jump(origin, landing) is not None


def _name(record: _Record, column: int | None, span: int) -> str:
    return "" if column is None else ":".join(record.tokens[column : column + span])


def _columns(names: Names, records: Sequence[_Record], span: int) -> _Columns | None:
    """The columns that hold a jump in the most records."""
    votes: Counter[_Columns] = Counter()
    for record in records[:80]:
        columns = range(min(len(record.tokens) - span + 1, 5 * span))
        holes = [(n, hole) for n in columns if (hole := names.hole(_name(record, n, span))) is not None]
        for (first, origin), (second, landing) in permutations(holes, 2):
            if second - first >= span and (jump := names.jumps.get((origin, landing))):
                votes[_Columns(span, first, second)] += 1
                for third, hole in holes:
                    if hole == jump.over and min(abs(third - first), abs(third - second)) >= span:
                        votes[_Columns(span, first, second, third)] += 1
    # The captured peg counts as a column even where a fifth of the records have it wrong, to report those.
    allowance = max(votes.values(), default=0) // 5 + 0.5
    return max(votes, key=lambda each: votes[each] + (0 if each.over is None else allowance), default=None)


def _listed(records: Sequence[_Record], steps: Sequence[list[Written]], names: Names) -> list[Written]:
    """The steps of the records that belong to the list, and not to its title or to a drawing."""
    good = [n for n, found in enumerate(steps) if names.count_possible(found[:1])]
    sentences = [n for n in good if records[n].words]
    if len(sentences) >= _LONG_LIST and len({records[n].words for n in sentences}) < len(sentences):
        # Between sentences, rows of bare numbers are drawings.
        good = sentences
    if not good:
        return []
    wordings, sizes = Counter(records[n].words for n in good), {len(records[n].tokens) for n in good}
    lines_worded = Counter(record.words for record in records)

    def belongs(n: int) -> bool:
        """Whether a record is worded and sized like the list's, so that a slip in it must be reported."""
        words, size, amid = records[n].words, len(records[n].tokens), good[0] <= n <= good[-1]
        if words in wordings:
            lacks_a_hole = 1 < size < max(sizes) and (amid or names.look == "grid")
            return size in sizes or lacks_a_hole or (amid and bool(words))
        has_a_misspelt_word = lines_worded[words] == len(words) == 1
        return amid and bool(words) and (size in sizes or has_a_misspelt_word)

    usual, count = wordings.most_common(1)[0]
    has_usual_wording = 2 * count >= len(good)
    return [
        step._replace(doubt=_doubt(record.words - usual, has_usual_wording))
        for n, record in enumerate(records)
        if belongs(n)
        for step in steps[n]
    ]


def _doubt(own_words: frozenset[str], has_usual_wording: bool) -> Doubt:
    if sounds_like_a_remark(" ".join(own_words)):
        return Doubt.IN_A_REMARK
    return Doubt.AMONG_WORDS if has_usual_wording and len(own_words) > 1 else Doubt.NONE


def _by_line(names: Names, records: Sequence[_Record], span: int) -> list[Written]:
    """Reads a jump from the same columns of each line."""
    sentences = [record for record in records if record.words]
    columns = _columns(names, sentences, span) if len(sentences) > 9 else None
    columns = columns or _columns(names, records, span)
    if columns is None:
        return []
    usual_size = min(len(record.tokens) for record in records if columns.fit(record, names))

    def steps(record: _Record) -> list[Written]:
        # A row that is longer than the others may go on as a chain: d7 d5 f5.
        found, further = [columns.step(record)], columns
        while columns.over is None and len(record.tokens) >= usual_size + span * len(found):
            further = _Columns(span, further.landing, further.landing + span)
            if not further.fit(record, names):
                break
            found.append(further.step(record))
        return found

    return _listed(records, [steps(record) for record in records], names)


def _by_count(names: Names, records: Sequence[_Record], span: int) -> list[Written]:
    """Takes no notice of line ends, and reads a jump from every few tokens."""
    cuts = list(_cuts(names, records, span))
    if not cuts:
        return []
    listed, columns = max(
        cuts, key=lambda cut: (names.count_possible(map(cut[1].step, cut[0])), -len(cut[0]))
    )
    misfits = [record for record in listed if not columns.fit(record, names)]
    # A missing or extra token shifts all the later cuts, which would make up jumps that are not written.
    has_tokens_left_over = len(listed[-1].tokens) < len(listed[0].tokens)
    whole_misfits = [record for record in misfits if columns.step(record).landing]
    if len(whole_misfits) > 1 or (whole_misfits and has_tokens_left_over):
        return []
    return [step for step in map(columns.step, listed) if step.landing]


def _cuts(names: Names, records: Sequence[_Record], span: int) -> Iterator[tuple[list[_Record], _Columns]]:
    """The tokens cut into records of each likely size, with the columns that hold the jump."""
    owners = [record for record in records for _ in record.tokens]
    stream = _Record(0, frozenset(), [token for record in records for token in record.tokens])

    def begins_a_jump(n: int) -> bool:
        return any(_Columns(span, n, n + holes * span).fit(stream, names) for holes in (1, 2))

    firsts = list(islice(filter(begins_a_jump, range(min(len(owners), 300))), 4))
    # A record has two holes or three, and perhaps a number that counts it.
    for size in sorted({2 * span, 2 * span + 1, 3 * span, 3 * span + 1}):
        # A first jump that is wrong must be reported, so its line is read from the beginning.
        starts = {min(n for n in range(first, -1, -size) if owners[n] is owners[first]) for first in firsts}
        for start in starts:
            places = range(start, len(owners), size)[:_MOST_RECORDS]
            cut = [_Record(owners[n].line, owners[n].words, stream.tokens[n : n + size]) for n in places]
            if columns := _columns(names, cut[:8], span):
                last_line = max(record.line for record in cut if columns.fit(record, names))
                yield [record for record in cut if record.line <= last_line], columns


def _walk(names: Names, line: int, origin: str, ways: str) -> list[Written]:
    """The chain of jumps from a hole. On a triangular lattice, two letters may be one slanting way."""
    board, found = names.board, []
    for way in re.findall("[ud][lr]|." if board.triangular else ".", ways):
        hole, (across, down), end = names.hole(origin), (_STEPS | _SLANTS)[way], None
        if hole is not None:
            column, row = board.cells[hole]
            end = board.at.get((column + 2 * across, row + 2 * down))
        landing = "" if end is None else names.names[end]
        found.append(Written(line, origin, landing, way="-".join(_SPOKEN[letter] for letter in way)))
        origin = landing
    return found


def _by_way(names: Names, records: Sequence[_Record], span: int) -> Iterator[list[Written]]:
    """Reads each run of directions with the hole before it, and then each with the hole after it."""
    if not any(token.startswith("/") for record in records for token in record.tokens):
        return
    hole, ways = rf"(?P<hole>(?:[^/ ]+ ){{{span}}})", r"(?P<ways>(?:/\w+ )+)"

    def steps(record: _Record, form: str) -> list[Written]:
        found = []
        for move in re.finditer(form, " ".join(record.tokens) + " "):
            letters = re.sub("[/ ]", "", move["ways"])[:64]
            found += _walk(names, record.line, ":".join(move["hole"].split()), letters)
        # A hole with no direction, among those that have one, is a jump with no landing.
        return found or [Written(record.line, ":".join(record.tokens[-span:]), "")]

    for form in (rf"(?<![^ ]){hole}{ways}", rf"(?<![^ ]){ways}{hole}"):
        yield _listed(records, [steps(record, form) for record in records], names)


def _by_capture(names: Names, records: Sequence[_Record], span: int) -> list[Written]:
    """Reads lines such as "4 jumps 2", which name no landing. A few of them would more likely be slips."""
    captures = names_in(names.notation, names.board, captures=True)
    steps = _by_line(captures, records, span)
    one_to_a_line = len({step.line for step in steps}) == len(steps)
    if len(steps) < _LONG_LIST or not one_to_a_line:
        return []
    jumps = [captures.jump(step.origin, step.landing) for step in steps]
    return [
        step._replace(landing=names.names[jump.landing] if jump else "", over="", way=f"over {step.landing}")
        for step, jump in zip(steps, jumps, strict=True)
    ]


def _share(steps: Sequence[Written], tokens: Tokens, span: int) -> float:
    """The part of the text's tokens that these steps account for."""
    holes = sum(
        1 if step.way else len(list(filter(None, (step.origin, step.over, step.landing)))) for step in steps
    )
    return span * holes / tokens.count


def _is_no_accident(steps: Sequence[Written], tokens: Tokens, names: Names, span: int) -> bool:
    """Any prose has a few numbers that happen to be a jump apart, so a short list must fill the text."""
    if len(steps) >= _LONG_LIST:
        return True
    share = _share(steps, tokens, span)
    if names.look == "grid" or steps[0].way:
        return share >= 0.5
    if steps[0].over:
        return share >= 0.7
    in_a_sentence = any(record.words for record in tokens.holes if record.line == steps[0].line)
    return share >= 0.9 and (len(steps) > 2 or not in_a_sentence)


def _lists(tokens: Tokens, names: Names, span: int) -> list[list[Written]]:
    by_line = _by_line(names, tokens.holes, span)
    lists = [*_by_way(names, tokens.holes_and_ways, span), by_line]
    if _share(by_line, tokens, span) < 0.6:
        lists.append(_by_count(names, tokens.holes, span))
    most = max(map(names.count_possible, lists))
    if most < len(tokens.holes) * 2 / 3:
        captured = _by_capture(names, tokens.holes, span)
        if names.count_possible(captured) > most * 3 / 2:
            lists.append(captured)
    return lists


def read_records(tokens: Tokens, names: Names) -> list[list[Written]]:
    """Each way of finding a list of jumps that takes in a fair part of the text, the likeliest first."""
    if not 0 < tokens.count <= MAX_TOKENS:
        return []
    spans = {"digits": (1, 2), "pair": (2,), "signed": (2,)}.get(names.look, (1,))
    return [
        steps
        for span in spans
        for steps in _lists(tokens, names, span)
        if steps and _is_no_accident(steps, tokens, names, span)
    ]
