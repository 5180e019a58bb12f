"""The same few problems, in the shapes that teachers and benchmarks give them."""

import io
import json
import pickle
from datetime import date

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from explorer import catalog
from explorer.problems.files import ProblemFile
from explorer.refusal import Refusal

SUMS = [("123+456", 579), ("200-1", 199), ("7*8", 55)]  # the last key is wrong
STORY = "Al has 10 pies, and 4 friends. How many does each get?"


def read(data, model="ripple", name="problems.txt"):
    domain = catalog.settings_for(model, digits=8, length=12).domain
    file = ProblemFile(data.encode() if isinstance(data, str) else data, name, domain)
    file = pickle.loads(pickle.dumps(file))
    return list(file), file


def said(file):
    return " ".join(file.summary.sentences())


def text(row, head=""):
    return head + "".join(row.format(n=n, p=p, k=k) + "\n" for n, (p, k) in enumerate(SUMS, 1))


def each(record):
    return [record(problem, key) for problem, key in SUMS]


def json_lines(records):
    return "\n".join(map(json.dumps, records))


def workbook(formats=(), **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cell, number_format in dict(formats).items():
        sheet[cell].number_format = number_format
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def parquet_file(records):
    parquet.write_table(pyarrow.Table.from_pylist(records), saved := io.BytesIO())
    return saved.getvalue()


def chat(problem, key):
    roles = {"system": "Add.", "user": problem, "assistant": str(key)}
    return {"messages": [{"role": role, "content": said} for role, said in roles.items()]}


SHAPES = {
    "tabs": text("{p}\t{k}"),
    "numbered tabs": text("{n}\t{p}\t{k}"),
    "names and marks": text("Ann\t{p}\t2\t{k}"),
    "aligned with spaces": text("{n}    {p}    {k}"),
    "single spaces": text("{n} {p} {k}"),
    "a key after a space": text("{p} {k}"),
    "commas with no header": text("{p},{k}"),
    "semicolons with no header": text("{n};{p};{k}"),
    "some with tabs": "123+456=579\n200-1=199\n7*8\t55\n",
    "from a web page": f"```json\n{json.dumps(SUMS)}\n```\n".replace("\n", "\r\n"),
    "a worksheet": text("{n}) {p} = {k}"),
    "alternate lines": text("What is {p}?\n{k}"),
    "markdown": text("| {p} | {k} |", "| Sum | Answer |\n|---|--:|\n"),
    "a pupil's answers too": text("{p},0,{k}", "Question,Answer,Correct Answer (£)\n"),
    "numbered questions": text("{n},{p},{k}", "Question,Work out,Teacher's answer\n"),
    "an empty answer column": text("{p},,{k}", "problem,answer,solution\n"),
    "an unknown heading": text("{p},1,{k}", "Question,Marks,Should be\n"),
    "another language": text("{p};{k}", "Tehtävä;Vastaus\n"),
    "a list": json.dumps(each(lambda p, k: {"sQuestion": p, "lSolutions": [k]}), indent=1),
    "pairs": json.dumps(SUMS),
    "a mapping": json.dumps(dict(SUMS)),
    "columns": json.dumps({"input": each(lambda p, k: p), "output": each(lambda p, k: k)}),
    "by name": json.dumps({f"q{k}": {"problem": p, "label": k} for p, k in SUMS}),
    "deep": json.dumps(
        {"tags": ["sums"], "data": {"rows": each(lambda p, k: {"row": {"prompt": p, "gold": k}})}}
    ),
    "choices": json.dumps(
        {"task": "sums", "examples": each(lambda p, k: {"input": p, "target_scores": {0: 0, k: 1}})}
    ),
    "completions": json_lines(
        each(lambda p, k: {"context": f"\n\nQ: What is {p}?\n\nA:", "completion": f" {k}"})
    ),
    "instructions": json_lines(each(lambda p, k: {"instruction": "Add.", "input": p, "output": k})),
    "chats": json_lines(each(chat)),
    "parquet": parquet_file(each(lambda p, k: {"question": p, "answer": k})),
    "a workbook": workbook(Notes=[["For Monday"]], Sums=[["Week 3"], [], ["Sum", "Key"], *SUMS]),
    "two sheets": workbook(A=[["Question", "Answer"], SUMS[0]], B=SUMS[1:]),
    "typed as formulas": workbook(A=each(lambda p, k: [None, f"={p}", k])),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_problems_and_finds_the_wrong_key(shape):
    questions, file = read(SHAPES[shape])
    assert [question.text for question in questions] == [problem for problem, _ in SUMS]
    assert (file.skipped, file.summary.keys) == ([], 3)
    assert [note.reason for note in file.errors] == [
        "The file says '55', but the true answer is 56."
    ]


@pytest.mark.parametrize(
    ("data", "sentence"),
    [
        (text("{p}"), "No key was found"),
        (text("{p},2", "Question,Marks\n"), "Not used: 'Marks'. No key was found"),
        (text("{n}\t{p}"), "from column 2. Not used: 1. No key was found"),
        ("1+1=2\n2+2=___\n", "No key was found for 1 of 2"),
        ("1+456 579\n", "'456 579' on line 1 was read as one"),
        ("1+456,579\n", "'456,579' on line 1 was read as one"),
        ("1 123+456\n2 200-1\n", "from column 2. Not used: 1."),
        (SHAPES["a workbook"], "title: 'Week 3'. Left out, as hidden or without problems: 'Notes'"),
    ],
    ids=range(8),
)
def test_what_was_not_read_or_not_plain_is_said(data, sentence):
    assert sentence in said(read(data)[1])


@pytest.mark.parametrize("rows", ["1 + 2*3\n2 + 4*5", "1+2 * 3", "1 -2+3\n2 -4+5"])
def test_a_problems_own_spaces_do_not_part_columns(rows):
    questions, _ = read(rows, "trained-scratchpad")
    assert [question.text for question in questions] == rows.replace(" ", "").split("\n")


def test_one_bad_problem_does_not_make_the_keys_the_problems():
    questions, _ = read("1/2+1/4\t3/4\n1/2+1/3\t5/6\nhalf of it\t1/2", "trained-scratchpad")
    assert [question.text for question in questions] == ["1/2+1/4", "1/2+1/3"]


def test_thousands_are_not_taken_for_columns():
    questions, _ = read("1,000+1\n2,000+1\n3 000+1,500\n")
    assert [question.text for question in questions] == ["1000+1", "2000+1", "3000+1500"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("question;answer\n{0};2,500\n{0};1.234\n{0};0,5", ["2.500", "1234", "0.5"]),
        ("question;answer\n{0};2,500\n{0};1.234\n{0};0.5", ["2500", "1.234", "0.5"]),
        ("question;answer\n{0};2,500\n{0};7", ["7"]),
        ("{0}\t2,500\n{0}\t2,5\n{0}\t2.5", ["2.5", "2.5"]),
        ('question,answer\n"{0}","2,500"', ["2500"]),
    ],
)
def test_the_decimal_mark_is_the_whole_files(rows, expected):
    questions, file = read(rows.format(STORY), "word-tool")
    assert [question.expected for question in questions] == expected
    assert all("ambiguous" in note.reason for note in file.skipped)


@pytest.mark.parametrize(
    "row",
    [
        "{} = 2½ pies",
        "3) {}=2.5",
        "1\t{}\t5/2",
        '"{}",2.5',
        "{} 2.5",
        "{} Answer: 2.5",
        "Question: {}|2.5",
    ],
)
def test_stories_without_a_header(row):
    (question,), _ = read(row.format(STORY), "word-tool", "stories.csv" if '"' in row else "a.txt")
    assert (question.text, question.key.agrees("2.5")) == (STORY, True)


@pytest.mark.parametrize("story", ["How far is 4 m? Use 1 m = 100 cm.", "Double 3 and x, if x = 4"])
def test_a_storys_own_equals_sign_is_no_key(story):
    with pytest.raises(Refusal, match="no key"):
        read(story, "word-tool")
    assert read(f"{story}\t8", "word-tool")[0][0].text == story


def test_a_story_and_its_question_are_put_together_openly():
    body, question = STORY.split(". ")
    record = {"Body": body + ".", "Question": question, "Equation": "( 10 / 4 )", "Answer": 2.5}
    (asked,), file = read(json.dumps([record]), "word-tool")
    assert asked.text == STORY
    assert "'Body + Question'" in said(file)


def test_what_a_spreadsheet_did_to_a_cell_is_named():
    rows = [("Problem", "Answer"), (date(2026, 12, 4), 8), ("1/4+1/2", date(2026, 3, 4))]
    rows += [("1+1", "=A1"), ("1/8+1/8", 0.25), ("1/6+1/6", 1 / 3)]
    questions, file = read(workbook({"B5": "0%"}, Quiz=rows), "trained-scratchpad")
    assert len(questions) == 4
    assert [(n.place, "a date" in n.reason) for n in file.skipped + file.errors] == [
        ("row 2 of Quiz", True),
        ("row 3 of Quiz", True),
        ("row 4 of Quiz", False),
    ]


@pytest.mark.parametrize(
    "data",
    [
        "0123=3210\n1200 = 0021\n",
        "1\t0123\t3210\n2\t1200\t0021\n",
        "0123,3210\n1200,0021\n",
        'input,output\n"0,1,2,3","3, 2, 1, 0"\n\'1200,="0021"\n',
        json_lines([{"input": [0, 1, 2, 3], "target": 3210}, {"input": 1200, "target": "0021"}]),
        workbook(A=[("0123", "3210"), ("1200", "0021")]),
        workbook({"A1": "0000", "B2": "0000"}, A=[(123, 3210), (1200, 21)]),
    ],
    ids=range(7),
)
def test_leading_zeros_are_kept(data):
    questions, file = read(data, "reverse")
    assert [question.text for question in questions] == ["0123", "1200"]
    assert (file.skipped, file.errors, file.summary.keys) == ([], [], 2)


def test_symbols_set_apart_are_one_problem():
    questions, _ = read("1,0,1,1\n0,1\n", "parity", "bits.csv")
    assert [question.text for question in questions] == ["1011", "01"]
    assert "'0123 3211' on line 1 was read as one" in said(read("0123 3211", "reverse")[1])


def test_text_keys_are_not_compared_by_value_and_lost_digits_are_named():
    _, file = read(workbook(A=[("problem", "answer"), (1200, 21), (10**17, 1)]), "reverse")
    assert "'21', but the true answer is 0021" in file.errors[0].reason
    assert "lost digits" in file.skipped[0].reason
    assert "leading zeros were lost" in said(file)


@pytest.mark.parametrize("model", [e.name for e in catalog.entries() if "word" not in e.name])
@pytest.mark.parametrize("row", ["{}", "{}={}", "{}\t{}", '"{}","{}"'])
def test_each_model_reads_a_file_of_its_own_problems(model, row):
    domain = catalog.settings_for(model).domain
    for seed in range(3):
        asked = [question for question in domain.sample(12, seed) if question.expected != "?"]
        data = "\n".join(row.format(question.text, question.expected) for question in asked)
        file = ProblemFile(data.encode(), "problems.csv", domain)
        assert [question.text for question in file] == [question.text for question in asked]
        assert (file.errors, file.summary.keys) == ([], 0 if row == "{}" else len(asked))


def test_lines_with_their_own_keys_are_not_paired():
    assert len(read("1+1=2\n(3)-(1)=2\n2+2=4\n(5)-(1)=4")[0]) == 4


def test_a_problem_with_no_answer_does_not_count_as_solved():
    rows = "problem,answer\n1/0,undefined\n10^9,1e9\n-3/4,-0.75\n125/6,20 r 5\n2/0,?"
    questions, file = read(rows, "expression")
    assert [question.text for question in questions] == ["-3/4", "125/6", "2/0"]
    assert ([note.line for note in file.skipped], file.errors) == ([2, 3], [])
