"""The game of two challenges: a ball under one of five cups."""

MOVES, CUPS = "rs", "12345"
LENGTH = 160
RULES = (
    "A ball starts under cup 1 of five. The move r takes it one cup to the right, and from 5 back "
    "to 1. The move s swaps cups 1 and 2, and the ball if it is under either."
)
EXAMPLES = ["rrs", "s", "rsrrrrs", "rrrrrsrsrr"]


def path(moves: str) -> str:
    """Where the ball is after each move.

    >>> path("rsrr")
    '2123'
    """
    cups = [1]
    for move in moves:
        cup = cups[-1]
        cups.append(cup % 5 + 1 if move == "r" else {1: 2, 2: 1}.get(cup, cup))
    return "".join(map(str, cups[1:]))


def final_cup(moves: str) -> str:
    return path(moves)[-1]
