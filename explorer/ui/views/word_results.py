"""The shipped measurements of the word models, each with a sentence computed from them."""

import streamlit as st

from explorer.figures.measured.scores import Bar, bars, failure_list, percent
from explorer.figures.measured.word_charts import HEIGHT, accuracy_bars, error_bars, learning_curves
from explorer.figures.palette import model_colour
from explorer.problems.words.shorthand import ANSWER
from explorer.problems.words.suites import REWORDINGS, SEVERAL_QUESTIONS, SUITES
from explorer.problems.words.tool import exchanges
from explorer.training.word_results import (
    MODELS,
    OWN_WORDING,
    REAL_PROBLEMS,
    TOOL,
    experiment,
    results,
)
from explorer.ui.shell import linked
from explorer.ui.widgets.charts import show_chart

GROUP_WIDTH = 100  # pixels that a pair of bars needs for its labels
SETS = (*SUITES, SEVERAL_QUESTIONS)
SLICES = {"operation": "Operation", "steps": "Steps", "answer length": "Digits in the answer"}


def pick_set() -> str:
    return linked.choice(
        st.selectbox, "Held-out problems", "problems", SETS, format_func=_label, width=330
    )


def _label(name: str) -> str:
    return f"reworded, {name}" if name in (*REWORDINGS, "tuning") else name


def show_accuracy(name: str) -> None:
    measured = {model: results(model)[name] for model in MODELS}
    totals = (
        f"`{model}` gets **{percent(correct, total)}** of {total:,}"
        for model, ((total, correct), *_) in measured.items()
    )
    st.markdown(
        f"In all, {' and '.join(totals)}. The first was taught operands up to 99 only. The second "
        "leaves the digits to its tool, so it goes wrong only by misreading the story."
    )
    places = [*st.columns(2, gap="large"), st.container()]
    for place, (key, axis) in zip(places, SLICES.items(), strict=True):
        figure = accuracy_bars({model: m.slices[key] for model, m in measured.items()}, axis)
        alt, room = f"Accuracy of both models by {key}", GROUP_WIDTH * len(figure.data[-1].x)
        with place:
            show_chart(figure, f"by-{key.replace(' ', '-')}", alt, least_width=room)


def show_errors(name: str) -> None:
    distance, stages = st.columns(2, gap="large")
    with distance:
        show_chart(
            error_bars({model: results(model)[name].findings for model in MODELS}),
            "absolute-error",
            "Mean absolute error of both models, on all answers and on wrong ones",
            "A wrong operation can land anywhere, so a few wild answers set these means. An "
            "answer that is no number is left out.",
        )
    with stages:
        (total, correct), _, findings, _ = results(TOOL)[name]
        counts = {
            "The calls run": round(total * findings["calls run"]),
            "The expression is right": round(total * findings["right expression"]),
            "The answer is right": correct,
        }
        st.subheader(f"How far `{TOOL}` gets", anchor=False)
        colour = model_colour(TOOL)
        st.html(bars([Bar(k, percent(n, total), n / total, colour) for k, n in counts.items()]))
        st.markdown("A call that runs is no sign of a call that is right.")


def show_failures(name: str) -> None:
    for column, model in zip(st.columns(2, gap="large"), MODELS, strict=True):
        (total, correct), _, _, failures = results(model)[name]
        column.markdown(f"`{model}` got {total - correct:,} of {total:,} wrong. The first ones:")
        rows = [(story, truth, in_words(written)) for story, truth, written in failures]
        column.html(failure_list(rows))


def in_words(written: str) -> str:
    """A model's text, with its tool's tokens put into words."""
    calls = "".join(f"{made.call} → {made.result}, " for made in exchanges(written))
    _, answered, answer = written.rpartition(ANSWER)
    return f"{calls}answer {answer}" if calls and answered else written.replace(",", ", ")


def show_rewording() -> None:
    sets = {"own wording": "one step", **{r: r for r in REWORDINGS}, "by people": REAL_PROBLEMS}
    series = {m: {label: results(m)[name].score for label, name in sets.items()} for m in MODELS}
    show_chart(
        accuracy_bars(series, "Distance from the wording that was taught"),
        "by-rewording",
        "Accuracy of both models by degree of rewording",
        "Slight: small edits to known sentences. Moderate: new sentence shapes. Large: new verbs "
        "and settings. By people: the MAWPS test problems. Every set has numbers above 99, "
        "which `word-direct` was not taught.",
        least_width=GROUP_WIDTH * len(sets),
    )


def show_wording_experiment(height: int = HEIGHT, with_finding: bool = True) -> None:
    found = experiment("wording")
    series = {label: run.scores for label, run in found.runs.items()}
    few, full = series.values()
    finding = (
        f"Four templates give **{few[OWN_WORDING].accuracy:.0%}** on a random split, but "
        f"**{few['slight'].accuracy:.0%}** after slight rewording, where the full variety gives "
        f"**{full['slight'].accuracy:.0%}**."
    )
    figure, alt = accuracy_bars(series, "Rewording", height), "Accuracy by variety and rewording"
    show_chart(figure, "wording", alt, finding if with_finding else "")


def show_loss_experiment() -> None:
    runs = experiment("loss").runs
    answer, every = (run.scores[OWN_WORDING].accuracy for run in runs.values())
    show_chart(
        learning_curves(runs),
        "loss",
        "Accuracy during training, with loss on the answer alone and on every token",
        f"Scored on its calls and answer alone, a model reaches **{answer:.0%}**. Scored on "
        f"guessing the story too, it reaches **{every:.0%}**. Those are test scores, and the "
        "curves are validation checks.",
    )
