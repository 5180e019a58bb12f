"""What each piece of `expression`'s scratch work means, by its mark and the heading above it."""

from explorer.problems.expression import tokens as t

BY_MARK = {
    t.OPENS_SCRATCH: "This needs scratch work. It writes the result as one fraction, with top {}",
    t.BAR: "The bottom is {}",
    t.GCD: "Euclid’s steps find what top and bottom share. First it divides the top by {}",
    t.TOP: "No remainder: so {} is the greatest common divisor. It divides the top by that",
    t.BOTTOM: "It divides the bottom by {} too",
    t.REDUCED: "The two quotients are the fraction in lowest terms. The top is {}",
    t.ENDS: "Does the decimal end? Only if {} is made of 2s and 5s alone",
    t.DECIMAL: "It does. It cancels the same 2s and 5s from top and bottom. The top becomes {}",
    t.INTO: "It divides the number that it has just written into {}",
    t.GOES: "It tries all nine multiples of the divisor at once. The quotient so far is {}",
    t.REMAINDER: "It takes that multiple away, which leaves {}",
    t.BRING_DOWN: "It brings down the next digit, {}",
    t.CLOSES_SCRATCH: "The scratch work is done",
}
AFTER_COMMA = {
    t.OPENS_SCRATCH: "It multiplies by the base again, and gets {}",
    t.ENDS: "It cancels a 2, a 5 or a 10, which leaves {}",
    t.DECIMAL: "The top becomes {}",
}


def scratch_caption(heading: str, mark: str, number: str, is_power: bool) -> str:
    """
    >>> scratch_caption(t.GCD, t.REMAINDER, "13", is_power=False)
    'It takes that multiple away, which leaves 13'
    """
    if mark == t.OPENS_SCRATCH and is_power:
        return f"A power needs scratch work. It lists the powers, from the 0th, which is {number}"
    template = AFTER_COMMA.get(heading) if mark == t.NEXT else BY_MARK.get(mark)
    if template is None:
        return f"It writes {mark}{number}"
    return template.format("the divisor before" if number == t.DITTO else number)
