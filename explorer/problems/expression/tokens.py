"""What `expression` reads and writes: lines that end in `=`, and scratch work in `[ ]` between.

    1+6/4=[6⁄4;gcd:4into6→1r2into4→2r0;top:2into6→3r0;bottom:2into4→2r0;so:3⁄2]=1+3⁄2=…

`4into6→1r2` reads "4 into 6 goes 1, remainder 2".
"""

from explorer.vocabulary import Vocabulary

DIGITS = "0123456789"
TYPED = DIGITS + "+-*/^().%"
EQUALS, NO_ANSWER = "=", "?"
BREAKS_OFF = "…"  # a working that cannot go on ends in …=?
BAR = "⁄"  # of a fraction that has been worked out, unlike `/`, which is still to do

OPENS_SCRATCH, CLOSES_SCRATCH, NEXT = "[", "]", ","
INTO, GOES, REMAINDER, BRING_DOWN = "into", "→", "r", "↓"
# Euclid divides the divisor before. A ditto mark stands for that if it is long and used whole.
DITTO, LONGEST_COPIED = "″", 12
GCD, TOP, BOTTOM, REDUCED, ENDS, DECIMAL = HEADINGS = (
    ";gcd:",
    ";top:",
    ";bottom:",
    ";so:",
    ";ends:",
    ";decimal:",
)
SCRATCH_ONLY = (CLOSES_SCRATCH, NEXT, INTO, GOES, REMAINDER, BRING_DOWN, DITTO, *HEADINGS)

VOCABULARY = Vocabulary((*TYPED, EQUALS, NO_ANSWER, BREAKS_OFF, BAR, OPENS_SCRATCH, *SCRATCH_ONLY))

# So far from the end of the context, there is just room for … = ? and the end token.
ROOM_TO_GIVE_UP = 5
LAST_POSITION = 4096 - ROOM_TO_GIVE_UP


def room_for(digits: int) -> int:
    """The digits that a result may have before zeros are dropped from the end of its decimals.

    >>> room_for(12), room_for(24)
    (16, 28)
    """
    return (digits + 5) // 4 * 4


def tenths_to_cancel(last_digit: int) -> int:
    """A number that ends so stays whole when multiplied by this many tenths; 0 if there are none.

    >>> [tenths_to_cancel(digit) for digit in (0, 4, 5, 7)]
    [1, 5, 2, 0]
    """
    return 1 if last_digit == 0 else 2 if last_digit == 5 else 0 if last_digit % 2 else 5
