"""What the columns of a number are called."""

_NAMES = ("ones", "tens", "hundreds", "thousands")
_TO_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(number: int) -> str:
    return str(number).translate(_TO_RAISED)


def place(column: int) -> str:
    """
    >>> place(1), place(12)
    ('tens', '10¹²s')
    """
    return _NAMES[column] if column < len(_NAMES) else f"10{raised(column)}s"
