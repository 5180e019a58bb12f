"""A program as a word in a link, and as a Python file."""

import re
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import lru_cache

from explorer.refusal import Refusal
from explorer.workbench import limits
from explorer.workbench.program import ReadProgram, Text

# Python takes either of a file's first two lines as naming its encoding, which could make it see
# other code than the reader did. So those two lines are always ours.
HEADER = """\
# Written on the Workbench of Carry Lab. To run it:
# carrylab run {name} PROBLEM --program {name}.py
"""
_OLD_HEADER = re.compile(r"\A# Written on the Workbench.*\n# carrylab run .*\n+")


@lru_cache(maxsize=64)  # every link on a page asks
def pack(text: Text) -> str:
    """
    >>> unpack(pack(Text("a = '½'", "echo")))
    Text(source="a = '½'", challenge='echo')
    """
    data = f"{text.challenge}\n{text.source}".encode(errors="replace")
    return urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")


def unpack(word: str) -> Text:
    inflater = zlib.decompressobj()
    try:
        data = inflater.decompress(urlsafe_b64decode(word.strip() + "=="), 2 * limits.SOURCE_BYTES)
        challenge, _, source = data.decode().partition("\n")
    except (ValueError, zlib.error):
        pass
    else:
        if inflater.eof:
            return Text(source, challenge)
    raise Refusal("The program in this link is damaged or cut short; ask for the whole link again.")


def as_file(program: ReadProgram) -> str:
    """What `--program` and `grade` both take: the text, and what Python needs around it."""
    built, challenge = program.built, program.text.challenge
    source, imports = _OLD_HEADER.sub("", program.text.source).strip("\n"), list(built.imports)
    ending = f'PROGRAM = solution("{challenge}", {built.function})'
    if challenge and built.function and not source.endswith(ending):
        source = f"{source}\n\n\n{ending}"
        imports.insert(0, "from explorer.challenges import solution")
    elif program.name != built.frame.name:  # a model of the catalog has that name
        named = rf"""(SymbolProgram\(\s*(?:name=)?["'])(?={built.frame.name}["'])"""
        source = re.sub(named, r"\1my-", source)
    opening = "".join(f"{line}\n" for line in [*imports, "", ""]) if imports else ""
    return f"{HEADER.format(name=program.name)}\n{opening}{source}\n"
