"""A problem on paper, with its carries moving."""
