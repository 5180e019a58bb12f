"""Exercises for the Workbench. Each is one file in `course`, or a teacher's own."""

from explorer.challenges.challenge import Budget, Challenge, Cost
from explorer.challenges.listing import add_challenge, challenge, challenges, solution

__all__ = ["Budget", "Challenge", "Cost", "add_challenge", "challenge", "challenges", "solution"]
