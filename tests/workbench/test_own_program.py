"""A visitor's own program, wherever a listed one can go."""

import io
import pickle
import zipfile
from functools import partial

from streamlit.testing.v1 import AppTest

from explorer import catalog
from explorer.challenges import challenge
from explorer.paths import APP, HOME_PAGE
from explorer.problems.selection import Sample
from explorer.ui.backend.verification import verify_in_worker
from explorer.ui.views.workbench.desk import EXAMPLE
from explorer.ui.widgets.downloads import zipped_checkpoint
from explorer.workbench.program import ReadProgram, Text
from explorer.workbench.sharing import pack

SHARED_PAGES = [
    page.relative_to(APP).as_posix()
    for page in [HOME_PAGE, *sorted((APP / "pages").glob("*.py"))]
    if "sidebar=False" not in page.read_text("utf-8")
]


def test_every_page_with_a_sidebar_takes_it(tmp_path, monkeypatch):
    text = Text(challenge("carry").reference, "carry")
    monkeypatch.setenv("CARRYLAB_DATA", str(tmp_path))
    for page in SHARED_PAGES:
        app = AppTest.from_file(HOME_PAGE, default_timeout=120).switch_page(page)
        app.query_params.update(program=pack(text))
        app.run()
        assert not app.exception and [error.value for error in app.error] == [], page
        assert app.session_state.shared.entry == ReadProgram(text).entry


def test_its_checkpoint_answers_without_it(tmp_path):
    archive = zipped_checkpoint(ReadProgram(Text(EXAMPLE)).entry.settings())
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)
    assert catalog.load(tmp_path / "majority-32").ask("nnyyy").answer == "y"


def test_a_job_gets_it_as_text_and_verifies_it_against_its_own_truth():
    wrong_on_ties = EXAMPLE.replace("lead > 0", "lead >= 0")
    settings = ReadProgram(Text(wrong_on_ties)).entry.settings(length=4)
    work = partial(verify_in_worker, settings, Sample(settings.domain, 100), None)
    report = pickle.loads(pickle.dumps(work))(lambda done: False).report
    assert 0 < report.correct < report.total == 100
    assert all(2 * a.question.text.count("y") == len(a.question.text) for a in report.failures)
