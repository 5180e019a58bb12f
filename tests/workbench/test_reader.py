"""The reader agrees with Python inside the language, and refuses everything outside it."""

import ast
import inspect
import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import catalog
from explorer.challenges import challenges
from explorer.compiler import GraphBuilder
from explorer.paths import APP
from explorer.sizes import measure
from explorer.workbench import building, limits
from explorer.workbench.limits import Mistake
from explorer.workbench.program import ReadProgram, Text
from explorer.workbench.reader import Interpreter, parse
from explorer.workbench.reader.language import ATTRIBUTES

SOLVE = "def solve(g, prompt):\n    return prompt.answer(prompt.token)\n"
SAME_AS_PYTHON = [
    "a, (b, *c), d = 1, 'xyz', 2\nr = [a, b, c, d]",
    "r = [0]\nalias = r\nalias += [1]\nr[0] -= 5\nr[1:] = 'ab'",
    "r = []\nfor i in range(9):\n if i % 2: continue\n if i > 5: break\n r.append(i)\nelse: r = 0",
    "r = 0\nwhile r < 5: r += 2\nelse: r *= 10",
    "def f(a, b=2, c=3): return a, b, c\nr = f(1, c=5), f(*[7, 8])",
    "def f(n): return n and n + f(n - 1)\nr = f(20)",
    "r = [f() for f in [lambda: i for i in range(3)]]",
    "i = 7\nr = [(i, j) for i in range(3) for j in range(i) if j != 1], i",
    "r = any(1 // x for x in (1, 0)), 0 or '' or 'x', 1 and [] and 2, 1 < 2 < 2, 3 not in {1}",
    "w = 4\nr = f'{5:0{w}b} {\"a\"!r} {12345:,} {w = }'",
    "r = sorted({c: i for i, c in enumerate('abca')}.items(), key=lambda pair: -pair[1])",
    "r: list[int] = [*map(int, '123'), -7 // 2, -7 % 3, 2**10, ~5, 6 ^ 3, 1 << 4]",
    "def f():\n for i in range(3):\n  while True:\n   return i\nr = f(), 'abcd'[::-2], 'ab'[-1]",
    "def f(open, id=1): return [next for next in open], id\nr = f('ab')",
]
# Each is refused by its syntax, so it makes no difference whether it would ever run.
OUTSIDE = {
    "import os": "Nothing can be imported",
    "from os import system": "Nothing can be imported",
    "from explorer.compiler import *": "Nothing can be imported",
    "from explorer.compiler import Value as v": "Nothing can be imported",
    "from explorer.compiler import value": "Nothing can be imported",
    "__import__('os')": "Python's own workings",
    "__builtins__ = 1": "Python's own workings",
    "().__class__.__bases__": r"Nothing here has \.__",
    "solve.__globals__": r"Nothing here has \.__globals__",
    "(x for x in 'a').gi_frame": r"Nothing here has \.gi_frame",
    "'{0.__class__}'.format(1)": "There is no format",
    "'{x}'.format_map({})": r"Nothing here has \.format_map",
    "f'{solve.__code__}'": r"Nothing here has \.__code__",
    "f'{1:{open(1)}}'": "nothing called .open",
    "constant(1).known(0, 1, '{0.real}')": r"Nothing here has \.known",
    "open('notes.txt')": "nothing called .open",
    "ｅval('1')": "nothing called .eval",
    "getattr(1, 'real')": "nothing called .getattr",
    "open = 1": "one of Python's own names",
    "[open for open in open('a')]": "nothing called .open",
    "[[open for open in 'a'], open('a')]": "nothing called .open",
    "def f(open=open('a')): pass": "nothing called .open",
    "def f(a: open('a')): pass": "annotation",
    "a: exec('1') = 1": "annotation",
    "Value({}, {}, 0, 0, 0, ('{0.real}', 1))": "only for annotations",
    "solve.count = 1": "cannot be changed",
    "class A: pass": "no classes",
    "@solve\ndef f(): pass": "no decorators",
    "def f():\n global open\n open = 1": "no global",
    "def f():\n yield 1": "no yield",
    "try: pass\nfinally: pass": "no try",
    "(open := 1)": "no :=",
    "dict(**{'a': 1})": "by name",
    "print(1)": "appears in the table",
}
TOO_MUCH = {
    "while True: pass": "still going after 200,000 steps",
    "while True: [x for x in map(lambda x: x, 'a')]": "still going",
    "a = [1]\nfor x in a: a.append(x)": "items",
    "a = [1]\na.extend(map(abs, a))": "still going",
    "def f(): return f()\nf()": "nested more than 30 deep",
    "f = lambda n: max([n], key=f)\nf(1)": "nested more than 30 deep",
    "9**9**9": "bits",
    "1 << 10**12": "bits",
    "a = 3\nwhile True: a *= a": "bits",
    "a = 0x" + "f" * 3000: "bits",
    "[0] * 10**10": "10,000,000,000 items",
    "10**300 * 'a'": "countless items",
    "sum(range(10**12))": "items",
    "a = 'a'\nwhile True: a += a": "items",
    "a = [[0] * 9999 for _ in range(9999)]": "still going",
    "'a'.zfill(10**9)": "items",
    "f'{1:999999999}'": "at most a width",
    "'%999999999d' % 1": "text has no %",
    "a = " + "-" * 5000 + "1": "too deeply",
    "a = " + "+".join("1" * 3000): "too deeply",
    "#" * 20_000: "limit is 12,000",
}
GRAPHS = {
    'for i in range(9999): g.let(f"{i}", prompt.token + i)': "601 nodes",
    'g.let("n" * 999, prompt.token)': "999 characters",
    "return prompt.answer(4, 900)": "tokens, and the limit is 500",
    'x = prompt.token\n    for i in range(60): x = g.let(f"{i}", relu(9 - x))\n'
    "    return prompt.answer(x)": "layers, and the limit is 48",
    'a, b = [g.token(name, lambda token: 1 + 18 * g.id(token)) for name in "ab"]\n'
    "    return prompt.answer(g.recall(divmod, [a, b], [999, 999])[0])": (
        "parameters, and the limit is 2,000,000"
    ),
}


def value_of(source):
    return Interpreter().run(parse(source))["r"]


def mistake_in(source, challenge="echo"):
    with pytest.raises(Mistake) as caught:
        ReadProgram(Text(source, challenge))
    return caught.value


@pytest.mark.parametrize("source", SAME_AS_PYTHON)
def test_statements_mean_what_they_do_in_python(source):
    names = {}
    exec(source, names)
    assert value_of(source) == names["r"]


def compound(inner):
    operators = st.sampled_from(
        ["+", "-", "*", "//", "%", "<", "<=", "==", "!=", "&", "|", "and", "or", "in"]
    )
    shapes = st.sampled_from(
        [
            *("({} if {} else {})", "[{}, {}, {}]", "{}[{}:{}]", "max({}, {}, {})"),
            *("[x + {} for x in {} if {}]", "(lambda x, y={}: [x, y, {}])({})", "({} < {} <= {})"),
        ]
    )
    three = st.builds(str.format, shapes, inner, inner, inner)
    return three | st.builds("({} {} {})".format, inner, operators, inner)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.recursive(st.sampled_from(["0", "1", "3", "(-2)", "[]", "[1, 2]"]), compound, max_leaves=9)
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_expressions_mean_what_they_do_in_python(expression):
    try:
        expected = eval(expression)
    except (TypeError, ZeroDivisionError) as error:
        with pytest.raises(type(error)):
            value_of(f"r = {expression}")
    else:
        assert value_of(f"r = {expression}") == expected


@pytest.mark.parametrize(("source", "reason"), OUTSIDE.items())
def test_what_is_outside_the_language_is_refused_even_where_it_never_runs(source, reason):
    dead = "if False:\n" + "".join(f"  {line}\n" for line in source.split("\n"))
    for text in (source, dead):
        with pytest.raises(Mistake, match=reason) as caught:
            parse(SOLVE + text)
        assert caught.value.line > 2


@pytest.mark.parametrize(("source", "reason"), TOO_MUCH.items(), ids=lambda text: text[:30])
def test_going_past_a_limit_is_refused(source, reason):
    assert re.search(reason, mistake_in(SOLVE + source).reason)


@pytest.mark.parametrize(("body", "reason"), GRAPHS.items())
def test_a_graph_past_a_limit_is_refused(body, reason):
    assert reason in mistake_in(f"def solve(g, prompt):\n    {body}").reason


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("x = bakc(1, prompt.token)", "write 'back'"),
        ("x = prompt.tokn", "write 'token'"),
        ("x = prompt.count", "prompt has no .count; it has answer"),
        ("x = 1 if prompt.token else 2", "write where(flag, a, b)"),
        ("x = [1, 2][prompt.token]", "write select(i, options)"),
        ("x = back(1, prompt.token) == 1", 'write g.let("a name", …)'),
        ("x = g.token('digit', lambda token: int(token))", "end its meaning with: if … else 0"),
        ("x = g.id(“a”)", "straight ones"),
        ("x = (1", "never closed"),
        ("x = x + 1", "x has no value yet"),
        ("x = g.let('x')", "g.let() missing"),
        ("x = g.let('x', back(900, prompt.token))", "back() reaches 699"),
    ],
)
def test_a_mistake_has_its_line_and_what_to_write(line, advice):
    mistake = mistake_in(f"def solve(g, prompt):\n\n    {line}\n    return prompt.answer(x)\n")
    assert mistake.line == 3 and advice in mistake.reason


def test_the_tutorial_and_the_built_in_programs_are_read_as_they_are():
    tutorial = re.search(
        r"```python\n(.*?)```", (APP / "docs/programs.md").read_text("utf-8"), re.S
    )
    assert ReadProgram(Text(tutorial[1])).domain().read("revolver").expected == "rev..ver"
    for name in ("parity", "reverse", "sort", "brackets", "recall"):
        real = catalog.program(name)
        read = ReadProgram(Text(inspect.getsource(inspect.getmodule(real.build))))
        formulas = [[(n.name, n.formula) for n in p.plan(20).graph.nodes] for p in (read, real)]
        assert formulas[0] == formulas[1] and read.sizes(20) == real.sizes(20)
        for question in read.domain().sample(20, seed=1):
            assert question.expected == real.true_answer(question.text)


def test_the_builder_s_documented_calls_are_all_there():
    documented = re.findall(r"`(?:with )?g\.(\w+)", (APP / "docs/language.md").read_text("utf-8"))
    assert set(documented) == ATTRIBUTES[GraphBuilder]


def mutated(random, source, words):
    parts = re.findall(r"\w+|\s+|.", source)
    for _ in range(random.randint(1, 3)):
        at = random.randrange(len(parts))
        alike = [word for word in words if word[0].isalnum() == parts[at][0].isalnum()]
        parts[at : at + random.choice([1, 1, 1, 0, 3])] = [random.choice(alike)]
    return "".join(parts)


def graph_or_refusal(source, frame):
    """In this process, so that nothing but the reader's own limits can stop it."""
    try:
        built = building.build(source, frame, None)
    except Mistake as mistake:
        assert mistake.reason.isprintable() and 0 < len(mistake.reason) < 500
        assert mistake.line is None or 1 <= mistake.line <= len(source.splitlines()) + 1
        return False
    assert measure(built.plan).parameters <= limits.PARAMETERS
    assert len(built.plan.graph.nodes) <= limits.NODES
    return True


def test_fuzzing_gives_a_graph_or_a_refusal():
    random, tasks = Random(0), list(challenges().values())
    frames = {task: ReadProgram(Text(task.starter, task.name)).built.frame for task in tasks}
    sources = {task: ast.unparse(parse(task.reference)) for task in tasks}
    words = re.findall(r"\w+|\S", " ".join([*sources.values(), *SAME_AS_PYTHON, *OUTSIDE]))
    words += ["None", "True", "9**99", "1.5", "0", "999", "g", "prompt", "solve"] * 30
    outcomes = [
        graph_or_refusal(mutated(random, sources[task], words), frames[task])
        for task in random.choices(tasks, k=2000)
    ]
    assert 20 < sum(outcomes) < 1980


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text())
def test_any_other_text_is_refused(text):
    assert not graph_or_refusal(text, None)


def test_a_limit_cannot_be_mistaken_for_an_error_that_the_compiler_explains():
    endless = "def f(token):\n    while True: pass\ndef solve(g, prompt):\n    g.token('x', f)"
    assert str(mistake_in(endless)).startswith("Line 2: The program is still going")


def test_the_loop_that_never_ends_is_the_one_that_is_marked():
    assert mistake_in("for i in 'ab':\n while i:\n  for j in 'cd':\n   pass").line == 2
