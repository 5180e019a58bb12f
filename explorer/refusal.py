"""The one error that users are meant to see."""


class Refusal(ValueError):
    """Bad input. The message is one plain sentence with the cause and the way out."""
