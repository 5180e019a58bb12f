"""Which text is in the editor: one of the visitor's drafts, or a program that came in a link.

A link's program is edited in the address itself, so it can never overwrite a draft.
"""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.challenges import Challenge, challenge, challenges
from explorer.ui.backend.homework import Draft, Homework, read_homework, save_draft
from explorer.ui.shell import linked
from explorer.ui.shell.link import LONGEST_VALUE, link
from explorer.ui.shell.messages import refusals
from explorer.ui.shell.visitor import visitor_id
from explorer.ui.widgets.editor import last_edit
from explorer.workbench.program import Text
from explorer.workbench.sharing import pack, unpack

CHALLENGE, CODE = "challenge", "code"  # in the link
OWN = ""  # in place of a challenge's name
EXAMPLE = """\
# Do more vote y than n? It compiles as you type.
def majority(g, prompt):
    vote = g.token("vote", lambda t: (t == "y") - (t == "n"))
    lead = g.total("lead so far", vote)
    wins = g.let("y is ahead", lead > 0)
    return prompt.answer(where(wins, g.id("y"), g.id("n")))

def truth(votes):
    return "y" if votes.count("y") > votes.count("n") else "n"

PROGRAM = SymbolProgram(
    "majority", majority, truth=truth,
    alphabet="yn", examples=["ynyyn", "nny"],
)
"""


@dataclass(frozen=True)
class Desk:
    task: Challenge | None
    draft: Draft
    homework: Homework
    is_linked: bool = False

    @property
    def name(self) -> str:
        return self.task.name if self.task else OWN

    @property
    def slot(self) -> str:
        return _link_slot() if self.is_linked else _draft_slot(self.name)

    @property
    def text(self) -> Text:
        return Text(self.draft.text, self.name)

    def replace_draft(self, text: str) -> None:
        """The editor takes it as one more edit, which can be undone."""
        with refusals():
            save_draft(visitor_id(), self.name, Draft(text, self.draft.edited + 1))
        st.rerun()


def starter_for(task: Challenge | None) -> str:
    return task.starter if task else EXAMPLE


def keep_edit_in_link() -> None:
    """Call before the page opens, which sends the address out."""
    slot, draft = last_edit() or ("", Draft(""))
    if slot == _link_slot() and (held := link().read(CODE)):
        word = pack(unpack(held[-1])._replace(source=draft.text))
        if len(word) <= LONGEST_VALUE:
            link().amend(CODE, word)


def open_desk(toolbar: DeltaGenerator) -> Desk:
    """Saves the last edit, and draws the control that chooses the text."""
    slot, edit = last_edit() or ("", Draft(""))
    with refusals(stop=False):
        for name in (OWN, *challenges()):
            if slot == _draft_slot(name):
                save_draft(visitor_id(), name, edit)
    homework = read_homework(visitor_id())
    with toolbar:
        held = link().read(CODE)
        desk = _from_link(held[-1], homework) if held else _from_drafts(homework)
    is_later = slot == desk.slot and edit.edited > desk.draft.edited  # it could not be saved
    return Desk(desk.task, edit, homework, desk.is_linked) if is_later else desk


def _from_drafts(homework: Homework) -> Desk:
    tasks = challenges()
    labels = {OWN: "Your own program"} | {
        name: f"{number}. {name}{' ✓' * (name in homework.solved)}"
        for number, name in enumerate(tasks, 1)
    }
    name = linked.choice(
        st.selectbox,
        "Challenge",
        CHALLENGE,
        labels,
        format_func=labels.__getitem__,
        spell=lambda name: name or "none",
        label_visibility="collapsed",
        width=190,
    )
    task = tasks.get(name)
    return Desk(task, homework.drafts.get(name, Draft(starter_for(task))), homework)


def _from_link(word: str, homework: Homework) -> Desk:
    st.button("Back to my drafts", on_click=link().erase, args=(CODE,), icon=":material/undo:")
    text = unpack(word)
    task = challenge(text.challenge) if text.challenge else None
    return Desk(task, Draft(text.source), homework, is_linked=True)


def keep_as_draft(desk: Desk) -> None:
    with refusals():
        save_draft(visitor_id(), desk.name, Draft(desk.draft.text, 1))  # older than any real draft
    link().erase(CODE)
    link().amend(CHALLENGE, desk.name or "none")
    st.rerun()


def _draft_slot(name: str) -> str:
    return f"draft-{visitor_id()[:8]}-{name}"


def _link_slot() -> str:
    return f"link-{link().session}-{link().visit}"
