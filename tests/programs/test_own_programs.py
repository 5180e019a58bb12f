"""The tutorial in docs/programs.md does what it says, and mistakes in such a file are named."""

import os
import re
import shlex
import shutil

import pytest

from explorer import catalog, load
from explorer.cli import main
from explorer.paths import APP
from explorer.refusal import Refusal

SOURCE, SESSION = re.findall(
    r"```\w+\n(.*?)```", (APP / "docs/programs.md").read_text("utf-8"), re.S
)


@pytest.fixture
def written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(catalog.PROGRAM_FILES, "")

    def write(*changes):
        source = SOURCE
        for right, wrong in zip(changes[::2], changes[1::2], strict=True):
            assert right in source
            source = source.replace(right, wrong)
        (tmp_path / "palindrome.py").write_text(source)
        return tmp_path / "palindrome.py"

    return write


def test_each_command_prints_what_the_tutorial_shows(written, capsys):
    written()
    for step in SESSION.split("$ carrylab ")[1:]:
        command, *lines = step.splitlines()
        os.environ[catalog.PROGRAM_FILES] = ""
        with pytest.raises(SystemExit, match="0"):
            main(shlex.split(command))
        printed = capsys.readouterr().out
        assert all(line in printed for line in lines), printed


def test_a_stored_checkpoint_answers_without_its_program(written, tmp_path):
    folder = shutil.copytree(APP / "tests/stored/symbols-1", tmp_path / "stored")
    alone = load(folder)
    assert alone.ask("abca").answer == "a..a" and alone.ask("abca").correct is None
    assert alone.ask("level").correct
    with pytest.raises(Refusal, match="holds no code"):
        alone.domain.sample(5, 0)
    catalog.add_program(written())
    assert load(folder).ask("abca").correct


def test_a_namesake_does_not_lend_its_truth(written):
    catalog.add_program(written("truth=matching_letters", "truth=str"))
    assert load(APP / "tests/stored/symbols-1").ask("abca").correct is None


def test_a_size_may_have_its_own_name(written, capsys):
    own = "from explorer.programs import Size, SymbolProgram"
    written(
        "from explorer.programs import SymbolProgram",
        own,
        'writes=".",',
        'writes=".", size=Size("letters", 4),',
    )
    run = ["run", "palindrome", "level", "--program", "palindrome.py"]
    with pytest.raises(SystemExit, match="2"):
        main(run)
    assert "at a length of" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="0"):
        main([*run, "--set", "letters=5"])
    assert "level=level" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('    writes=".",\n', "", r"line 11\. '\.' is not a token"),
        ('where(agrees, letter, g.id("."))', "letter if agrees else 0", r"line 11.*write where"),
        ('g.let("agrees", letter == mirrored)', "letter == mirrored", "must be named"),
        ("letter == mirrored", "letter == 'a'", r"line 10.*g\.id\('a'\)"),
        ("return prompt.answer", "prompt.answer", "must return the graph"),
        ("length=prompt.length", "length=g.count('all', 1)", "most="),
        ("word[::-1], strict", "word[1:], strict", r"line 15 \(ValueError"),
        ('"level", ', '"le7el", ', "does not read '7'"),
        ('["level", "revolver", "abba"]', '"level"', "a list of examples"),
        ('writes="."', 'writes=".="', "leave = out"),
    ],
)
def test_a_mistake_is_named(written, right, wrong, cause):
    with pytest.raises(Refusal, match=cause):
        catalog.add_program(written(right, wrong))
        catalog.choose("palindrome")
