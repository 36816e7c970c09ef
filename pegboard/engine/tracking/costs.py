"""Every cost that the decoder knows. A cost says how surprising something is, and only the ratios matter.

To change how the board reads hands, change a number here, and run `python -m tests.player`.
"""

from dataclasses import dataclass
from typing import NamedTuple


class Act(NamedTuple):
    """Something that a person or a sensor does. `replay --explain` prints the words."""

    cost: int
    words: str


# Ordinary play
LIFT = Act(0, "a peg lifted")
LANDING = Act(0, "the landing of a jump")
CAPTURE = Act(0, "the jumped peg taken off")
CAPTURE_FIRST = Act(10, "any jumped peg taken off before the landing")
IN_THE_AIR = Act(8, "a landing in a chain that the peg did not touch")
LOOP_IN_THE_AIR = Act(20, "a chain that ends where it began, and touches no landing on the way")
OUT_OF_ORDER = Act(15, "the last step of a jump whose landing came earlier")
CHAIN_GOES_ON = Act(3, "a peg that is early, late or missing, while one peg makes a chain")

# Second thoughts
PUT_BACK = Act(12, "a lifted peg put back")
NUDGE = Act(6, "a peg nudged for an instant")
LIFTED_AT_ONCE = Act(50, "a peg lifted as soon as it landed, although no jump can use it")
LIFTED_SOON = Act(28, "a peg lifted soon after it landed, although no jump can use it")
DISTRACTED = Act(12, "a peg handled, while something else is left half done")
CHANGE_OF_MIND = Act(15, "a jump taken back before its capture")
TAKE_BACK = Act(25, "a jump being taken back")
REBUILD = Act(30, "an earlier position rebuilt")
FURTHER_BACK = Act(10, "a take-back that goes on to a still earlier position")

# Slips
KNOCK = Act(2, "one of several pegs knocked off")
CLEARING = Act(15, "one of several pegs taken off by hand")
CLEARING_AGAIN = Act(50, "one more peg taken off, when the others had begun to go back")
STRAIGHT_BACK = Act(-3, "a peg put straight back, so that it was no part of the spill after all")
PICKED_UP = Act(4, "a missing peg put back")
STRAY = Act(12, "a peg put where the game has none")
BRUSH = Act(0, "the end of a magnet's passing over the hole")
TAKEN_OUT = Act(20, "a stray peg taken out")
TAKEN_OUT_LATE = Act(60, "a peg taken out of a landing, although it seemed to be meant to stay")
CLEARED_LATE = Act(0, "a forgotten peg taken off")
COINCIDENCE = Act(10, "a peg out of place, although the pegs show another story exactly")
LEFT_UNFINISHED = Act(15, "a rest in the middle of something, when a close rival has it finished")

# Answering the lights
OBEY = Act(0, "a step that the lights asked for")
RETRACE = Act(1, "a step in taking the jumps back one by one")
UNDO_STEP = Act(0, "a step of a take-back")
UNASKED = Act(15, "a step that the lights did not ask for")
DISOBEY = Act(10, "a jump made while the lights ask for something else")

# Other games
REFILL = Act(-15, "a peg put in after the end of a game")
CHOSEN = Act(0, "the pegs set up for another game")
BACK_TO_FORMER = Act(0, "play going on in the game before this one")
NEW_START = Act(30, "play beginning from another vacancy or figure")
CARRY_ON = Act(55, "play going on from a wrong position")
FURTHER_OFF = Act(10, "each wrong hole of that position, after the first two")
NOTHING_WRONG = Act(30, "such play, or a failed sensor, although the pegs show the game exactly")

# Sensors
FALLS_SILENT = Act(60, "a jump through a hole whose sensor has failed")
AT_ONE_STROKE = Act(25, "such a jump, when its pegs left the board at the same instant")
STUCK_AFTER_ALL = Act(45, "a landing in a hole that only seemed to have a peg too many")
DEAD_AFTER_ALL = Act(-25, "a jump, while a peg stays missing because its sensor has failed")
ANOTHER_FAILS = Act(40, "a sensor failing, when another has failed already")
JUMPER_LAST = Act(3, "a peg that landed unseen, and was lifted after its capture")
UNSEEN = Act(8, "a step of a jump through a faulty hole")
SPEAKS_AGAIN = Act(45, "a silent sensor working again")
UNANSWERED = Act(5, "a move made without lifting the peg whose sensor is in question")
NEVER_ANSWERED = Act(40, "a long wait, when a failed sensor would explain a finished game")
JUMP_IN_A_GAP = Act(4, "a jump made while the sensors could not be read")
NO_PEG_LANDED = Act(15, "such jumps, when all that the sensors show of them is missing pegs")
START_IN_A_GAP = Act(20, "a new game set up while the sensors could not be read")


@dataclass(frozen=True, eq=False, slots=True)
class Oddity:
    """A reason why a hole differs from the game."""

    #: What it adds to the story's rank for as long as it lasts. This is never paid, so waiting is free.
    waiting: int
    #: What each move costs that is made while it lasts.
    played_past: int
    #: What a move costs that uses this hole's missing peg, as the jumper or as a capture.
    played_with: int
    #: What it is called when the hole is put right.
    mended_by: Act


# fmt: off
#                                 waiting  past  with
#: The peg has been lifted.
IN_HAND =                 Oddity(      10,   24,    0, PUT_BACK)
#: The peg is one of a spill, which `acts.is_spill` defines.
SPILLED =                 Oddity(       6,    8,    8, PICKED_UP)
#: The peg is missing, and play has gone on without it.
LEFT_OUT =                Oddity(      10,   25,    8, PICKED_UP)
#: The peg has been jumped, and is still on the board.
TO_CAPTURE =              Oddity(       6,   15,    0, CAPTURE)
#: The peg should not be there, and play has gone on around it.
FORGOTTEN =               Oddity(      15,    0,    0, CLEARED_LATE)
#: The peg was carried here, and no legal move could have brought it.
MISPLACED =               Oddity(      30,   40,    0, TAKEN_OUT)
#: The peg was carried to a legal landing, but no jump was meant.
TRIED =                   Oddity(      50,   40,    0, TAKEN_OUT)
#: The peg came from off the board.
SPARE =                   Oddity(      35,   25,    0, TAKEN_OUT)
#: The peg fell here in a spill.
ROLLED =                  Oddity(      15,   25,    0, TAKEN_OUT)
#: The hole has yet to be filled or emptied, to finish a take-back.
TO_UNDO =                 Oddity(       5,   45,   15, UNDO_STEP)
#: The lights ask for the hole to be filled or emptied.
ASKED =                   Oddity(       0,   30,   20, OBEY)
# fmt: on

#: However many pegs are missing, making one move without them costs no more than this.
MOST_FOR_PLAYING_PAST = 70
#: A story is dropped when it is this far behind the best.
HOPELESS = 120
#: A rival this near is close. Nothing that is hard to undo is believed while a close rival denies it.
CLOSE = 25
