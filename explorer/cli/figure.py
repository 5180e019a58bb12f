"""`figure`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from explorer import catalog
from explorer.cli.files import check_file, write_file
from explorer.cli.shared import (
    AsJson,
    Digits,
    Length,
    ModelName,
    Ops,
    OtherSettings,
    Precision,
    ProgramFiles,
    import_runtime,
    print_fields,
    settings_from,
)
from explorer.figures.kinds import KINDS, check_figure
from explorer.refusal import Refusal


def figure(
    kind: Annotated[str, typer.Argument(metavar="KIND", help=f"One of {', '.join(KINDS)}.")],
    model: ModelName,
    problem: Annotated[str, typer.Argument(metavar="PROBLEM", help="In quotes: '123*456'.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="It ends in .html or .svg.")],
    why: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Explain the Nth written token.")
    ] = None,
    node: Annotated[
        str | None, typer.Option(metavar="NAME", help="inside: pick this value there.")
    ] = None,
    donor: Annotated[
        str | None, typer.Option(metavar="PROBLEM", help="patching: patch in from this one.")
    ] = None,
    expand: Annotated[
        bool, typer.Option("--expand", help="graph, as SVG: a row for every node.")
    ] = False,
    layer: Annotated[int | None, typer.Option(help="weights: from 1.  [default: 1]")] = None,
    matrix: Annotated[str | None, typer.Option(help="weights: which.  [default: gate]")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    digits: Digits = None,
    ops: Ops = None,
    length: Length = None,
    precision: Precision = None,
    others: OtherSettings = None,
    program: ProgramFiles = None,
    as_json: AsJson = False,
) -> None:
    """Write a page's figure as offline HTML, or as SVG."""
    ending = out.suffix.lower()
    if ending not in (".html", ".htm", ".svg"):
        raise Refusal(f"The name {out} must end in .html or .svg, which chooses the format.")
    options: dict[str, Any] = {"why": why, "node": node, "donor": donor, "expand": expand}
    options |= {"layer": layer, "matrix": matrix}
    settings = settings_from(others, digits=digits, ops=ops, length=length, precision=precision)
    choice = catalog.choose(model, **settings)
    has_plan = model in catalog.names() and catalog.entry(model).kind == "compiled"
    check_figure(kind, ending == ".svg", has_plan, **options)
    question = catalog.read(choice.name, choice.domain, settings, problem)
    check_file(out, force)
    import_runtime()
    from explorer.figures import by_name
    from explorer.runtime.trace import answer_and_trace

    traced = answer_and_trace(choice.load(), question)
    text = by_name.figure(kind, traced, ending == ".svg", **options)
    write_file(out, text.encode(errors="replace"), force)
    result = {"file": str(out), "problem": question.text, "answer": traced.answer}
    print_fields(result | {"correct": traced.attempt.correct}, as_json)
