"""How much a program may ask for, and how it is told that it went wrong."""

from explorer.refusal import Refusal

# Reading it
SOURCE_BYTES = 12_000  # so that any program fits in a link
STEPS = 200_000
NESTED_CALLS = 30
ITEMS = 10_000  # in one list or text
BITS = 2048  # in one number
SECONDS = 2  # of processor time, for whatever steps do not count
MEMORY = 400_000_000

# Its model
NODES = 600
OPERATIONS = 2_000  # in all its nodes together
NAME_LENGTH = 120
SYMBOLS = 100
LENGTH = 200  # of a problem
TOKENS = 500  # of a problem and its answer together
LAYERS = 48
PARAMETERS = 2_000_000
SEQUENTIAL_STEPS = 2_000  # layers × tokens written


class Mistake(Refusal):
    """What is wrong with a program's text, and on which line, if any one is to blame."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason, line)
        self.reason, self.line = reason, line

    def __str__(self) -> str:
        return f"Line {self.line}: {self.reason}" if self.line else self.reason


class OverLimit(BaseException):
    """Not an `Exception`, so that nothing between the reader and its caller can swallow it."""


def require(count: int, limit: int, what: str, remedy: str) -> None:
    if count > limit:
        shown = f"{count:,}" if count < 10**15 else "countless"
        raise OverLimit(f"{what.format(shown)}, and the limit is {limit:,}; {remedy}.")
