"""What is compiled, other than the calculators, which have a folder of their own.

`program` says what any program is. `symbols` and `prompt` are all that most programs need.
"""

from explorer.programs.prompt import SymbolPrompt
from explorer.programs.settings import Size
from explorer.programs.symbols import SymbolProgram

__all__ = ["Size", "SymbolProgram", "SymbolPrompt"]
