"""`list`, `compile`, `run` and `export`."""

import time
from typing import Annotated

import typer

from explorer import catalog
from explorer.catalog.advice import why_unanswered
from explorer.cli.shared import (
    AsJson,
    Digits,
    Length,
    ModelName,
    Ops,
    OtherSettings,
    Out,
    Overwrite,
    Precision,
    ProgramFiles,
    ToolName,
    choose_with_tool,
    import_runtime,
    print_fields,
    print_json,
    print_table,
    settings_from,
)
from explorer.runtime.checkpoint_files import require_onnx, staged_checkpoint


def list_models(program: ProgramFiles = None, as_json: AsJson = False) -> None:
    """List the models."""
    rows = [
        {
            "name": e.name,
            "kind": e.kind,
            "pays_with": e.pays_with,
            "summary": e.summary,
        }
        for e in map(catalog.entry, catalog.names())
    ]
    if as_json:
        print_json(rows)
    else:
        print_table([("NAME", "KIND", "PAYS WITH"), *([*row.values()][:3] for row in rows)])


def compile_program(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A compiled model from 'list'.")],
    digits: Digits = None,
    ops: Ops = None,
    length: Length = None,
    precision: Precision = None,
    others: OtherSettings = None,
    program: ProgramFiles = None,
    as_json: AsJson = False,
) -> None:
    """Compile a program, and print its sizes."""
    catalog.program(name)
    started = time.perf_counter()
    settings = settings_from(others, digits=digits, ops=ops, length=length, precision=precision)
    choice = catalog.choose(name, **settings)
    planned = time.perf_counter()
    import_runtime()
    imported = time.perf_counter()
    model = choice.load()
    seconds = (planned - started) + (time.perf_counter() - imported)
    config = model.llama.config
    sizes = {
        "name": name,
        "layers": config.num_hidden_layers,
        "hidden_size": config.hidden_size,
        "mlp_width": config.intermediate_size,
        "heads": config.num_attention_heads,
        "parameters": model.llama.num_parameters(),
        "nonzero_parameters": sum(int(w.count_nonzero()) for w in model.llama.parameters()),
        "max_new_tokens": model.max_new_tokens,
        "compile_seconds": seconds,
    }
    print_fields(sizes, as_json)


def run(
    model: ModelName,
    problem: Annotated[str, typer.Argument(metavar="PROBLEM", help="In quotes: '123*456'.")],
    digits: Digits = None,
    ops: Ops = None,
    length: Length = None,
    precision: Precision = None,
    others: OtherSettings = None,
    tool: ToolName = None,
    program: ProgramFiles = None,
    as_json: AsJson = False,
) -> None:
    """Ask a model one problem."""
    settings = settings_from(others, digits=digits, ops=ops, length=length, precision=precision)
    choice = choose_with_tool(model, settings, tool)
    question = catalog.read(choice.name, choice.domain, settings, problem)
    import_runtime()
    import torch

    torch.set_num_threads(1)  # on a busy machine, threads that wait for each other are far slower
    loaded = choice.load()
    started = time.perf_counter()
    (attempt,) = loaded.attempt([question])
    result = {
        "problem": question.text,
        "transcript": question.prompt + attempt.written,
        "answer": attempt.answer,
        "expected": question.expected,
        "correct": attempt.correct,
        "seconds": time.perf_counter() - started,
    }
    if why := why_unanswered(choice.name, choice.domain, settings, question):
        result["cause"] = why
    print_fields(result, as_json)


def export(
    model: ModelName,
    out: Out,
    onnx: Annotated[bool, typer.Option("--onnx", help="Add model.onnx and vocab.json.")] = False,
    gguf: Annotated[bool, typer.Option("--gguf", help="Add model.gguf, for llama.cpp.")] = False,
    float16: Annotated[
        bool, typer.Option("--float16", help="Store a trained model's weights in half the bytes.")
    ] = False,
    force: Overwrite = False,
    digits: Digits = None,
    ops: Ops = None,
    length: Length = None,
    precision: Precision = None,
    others: OtherSettings = None,
    program: ProgramFiles = None,
    as_json: AsJson = False,
) -> None:
    """Write a checkpoint that plain transformers runs."""
    settings = settings_from(others, digits=digits, ops=ops, length=length, precision=precision)
    choice = catalog.choose(model, **settings)
    if onnx:
        require_onnx()
    with staged_checkpoint(out, force) as new:  # first, so that a second export is refused at once
        import_runtime()
        from explorer.runtime.checkpoint import write

        files = write(choice.load(), new, float16=float16, onnx=onnx, gguf=gguf)
    print_fields({"folder": str(out), "files": files}, as_json)
