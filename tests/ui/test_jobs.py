import os
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from explorer.refusal import Refusal
from explorer.ui.backend import jobs
from explorer.ui.backend.jobs import JobQueue


def give(value, tell):
    print("a stray print")
    return value


def until_stopped(tell):
    while not tell(os.getpid()):
        time.sleep(0.01)


def crash(tell):
    os._exit(1)


def throw(error, tell):
    raise error


def conditions(tell):
    return os.getpid(), os.nice(0), os.environ["OMP_NUM_THREADS"]


def standard_input(tell):
    return os.path.samestat(os.fstat(0), os.stat(os.devnull))  # noqa: PTH116


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def finished(job):
    wait_until(lambda: not job.live)
    return job


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CARRYLAB_DATA", str(tmp_path))


@pytest.fixture
def queue():
    fresh = JobQueue()
    yield fresh
    fresh.close()


def test_work_runs_in_one_warm_process_at_low_priority(queue):
    warm = queue.warm(quick=True).process.pid
    for _ in range(2):
        result = finished(queue.submit("a", "job", conditions, quick=True)).result
        assert result == (warm, min(19, os.nice(0) + 10), "1")


def test_no_thread_waits_on_the_workers_standard_input(queue):
    """On Windows, that would hang the import of numpy."""
    assert finished(queue.submit("a", "job", standard_input, quick=True)).result is True


def test_the_next_server_knows_which_jobs_were_cut_short(queue):
    finished(queue.submit("a", "short", partial(give, 1), quick=True))
    queue.submit("a", "long", until_stopped, quick=False)
    assert not queue.was_dropped("a", "long")
    after_restart = JobQueue()
    asked = [("a", "long"), ("a", "short"), ("b", "long")]
    assert [after_restart.was_dropped(*each) for each in asked] == [True, False, False]
    after_restart.forget("a", "long")
    assert not after_restart.was_dropped("a", "long")


def test_long_jobs_wait_in_line_and_a_quick_one_goes_past(queue):
    first, second = (queue.submit(who, "job", until_stopped, quick=False) for who in "ab")
    third = queue.submit("c", "job", partial(give, 3), quick=False)
    assert finished(queue.submit("d", "job", partial(give, 4), quick=True)).result == 4
    assert [queue.ahead_of(job) for job in (first, second, third)] == [0, 1, 2]

    queue.cancel(second)
    assert (second.state, queue.ahead_of(third), first.state) == ("cancelled", 1, "running")
    queue.cancel(first)
    assert finished(third).result == 3
    assert (first.state, second.progress) == ("cancelled", None)


def test_a_cancel_does_not_reach_the_next_job(queue):
    first, second = (queue.submit(who, "job", until_stopped, quick=False) for who in "ab")
    queue.cancel(first)
    wait_until(lambda: second.progress)
    time.sleep(0.3)
    assert second.state == "running"


def test_visitors_find_only_their_own(queue):
    job = queue.submit("a", "job", partial(give, 1), quick=True)
    assert (queue.find("a", "job"), queue.find("b", "job")) == (job, None)


def test_too_many_jobs_are_refused(queue, monkeypatch):
    monkeypatch.setattr(jobs, "LONGEST_LINE", jobs.JOBS_PER_VISITOR + 1)
    for number in range(jobs.JOBS_PER_VISITOR):
        queue.submit("a", str(number), until_stopped, quick=False)
    with pytest.raises(Refusal, match="already under way"):
        queue.submit("a", "0", until_stopped, quick=False)
    with pytest.raises(Refusal, match="You already have"):
        queue.submit("a", "more", until_stopped, quick=True)
    queue.submit("b", "job", until_stopped, quick=False)
    with pytest.raises(Refusal, match="busy"):
        queue.submit("c", "job", until_stopped, quick=False)


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (crash, "stopped unexpectedly"),
        (partial(throw, Refusal("Too wide.")), "Too wide."),
        (partial(throw, KeyError()), "KeyError"),
    ],
)
def test_a_failure_is_reported_and_the_line_goes_on(queue, work, message):
    failing = queue.submit("a", "job", work, quick=True)
    assert finished(queue.submit("b", "job", partial(give, 2), quick=True)).result == 2
    assert failing.state == "failed"
    assert message in failing.error


def test_the_oldest_results_make_room(queue, monkeypatch):
    monkeypatch.setattr(jobs, "KEPT_BYTES", 2_500_000)
    for who in "abcd":
        job = finished(queue.submit(who, "job", partial(give, bytes(1_000_000)), quick=True))
    queue.ahead_of(job)  # takes the lock, so the last job has been put away
    assert [who for who in "abcd" if queue.find(who, "job")] == ["c", "d"]


def test_a_busy_worker_dies_with_a_killed_server():
    script = f"""
import time
from explorer.ui.backend.jobs import JobQueue
from {__name__} import until_stopped, wait_until
job = JobQueue().submit("a", "job", until_stopped, quick=False)
wait_until(lambda: job.progress)
print(job.progress, flush=True)
time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as server:
        worker = psutil.Process(int(server.stdout.readline()))
        server.kill()

    def gone():
        try:
            return worker.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(gone)
