import json
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.problems.arithmetic.domains import ArithmeticDomain
from explorer.problems.domain import Question
from explorer.problems.files import MAX_BYTES, ProblemFile
from explorer.problems.school.domain import SchoolDomain
from explorer.refusal import Refusal

TABLE = 'problem,answer\n347+928,1275\n12 – 45,-33\n"1,234 × 2","2,468"\n'
SEMICOLONS = "problem;answer\n347+928;1275,00\n12 – 45;-33\n1,234 × 2;2 468\n"
TEXT = "347+928=1275\n12 – 45\n1,234 × 2 = 2,468\n"
RECORDS = [
    {"question": "347+928", "answer": 1275.0},
    {"Expression": "12 – 45", "answer": None},
    {"problem": "1,234 × 2", "answer": "Twice 1234 is 2468.\n#### 2,468"},
]
SAVED = {
    "clean.csv": TABLE.encode(),
    "excel.csv": TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
    "ansi.csv": TABLE.encode("cp1252"),
    "mac.csv": TABLE.replace("\n", "\r").encode(),
    "semicolons.CSV": f"sep=;\n{SEMICOLONS}".encode(),
    "title.csv": TABLE.replace("problem,answer", "Problems,\n,\n Question , ANSWER\n,").encode(),
    "unicode.txt": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "exponent.csv": TABLE.replace("1275", "1.275E+03").encode(),
    "column.csv": f"problem\n{TEXT}".encode(),
    "headless.csv": b"347+928\n'12-45\n1234*2",
    "notepad.txt": f"\n{TEXT}  \n".encode("utf-16"),
    "pasted.txt": b"347+928\t1275\n12-45\t-33\n1234*2\t2468\n",
    "records.jsonl": "\n\n".join(map(json.dumps, RECORDS)).encode("utf-8-sig"),
}


def read(data, name="problems.csv", domain=None):
    file = ProblemFile(data, name, domain or ArithmeticDomain(4))
    return list(file), file


@pytest.mark.parametrize("name", SAVED)
def test_saved_files_read_like_clean_ones(name):
    questions, file = read(SAVED[name], name)
    assert [question.text for question in questions] == ["347+928", "12-45", "1234*2"]
    assert file.skipped == file.errors == []


def test_bad_rows_are_listed_by_line_and_wrong_answers_are_the_files():
    rows = 'Week 1\nproblem,answer\n"1+\n1",3\n\n12345+1,\n1,234+1,1235\nTotal,9\n2+2,4\n'
    questions, file = read(rows.encode())
    assert [question.expected for question in questions] == ["2", "4"]
    assert [(note.line, note.reason) for note in file.errors] == [
        (3, "The file says '3', but the true answer is 2.")
    ]
    assert [note.line for note in file.skipped] == [6, 7, 8]
    assert "has 5 digits" in file.skipped[0].reason
    assert "more cells" in file.skipped[1].reason
    assert list(pickle.loads(pickle.dumps(file))) == questions


def test_school_answers_are_right_however_a_teacher_spells_them():
    right = ["12/4 = 3", "125/6 = 20 R5", "125/6 = 20 remainder 5", "125/6 = 20 5/6", "1/4 = .25"]
    right += ["125/6 = q=20 r=5", "3/4+2/5 = 1 3/20", "1/4-2/1 = -1 3/4", "cmp 3 3 = ="]
    wrong = ["125/6 = 20", "125/6 = 19 r 11", "1/4+2/5 = 1 3/20", "1/3 = 0.34"]
    questions, file = read("\n".join(right + wrong).encode(), "quiz.txt", SchoolDomain())
    assert len(questions) == len(right + wrong)
    assert [note.text for note in file.errors] == wrong


class Stories(ArithmeticDomain):
    def read(self, typed):
        return Question(typed, typed, expected=None)


def test_unknown_truths_come_from_the_file():
    rows = b"If n = 2, what is twice n? = $1,200.50\nHow many?\nAnd now? = ~\n"
    questions, file = read(rows, "stories.txt", Stories())
    assert [(q.text.strip(), q.expected) for q in questions] == [
        ("If n = 2, what is twice n?", "1200.50")
    ]
    assert [note.line for note in file.skipped] == [2, 3]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no problems"),
        (b"problem,answer\n", "no problems"),
        (b"1+1\n" * (MAX_BYTES // 4 + 1), "20 MB"),
        (b"PK\x03\x04 a workbook", "damaged, or not a workbook"),
        (b"12+34,460\n", "header"),
        (b'problem\n1+1\n"2+2\n3+3\n', "Line 3"),
        (b"problem,answer,answer\n1+1,2,3\n", "more than one 'answer'"),
        (b'[{"problem":\n"1+1"', "Line 2 is not valid JSON"),
        (b'{"a":' * 100_000, "nested too deeply"),
        (b"PAR1 of nothing", "damaged Parquet"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "save it as"),
        (b"12345+1\n", "Line 1.*has 5 digits"),
    ],
    ids=lambda value: str(value[:16]),
)
def test_unusable_files_are_refused(data, cause):
    with pytest.raises(Refusal, match=cause):
        read(data)


PIECES = [
    b"problem",
    b"answer",
    b"1+1",
    b'{"problem":',
    *(bytes([b]) for b in b',;\t"\n\r=}\0\xff2'),
]


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(st.binary() | st.lists(st.sampled_from(PIECES), max_size=20).map(b"".join))
def test_no_row_is_dropped_in_silence(data):
    try:
        questions, file = read(data, "upload.txt")
    except Refusal:
        return
    assert len(questions) + len(file.skipped) == len(file)


def test_problems_above_a_header_are_listed_not_dropped():
    file = ProblemFile(b"Week 3\n1+2\n3+4=7\nQuestions:\n7+8\n", "a.txt", ArithmeticDomain())
    assert [question.text for question in file] == ["7+8"]
    assert [note.line for note in file.skipped] == [2, 3]
