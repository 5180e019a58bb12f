"""Every snippet of the manual runs, a page at a time and in order, and its links lead somewhere."""

import ast
import re
import shlex
import shutil
import subprocess

import openpyxl
import pytest

from explorer import catalog
from explorer.challenges.listing import CHALLENGE_FILES
from explorer.cli import main
from explorer.paths import APP

PAGES = [APP / "README.md", *sorted((APP / "docs").glob("*.md"))]
RELEASED = APP / "tests/stored/manual-0.2.0.md"
# The same work, but less of it.
SHORTER = {
    r"--samples \d+|--exhaustive": "--samples 3",
    r"(carrylab train \S+ --out \S+)(?!.*--resume)": r"\1 --steps 2 --no-compile",
    r"train trained-scratchpad": r"\g<0> --validation-size 8 --layers 1 --batch-size 4",
    r"train word-tool": r"\g<0> --layers 1 --hidden-size 16 --batch-size 4",
    r"seconds > 60": "seconds > 0",
    r"sample\(1000,": "sample(50,",
}
# These install, serve, download or measure. The tests of the wheel and of `hf:` stand in for some.
NOT_RUN = re.compile(r"(PIP_\S+ )?make |micromamba |carrylab (app|verify hf:)|python .*benchmarks")


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    """With the files that the manual takes its reader to have."""
    monkeypatch.chdir(tmp_path)
    for name in catalog.PROGRAM_FILES, CHALLENGE_FILES:
        monkeypatch.setenv(name, "")
    story = "Ann has 7 figs and buys 5 more. How many has she now?"
    (tmp_path / "problems.csv").write_text(f"question,answer\n{story},12\n")
    (tmp_path / "test.jsonl").write_text(f'{{"question": "{story}", "answer": 12}}\n')
    workbook = openpyxl.Workbook()
    workbook.active.append(["12+34", 46])
    workbook.save(tmp_path / "worksheet.xlsx")
    (tmp_path / "submissions").mkdir()
    (tmp_path / "submissions/one.py").write_text("def solve(g, prompt):\n    return 1\n")
    return tmp_path


def run_python(source):
    """A comment that opens with a quoted text gives the value of its line."""
    names = {"__name__": "__main__"}
    for statement in ast.parse(source).body:
        shown = re.search(r"  # ('.*?')", source.splitlines()[statement.end_lineno - 1])
        if shown and isinstance(statement, ast.Expr):
            assert eval(ast.unparse(statement), names) == ast.literal_eval(shown[1])
        else:
            exec(ast.unparse(statement), names)


def run_command(line):
    words = shlex.split(line.removeprefix("OMP_NUM_THREADS=1 "), comments=True)
    if words[0] == "carrylab":
        with pytest.raises(SystemExit) as ending:
            main(words[1:])
        # A trained model, or a student, may be wrong.
        may_fail = words[1] == "grade" or not set(words) & {p.name for p in catalog.programs()}
        assert ending.value.code in ((0, 1) if may_fail else (0,)), line
    elif shutil.which(words[0]):
        subprocess.run(line, shell=True, check=True, stdin=subprocess.DEVNULL)


@pytest.mark.parametrize("page", [*PAGES, RELEASED], ids=lambda page: page.stem)
def test_the_snippets_run(page, readers_folder):
    text = page.read_text("utf-8")
    for pattern, shorter in SHORTER.items():
        text = re.sub(pattern, shorter, text)
    for kind, source in re.findall(r"```(\w*)\n(.*?)```", text, re.S):
        if kind == "python" and "transformer_lens" not in source:  # which is no requirement
            run_python(source)
            if defined := re.search(r'^[A-Z]+ = \w+\(\s*"(\w+)"', source, re.M):
                (readers_folder / f"{defined[1]}.py").write_text(source)
        elif kind in ("sh", "console"):
            for line in re.findall(r"^\$ (.+)" if kind == "console" else r".+", source, re.M):
                if not NOT_RUN.match(line):
                    run_command(line)


@pytest.mark.parametrize("page", [*PAGES, APP / "CHANGELOG.md"], ids=lambda page: page.stem)
def test_links_and_named_files_exist(page):
    text = page.read_text("utf-8")
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.+)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
    for path in re.findall(r"[` ]((?:explorer|tests|benchmarks)/[\w./-]*\w)", text):
        assert (APP / path).exists(), path
