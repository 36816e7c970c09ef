"""Finds the drawings in a text: rows of marks, without their titles, labels and ruled lines."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from pegboard.formats.diagram.signs import (
    EMPTY_BOX,
    NO_HOLE,
    SEPARATORS,
    WORD,
    Mark,
    is_known,
    marks_in,
    width_of,
)
from pegboard.formats.lines import Line

_LABEL = r"[0-9]{1,2}|[a-z]"
_LEFT_LABEL = rf"(?i)^[\s|\[]*(?:row ?)?({_LABEL})(?:[.:),;]|(?![0-9])(?=\W|[ox]+\b))"
_RIGHT_LABEL = rf"(?i)(?<=[\s|])({_LABEL})[\s|]*$"
#: A line that is made only of what ruled lines and borders are drawn with.
_RULED = rf"[-_=+~^<>\u2190-\u21ff{SEPARATORS}]*|\s*(?:\*{{3,}}|#{{3,}})"
_BARS = "|│┃║"
#: Fields that differ in width, so that the cells of a row are counted and not measured.
_UNEVEN_FIELDS = rf"(?i){WORD}|[,;] *[,;]"
#: The most drawings that can stand side by side.
_MOST_ABREAST = 16


class Row(NamedTuple):
    """The marks on one line of the file."""

    line: int
    marks: tuple[Mark, ...]
    #: The separators between the marks, by which one that was meant as a mark can be noticed.
    separators: tuple[Mark, ...] = ()


Grid = Sequence[Row]


def signs_in(grid: Grid) -> Counter[str]:
    """How often each sign stands in a drawing."""
    return Counter(mark.sign for row in grid for mark in row.marks)


def is_row(text: str, keyed: Collection[str]) -> bool:
    """Whether a line is made of marks, rather than of words or of the numbers of columns."""
    gives_a_size = re.search(r"[3-9] ?[x×] ?[3-9]", text)
    names_holes = len(re.findall(r"\b[a-z][1-9]\b", text)) > 1
    if gives_a_size or names_holes or _is_heading(text):
        return False
    unlabelled = re.sub(_RIGHT_LABEL, "", re.sub(_LEFT_LABEL, "", text))
    return _is_marks(unlabelled, keyed) or _is_marks(text, keyed)


def _is_marks(text: str, keyed: Collection[str]) -> bool:
    signs = [mark.sign for mark in marks_in(text, keyed)]
    known = [sign for sign in signs if is_known(sign) or sign in keyed]
    fields = re.findall(f"[^{SEPARATORS}]+", text)
    single = [field for field in fields if len(field) == 1 or re.fullmatch(WORD, field, re.IGNORECASE)]
    if _is_a_caption(fields):
        return False
    # Such a row counts even with a slip in it, so that the slip is reported and the row is not lost.
    spaced_out = len(single) > 2 and 3 * len(single) > 2 * len(fields) and len(set(single)) <= 4
    usual = [field for field in single if len(field) > 1 or field in known]
    if spaced_out and (len(single) == len(fields) or 2 * len(usual) > len(single)):
        return bool(known) or len(set(single)) < len(single)
    words = re.findall(r"[^\W\d_]{2,}", re.sub(WORD, " ", text, flags=re.IGNORECASE))
    if any(_is_a_word(word, keyed) for word in words):
        return False
    one_run = len(fields) == 1 and len(set(signs)) <= 3 and re.search(r"([^0-9])\1\1", text)
    return 2 * len(known) > len(signs) or bool(one_run)


def _is_a_caption(fields: Sequence[str]) -> bool:
    """Whether a word such as "peg" stands alone or among ordinary marks, and so is no cell of an array."""
    words = [
        field for field in fields if field[0].isalpha() and re.fullmatch(f"{WORD}\\W?", field, re.IGNORECASE)
    ]
    return len(words) == 1 and len(fields) < 3 and words[0].lower() not in ("true", "false")


def _is_a_word(letters: str, keyed: Collection[str]) -> bool:
    """Tells a word from marks that touch, such as oxxo or BBPPPBB. One stray letter among those is a slip."""
    if len(set(letters)) <= 3 and re.search(r"(.)\1\1", letters):
        return False
    if len(set(letters)) <= 2 and all(map(is_known, letters)):
        return False
    unexplained = [letter for letter in letters if letter not in keyed and letter not in "oxOX"]
    return len(unexplained) > 1


def _counts(labels: Sequence[str]) -> bool:
    """Whether labels run 1 2 3 or a b c, up or down."""
    values = [int(label) if label.isdecimal() else 1000 + ord(label.lower()[0]) for label in labels]
    return {b - a for a, b in pairwise(values)} in ({1}, {-1})


def _is_heading(text: str) -> bool:
    """Whether a line labels the columns. 0 1 2 may as well be a row, and is told from one later."""
    labels = re.findall(r"[0-9]{1,2}(?= |$)|[^\W_]", text)
    return len(labels) > 2 and _counts(labels) and not set(labels) <= set("012")


def _with_empty_boxes(lines: Sequence[Line]) -> list[Line]:
    """In a table that has a box for each cell, puts a mark in each box that is blank."""
    bar, filled = f"[{_BARS}]", rf" *[^\s{_BARS}-] *"
    if not any(re.search(bar + filled + bar + rf"(?:{filled}| +){bar}", text) for _, text in lines):
        return list(lines)
    ruled_between_rows = len([text for _, text in lines if re.search(r"[-─═]{2}", text)]) > 2
    boxed = [len(re.findall(bar, text)) > 1 for _, text in lines]
    result = []
    for n, (number, text) in enumerate(lines):
        blank = re.fullmatch(rf"[\s{_BARS}]*", text)
        pads_a_tall_box = blank and ruled_between_rows and sum(boxed[max(n - 1, 0) : n + 2]) > 1
        if not pads_a_tall_box:
            text = re.sub(f"(?<={bar}) {{0,6}}(?={bar})", lambda box: EMPTY_BOX.center(len(box[0])), text)
        result.append(Line(number, text))
    return result


def _row_numbers(lines: Sequence[Line], keyed: Collection[str]) -> list[int]:
    """Which of the lines are rows."""
    found = [n for n, (_, text) in enumerate(lines) if is_row(text, keyed)]
    sure = [n for n in found if not re.fullmatch(_RULED, lines[n].text) or _has_keyed(lines[n].text, keyed)]
    if not sure:
        return found
    marks = [mark for n in sure for mark in marks_in(lines[n].text, keyed)]
    rows = set(sure)
    doubtful = [n for n in found if n not in rows]
    # A drawing can have several such lines one after the other, above or below its other rows.
    for n in [*doubtful, *reversed(doubtful)]:
        if not rows.isdisjoint(range(n - 2, n + 3)) and _stands_in_the_grid(lines[n].text, marks):
            rows.add(n)
    return sorted(rows)


def _has_keyed(text: str, keyed: Collection[str]) -> bool:
    return bool(text.strip()) and set(text.replace(" ", "")) <= set(keyed)


def _stands_in_the_grid(text: str, others: Sequence[Mark]) -> bool:
    """Whether a line such as ----- or +++ is a row of marks, and not a ruled line."""
    marks = marks_in(text)
    own, signs = {mark.sign for mark in marks} - {NO_HOLE}, {mark.sign for mark in others}
    if _touching(marks) and not _touching(others):
        return False
    if own <= signs:
        return True
    columns = {mark.across for mark in others}
    lined_up = min(columns) - 2 <= marks[0].across and marks[-1].across <= max(columns) + 2
    lacks_a_sign = len(signs - {"#", NO_HOLE}) < 2
    return lined_up and len(own - signs) == 1 and (lacks_a_sign or own <= set("+*"))


def _touching(marks: Sequence[Mark]) -> bool:
    """Whether three marks stand together with no space between them."""
    return any(
        c.across - b.across == b.across - a.across == 1
        for a, b, c in zip(marks, marks[1:], marks[2:], strict=False)
    )


def _blocks(lines: Sequence[Line], keyed: Collection[str]) -> Iterator[list[Line]]:
    """The rows of each drawing. Words part two drawings, and so does a gap wider than those between rows."""
    rows = _row_numbers(lines, keyed)
    gaps = [below - above for above, below in pairwise(rows)]
    usual_gap = min(*gaps, 4) if len(gaps) > 1 else 1
    block = [lines[n] for n in rows[:1]]
    for above, below in pairwise(rows):
        between = [text for _, text in lines[above + 1 : below]]
        ruled_only = len(gaps) == 1 and all(re.search(r"[+|\u2500-\u257f]", text) for text in between)
        if any(re.search(r"[^\W_]", text) for text in between) or (
            below - above > usual_gap and not ruled_only
        ):
            yield block
            block = []
        block.append(lines[below])
    if block:
        yield block


def _without_numbers_above(lines: list[Line]) -> list[Line]:
    """Leaves out a first line that gives the size, a count or the columns' numbers, and can be no row."""
    while len(lines) > 1 and re.fullmatch(r"[\s|,]*(?:[0-9]+[\s|,]*){1,3}[.:)]?", lines[0].text):
        first, *others = ([mark.sign for mark in marks_in(text)] for _, text in lines)
        drawn = {sign for row in others for sign in row[1:]}
        above_a_rectangle = len({len(row) for row in others}) == 1 and len(first) < min(3, len(others[0]) - 1)
        if not (drawn.isdisjoint("012") or above_a_rectangle):
            break
        lines = lines[1:]
    return lines


def _without_labels(lines: list[Line]) -> list[Line]:
    for pattern in (_LEFT_LABEL, _RIGHT_LABEL):
        found = [label for _, text in lines if (label := re.search(pattern, text))]
        labels = [label[1] for label in found]
        if len(found) < len(lines) or not _counts(labels):
            continue
        # Labels of one and two digits take the same room only if they are padded.
        bare = [Line(n, re.sub(pattern, lambda label: " " * len(label[0]), text)) for n, text in lines]
        signs = {mark.sign for _, text in bare for mark in marks_in(text)}
        set_apart = all(label[0].endswith((":", ")")) for label in found)
        could_be_marks = all(map(is_known, labels)) and (len(signs) < 2 or not signs.isdisjoint(labels))
        if set_apart or not could_be_marks:
            lines = bare
    return lines


def _grid(lines: list[Line], keyed: Collection[str]) -> Grid:
    lines = _without_labels(_without_numbers_above(lines))
    rows = [marks_in(text, keyed) for _, text in lines]
    delimited = all(re.search(rf"[,;{_BARS}\[]", text) for _, text in lines)
    margins = {len(text) - len(text.lstrip()) for _, text in lines}
    is_a_table = delimited and len({len(row) for row in rows}) == 1 and not _is_spaced_alike(rows, margins)
    if is_a_table or any(re.search(_UNEVEN_FIELDS, text) for _, text in lines):
        return [
            Row(line.number, tuple(Mark(2 * n, mark.sign) for n, mark in enumerate(row)))
            for line, row in zip(lines, rows, strict=True)
        ]
    return [
        Row(line.number, tuple(row), _separators(line.text, row))
        for line, row in zip(lines, rows, strict=True)
    ]


def _is_spaced_alike(rows: Sequence[Sequence[Mark]], margins: Collection[int]) -> bool:
    """Whether rows of one length begin in different columns on purpose, inside a frame or brackets."""
    pitches = {b.across - a.across for row in rows for a, b in pairwise(row)}
    return len(margins) == 1 and len(pitches) == 1


def _separators(text: str, marks: Sequence[Mark]) -> tuple[Mark, ...]:
    taken = {mark.across for mark in marks}
    found = (
        Mark(width_of(text[: each.start()]), each[0]) for each in re.finditer(rf"(?!\s)[{SEPARATORS}]", text)
    )
    return tuple(separator for separator in found if separator.across not in taken)


def _side_by_side(grid: Grid) -> list[Grid]:
    """The parts of a grid, if it is several drawings of one shape that stand in a row."""
    columns = sorted({mark.across for row in grid for mark in row.marks})
    pitch = min((b.across - a.across for row in grid for a, b in pairwise(row.marks)), default=1)
    lefts = [columns[0], *(b for a, b in pairwise(columns) if b - a > pitch)]
    if len(grid) == 1 or not 1 < len(lefts) <= _MOST_ABREAST:
        return [grid]
    parts = [
        [
            Row(row.line, tuple(Mark(x - left, sign) for x, sign in row.marks if left <= x < right))
            for row in grid
        ]
        for left, right in pairwise([*lefts, columns[-1] + 1])
    ]
    shapes = {tuple(tuple(mark.across for mark in row.marks) for row in part) for part in parts}
    return list(parts) if len(shapes) == 1 else [grid]


def _is_ornament(grid: Grid, signs_of_drawings: Collection[str]) -> bool:
    """Whether a lone row is a number or a divider. One that a blank line cut off from its drawing is not."""
    signs = signs_in(grid)
    if len(grid) > 1 or not signs_of_drawings:
        return signs.total() < 3
    is_a_number = signs.total() < 3 and grid[0].marks[0].sign.isdecimal()
    return is_a_number or not signs.keys() <= set(signs_of_drawings)


def find_grids(lines: Sequence[Line], keyed: Collection[str]) -> list[Grid]:
    """Every drawing in a text, in order."""
    grids = [_grid(block, keyed) for block in _blocks(_with_empty_boxes(lines), keyed)]
    grids = [grid for grid in grids if all(row.marks for row in grid)]
    tall = {sign for grid in grids if len(grid) > 1 for sign in signs_in(grid)}
    grids = [grid for grid in grids if not _is_ornament(grid, tall)]
    if any(len(signs_in(grid)) > 1 for grid in grids):
        # Beside a drawing of one row, a line of a single sign is a divider unless the drawing uses that sign.
        mixed = {sign for grid in grids if len(signs_in(grid)) > 1 for sign in signs_in(grid)}
        grids = [grid for grid in grids if len(grid) > 1 or signs_in(grid).keys() <= mixed]
    return [part for grid in grids for part in _side_by_side(grid)]
