"""What the columns of a number are called."""

_NAMES = ("ones", "tens", "hundreds", "thousands")
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def place(column: int) -> str:
    """
    >>> place(1), place(12)
    ('tens', '10¹²s')
    """
    return _NAMES[column] if column < len(_NAMES) else f"10{str(column).translate(RAISED)}s"
