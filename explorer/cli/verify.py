"""`verify`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from explorer import catalog
from explorer.cli.shared import (
    AsJson,
    Digits,
    Length,
    Ops,
    OtherSettings,
    Overwrite,
    Precision,
    ProgramFiles,
    ToolName,
    choose_with_tool,
    import_runtime,
    print_json,
    print_table,
    readable,
    settings_from,
)
from explorer.problems.files import FORMATS, ProblemFile
from explorer.problems.prompts import FOR_SUMS, prompt_called
from explorer.problems.selection import Everything, Sample, Selection
from explorer.problems.typed import quoted
from explorer.problems.words.domains import WordDomain
from explorer.refusal import Refusal
from explorer.runtime import hub
from explorer.runtime.folders import check_destination
from explorer.runtime.report import Report

WRONG_ANSWER = 1
LINES_SHOWN = 10

Scorer = Callable[[Selection, Callable[[int], object]], Report]


def verify(
    model: Annotated[
        str,
        typer.Argument(
            metavar="MODEL",
            help="A name from 'list', a checkpoint folder, or a pretrained language model as "
            "hf:OWNER/NAME or hf:FOLDER.",
        ),
    ],
    exhaustive: Annotated[bool, typer.Option("--exhaustive", help="Every problem.")] = False,
    samples: Annotated[int | None, typer.Option(metavar="K", help="K seeded problems.")] = None,
    seed: Annotated[int, typer.Option(help="For --samples.")] = 0,
    file: Annotated[Path | None, typer.Option(help=f"Problems as {FORMATS}.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write results.json and failures.csv here.")
    ] = None,
    force: Overwrite = False,
    digits: Digits = None,
    ops: Ops = None,
    length: Length = None,
    precision: Precision = None,
    others: OtherSettings = None,
    tool: ToolName = None,
    problems: Annotated[
        str | None,
        typer.Option(metavar="MODEL", help="For hf: whose problems to ask.  [default: ripple]"),
    ] = None,
    prompt: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"For hf: one of {', '.join(FOR_SUMS)}."),
    ] = None,
    program: ProgramFiles = None,
    as_json: AsJson = False,
) -> None:
    """Score a model. The exit status is 1 if any answer is wrong."""
    if exhaustive + (samples is not None) + (file is not None) != 1:
        raise Refusal("Choose the problems with one of --exhaustive, --samples K and --file F.")
    if out:
        check_destination(out, force)
    settings = settings_from(others, digits=digits, ops=ops, length=length, precision=precision)
    is_pretrained = model.startswith(hub.PREFIX)
    if is_pretrained and (tool or precision):
        raise Refusal(
            "A pretrained model runs alone, as it was saved; leave out --tool and --precision."
        )
    if not is_pretrained and (problems or prompt):
        raise Refusal(
            "--problems and --prompt are for a model named hf:OWNER/NAME; leave them out."
        )
    choice = choose_with_tool((problems or "ripple") if is_pretrained else model, settings, tool)
    questions: Selection
    if file is not None:
        advise = partial(catalog.advice, choice.name, choice.domain, settings)
        questions = ProblemFile.open(file, choice.domain, advise)
    elif samples is not None:
        questions = Sample(choice.domain, samples, seed)
    else:
        questions = Everything(choice.domain)

    score = pretrained_scorer(model, choice, prompt) if is_pretrained else scorer(choice)
    from tqdm import tqdm

    with tqdm(total=len(questions), unit=" problems", delay=1, mininterval=1, leave=False) as bar:
        report = score(questions, lambda done: bar.update(done - bar.n))
    if as_json:
        print_json(report.results())
    else:
        print_report(report)
    if out:
        report.write(out, force)
    if report.wrong:
        raise typer.Exit(WRONG_ANSWER)


def scorer(choice: catalog.Choice) -> Scorer:
    import_runtime()
    from explorer.runtime.verify import verify as score

    return partial(score, choice.load())


def pretrained_scorer(name: str, problems: catalog.Choice, prompt_name: str | None) -> Scorer:
    if not problems.domain.keys_are_values:
        raise Refusal(
            f"The answers of {problems.name} are not numbers; choose the --problems of a "
            "calculator, or of word-tool."
        )
    stories = isinstance(problems.domain, WordDomain)
    prompt = prompt_called(prompt_name, stories) if prompt_name else None
    folder = hub.fetch(name.removeprefix(hub.PREFIX))
    import_runtime()
    from explorer.runtime import pretrained

    model = pretrained.load(name, folder)
    return partial(model.verify, prompt or model.usual_prompt(stories))


def print_report(report: Report) -> None:
    if report.prompt:
        typer.echo(f"Prompt: {report.prompt!r}\n")
    for name, scores in report.slices.items():
        rows = [(f"  {label}", f"{s.correct:,} of {s.total:,}") for label, s in scores.items()]
        print_table([(name, "right"), *rows])
        typer.echo()
    for name, value in report.findings.items():
        typer.echo(f"{name}: {readable(value)}")
    for sentence in report.file.sentences() if report.file else ():
        typer.echo(sentence)
    for title, notes in ("Skipped", report.skipped_rows), ("File errors", report.file_errors):
        lines = [f"{n.place}, {quoted(n.text)}: {n.reason}" for n in notes[:LINES_SHOWN]]
        print_some(title, lines, len(notes))
    wrong = [
        f"{quoted(question.text, 140)}: {answer}, not {question.expected}"
        for question, _, answer in report.failures[:LINES_SHOWN]
    ]
    print_some("Wrong answers", wrong, report.wrong)
    skipped = f"; {report.skipped:,} skipped" if report.skipped else ""
    errors = f"; {len(report.file_errors):,} wrong in the file" if report.file_errors else ""
    typer.echo(
        f"{report.model}: {report.correct:,} of {report.total:,} right "
        f"in {report.seconds:.1f} s{skipped}{errors}"
    )


def print_some(title: str, lines: Sequence[str], count: int) -> None:
    if count:
        more = [f"and {count - len(lines):,} more; --out saves them"] if count > len(lines) else []
        typer.echo("\n  ".join([f"{title}: {count:,}", *lines, *more]))
