"""What counting steps cannot stop, the worker's own limits do, and nobody else is harmed."""

import io
import os
import pickle
import runpy
import sys
import zlib
from base64 import urlsafe_b64encode
from concurrent.futures import ThreadPoolExecutor

import pytest

from explorer import catalog
from explorer.challenges import challenge
from explorer.figures.inside.source_listing import listings
from explorer.refusal import Refusal
from explorer.workbench import building, sandbox
from explorer.workbench.limits import Mistake
from explorer.workbench.program import ReadProgram, Text
from explorer.workbench.sharing import as_file, pack, unpack

PROGRAM = """\
def last(g, prompt):
    with g.stage("look back"):
        before = g.let("before", back(1, prompt.token))
        g.let("idle", before + 1)
    return prompt.answer(before)

def truth(text):
    if text == "aa":
        raise Refusal("Not that one.")
    while text == "bb":
        pass
    return text[-1]

PROGRAM = SymbolProgram("last", last, alphabet="ab", truth=truth, examples=["ab"])
"""
# Comparing these is one step of the reader's, and 2¹⁰⁰ of Python's.
ONE_ENDLESS_STEP = "a, b = [], []\nfor i in range(100):\n    a, b = [a, a], [b, b]\na == b"
ONE_HUGE_STEP = "str([['a' * 9999] * 9999] * 99)"


@pytest.fixture
def box():
    two = sandbox.Sandbox(workers=2)
    yield two
    two.close()


def test_a_stuck_worker_is_ended_while_another_serves_and_then_replaced(box):
    with ThreadPoolExecutor() as pool:
        stuck = pool.submit(box.run, building.build, ONE_ENDLESS_STEP, None, None)
        assert box.run(building.true_answer, PROGRAM, "ba") == "a"
        with pytest.raises(Refusal, match=r"still going after 20? seconds"):
            stuck.result()
    assert box.run(building.true_answer, PROGRAM, "ab") == "b"


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux keeps a limit on memory.")
def test_memory_is_limited(box):
    with pytest.raises(Mistake, match="needs over 400 MB"):
        box.run(building.build, ONE_HUGE_STEP, None, None)
    assert box.run(building.true_answer, PROGRAM, "ab") == "b"


def test_no_code_comes_back_from_a_worker():
    for item in (os.getcwd, building.build, ReadProgram, sys.modules["explorer.compiler"].back):
        with pytest.raises(pickle.UnpicklingError):
            sandbox._Unpacker(io.BytesIO(pickle.dumps(item))).load()


def test_the_truth_is_asked_in_the_sandbox_and_its_mistakes_are_not_taken_for_refusals():
    domain = ReadProgram(Text(PROGRAM)).domain(2)
    assert domain.read("b a").expected == "a"
    every = domain.every()
    assert [next(every).expected for _ in range(5)] == ["a", "b", "?", "b", "a"]
    with pytest.raises(Mistake, match="Line 10: The program is still going"):
        next(every)


def test_a_program_keeps_its_lines_and_travels_as_text():
    program = ReadProgram(Text(PROGRAM))
    listing = next(iter(listings(program.plan().graph).values()))
    assert (listing.name, listing.lines[0]) == ("last.py", "def last(g, prompt):")
    assert listing.stages[3] == "look back" and program.built.named == ("before", "idle")
    settings = program.entry.settings(length=5)
    assert pickle.loads(pickle.dumps(settings)) == settings


def test_a_link_holds_the_text_and_a_damaged_one_is_refused():
    word = pack(Text(PROGRAM, "echo"))
    assert unpack(word) == Text(PROGRAM, "echo")
    bomb = urlsafe_b64encode(zlib.compress(b"#" * 10**7)).decode()
    for damaged in (word[:-9], "", "é", word[5:], bomb):
        with pytest.raises(Refusal, match="damaged"):
            unpack(damaged)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (Text(PROGRAM), "last"),
        (Text(PROGRAM.replace('"last"', '"parity"')), "my-parity"),
        (Text(challenge("echo").reference, "echo"), "my-echo"),
    ],
)
def test_the_downloaded_file_is_the_same_program_in_python(text, name, tmp_path, monkeypatch):
    monkeypatch.setenv(catalog.PROGRAM_FILES, "")
    program, file = ReadProgram(text), tmp_path / "download.py"
    file.write_text(as_file(program), encoding="utf-8")
    catalog.add_program(file)
    assert program.name == name and catalog.program(name).sizes() == program.sizes()
    monkeypatch.setenv(catalog.PROGRAM_FILES, "")
    again = ReadProgram(Text(as_file(program), text.challenge))
    assert as_file(again) == as_file(program)


def test_a_comment_cannot_become_code_in_the_downloaded_file(tmp_path):
    hidden = "# coding: unicode_escape\n# \\nhidden = 1\n"
    imports = "from explorer.compiler import back\nfrom explorer.programs import SymbolProgram\n"
    source = f"{hidden}{imports}from explorer.refusal import Refusal\n{PROGRAM}"
    for text, is_hidden_run in (source, True), (as_file(ReadProgram(Text(source))), False):
        (tmp_path / "download.py").write_text(text, encoding="utf-8")
        assert ("hidden" in runpy.run_path(str(tmp_path / "download.py"))) == is_hidden_run
