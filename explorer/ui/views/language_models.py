"""How two small pretrained language models do, beside a compiled calculator."""

import streamlit as st

from explorer.figures.measured.language_charts import by_width, number_tokens
from explorer.figures.measured.scores import percent, reply_list
from explorer.problems.arithmetic.problem import OPERATION_NAMES, OPERATORS
from explorer.scaling.language_models import LanguageModel, language_models, score
from explorer.training.word_results import TOOL, results
from explorer.ui.shell import linked
from explorer.ui.widgets.charts import show_chart
from explorer.ui.widgets.exhibits import sizes

RIVAL, RIVAL_DIGITS = "ripple", 3
ALL = "all three"
OPERATIONS = {ALL: OPERATORS} | {OPERATION_NAMES[operator]: operator for operator in OPERATORS}
REPLIES_SHOWN = 6


def rival_parameters() -> int:
    return sizes(RIVAL, RIVAL_DIGITS).parameters


def show_chart_by_width(operators: str, height: int) -> None:
    rival = f"{RIVAL} at {RIVAL_DIGITS} digits: {rival_parameters():,} parameters"
    figure = by_width(language_models(), operators, rival, RIVAL_DIGITS, height)
    show_chart(figure, "language-models", "Sums that language models get right, by their digits")


def show_tokens() -> None:
    st.html(number_tokens(language_models()))


def show_language_models() -> None:
    models = language_models()
    st.markdown(
        "These language models learnt from ordinary text. **They are small**: today's chatbots are "
        "thousands of times as large, and do far better. The figures are recorded, not run here."
    )
    operation = linked.choice(st.segmented_control, "Operation", "operation", OPERATIONS, ALL)
    operators = OPERATIONS[operation]
    chart, tokens = st.columns((3, 2), gap="large")
    with chart:
        show_chart_by_width(operators, height=320)
        count = models[0].by_width(operators)[1].total
        st.caption(f"Each point is {count} random problems, decoded greedily.")
    with tokens:
        st.subheader("How each cuts a number into tokens", anchor=False)
        show_tokens()

    st.subheader("Word problems", anchor=False)
    _show_story_scores(models)
    st.subheader("What they wrote", anchor=False)
    widths = list(models[0].by_width(operators))
    width = linked.choice(st.segmented_control, "Digits", "wide", list(map(str, widths)), "2")
    for column, model in zip(st.columns(len(models), gap="large"), models, strict=True):
        with column:
            _show_replies(model, operators, int(width))


def _show_story_scores(models: tuple[LanguageModel, ...]) -> None:
    rows = ["Problems|" + "|".join(f"`{m.label}`" for m in models) + f"|`{TOOL}`"]
    rows.append("-" + "|-:" * (len(models) + 1))
    for name in models[0].story_scores:
        scores = [*(model.story_scores[name] for model in models), results(TOOL)[name].score]
        cells = (f"{percent(correct, total)} of {total:,}" for total, correct in scores)
        rows.append("|".join((name, *cells)))
    st.markdown("\n".join(rows))
    st.caption(f"`{TOOL}` has a calculator, and was taught the wording of the first row.")


def _show_replies(model: LanguageModel, operators: str, width: int) -> None:
    made = [
        t for each in zip(*(model.sums[op, width] for op in operators), strict=True) for t in each
    ]
    total, correct = score(made)
    st.markdown(f"`{model.label}` got **{correct} of {total}** right. The first ones:")
    st.html(reply_list(made[:REPLIES_SHOWN]))
    with st.expander("Its prompt"):
        trial = model.sum_prompt
        st.code(trial.text, language=None, wrap_lines=True)
        st.caption(
            f"It did best of {len(trial.right)} prompts, on {trial.tried_on} other problems."
        )
