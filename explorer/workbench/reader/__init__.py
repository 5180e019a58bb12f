"""Reads the graph language, which is a small part of Python, without handing it to Python.

`language` lists all that a program can name, `syntax` refuses any text that names more, and
`expressions` and `statements` carry out what is left, while `meter` counts the cost.
"""

from explorer.workbench.reader.statements import Interpreter
from explorer.workbench.reader.syntax import parse

__all__ = ["Interpreter", "parse"]
