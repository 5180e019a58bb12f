"""Thirty visitors on one server, on loopback, for a bounded time.

python -m benchmarks.classroom [--minutes 10]

Each changes calculator, width, problem and page every 5 to 10 s. One also keeps a million problems
being verified, one keeps an adder training, and one keeps breaking a model that others are using.
Ten edit programs on the Workbench every 1 to 3 s, and one sends it endless loops.
"""

import argparse
import asyncio
import statistics
import sys
import time
from collections import defaultdict
from contextlib import suppress
from random import Random

import psutil
from websockets.asyncio.client import connect

from benchmarks.simulated_tab import Tab
from explorer.challenges import challenges
from explorer.problems.arithmetic.problem import Problem
from explorer.ui.views.lesson import all_lessons
from tests.browser.driver import PAGES, serve

VISITORS, CODERS = 30, 10
WIDEST = {"ripple": 6, "lookahead": 6, "scratchpad": 6, "lookup": 2, "reversed-adder": 6}
LESSONS = list(all_lessons())
MILLION = {"model": "ripple", "digits": 3, "ops": "+", "problem": "1+1", "view": "Verify"}
LONGEST_RESPONSE, MOST_GB = 1.0, 3.0
ENDLESS = (
    "while True: pass",
    "def f(): return f()\nf()",
    "a, b = [], []\nfor i in range(100): a, b = [a, a], [b, b]\na == b",  # its worker must be ended
)


class Student:
    """Wanders, and checks that every picture is of their own problem, answered right."""

    pause = 5, 10  # seconds

    def __init__(self, tab, seed, faults):
        self.tab, self.random, self.faults = tab, Random(seed), faults
        self.jobs_started = 0

    async def turn(self):
        random = self.random
        model = random.choice(list(WIDEST))
        digits = random.randint(1, WIDEST[model])
        operator = "+" if model == "reversed-adder" else random.choice("+-*")
        problem = Problem(random.randrange(10**digits), operator, random.randrange(10**digits))
        page = random.choice(["", *PAGES])
        query = {"model": model, "digits": digits, "ops": "+-*", "problem": problem.text}
        if page == "Lessons":
            query["lesson"] = random.choice(LESSONS)
        if page == "Run":
            query["view"] = random.choice(["Token by token", "Verify"])
        await self.tab.open(page, **query)
        self.faults += self.tab.errors()
        if page in ("", "Carry"):
            seen = [
                (story["name"], story["problem"], story["answer"]) for story in self.tab.stories()
            ]
            if seen != [(model, problem.text, str(problem.result))]:
                self.faults.append(f"{query} was shown {seen}")
        shows_job = self.tab.drawn("progress") or "on every problem" in str(
            self.tab.drawn("markdown")
        )
        if shows_job and not self.jobs_started:
            self.faults.append(f"Somebody else's job is shown on {page}.")

    async def start_unless_running(self, button):
        if not self.tab.drawn("progress"):
            await self.tab.click(button)
            self.jobs_started += 1
            if not self.tab.drawn("progress"):
                self.faults.append(f"{button} started nothing: {self.tab.errors()}")


class Verifier(Student):
    async def turn(self):
        await super().turn()
        await self.tab.open("Run", **MILLION)
        await self.tab.choose("button_group", "source", "Every problem")
        await self.start_unless_running("verify-start")


class Trainer(Student):
    async def turn(self):
        await super().turn()
        await self.tab.open("Train")
        await self.start_unless_running("train-start")


class Vandal(Student):
    async def turn(self):
        await super().turn()
        await self.tab.open(
            "Run", model="ripple", digits=3, ops="+-*", problem="999+1", view="Break it"
        )
        if [story["correct"] for story in self.tab.stories()] != [False]:
            self.faults.append("The model did not break.")


class Coder(Student):
    """Every text is new, so that no cache helps. Some have a slip, and some are checked."""

    pause = 1, 3
    task = None

    async def turn(self):
        if not self.task:
            self.task = self.random.choice(list(challenges().values()))
            await self.tab.open("Workbench", challenge=self.task.name)
        has_slip = self.random.random() < 0.3
        await self.tab.edit(f"{self.task.reference}# {self.random.random()}\n{'(' * has_slip}")
        if len(self.tab.errors()) != has_slip:
            self.faults.append(f"An edit of {self.task.name} gave {self.tab.errors()}")
        if not has_slip and self.random.random() < 0.1:
            await self.tab.click("check")
            if "Solved" not in str(self.tab.drawn("alert")):
                self.faults.append(f"{self.task.name} was not passed: {self.tab.drawn('alert')}")
            self.task = None


class Looper(Student):
    pause = 0.5, 1

    async def turn(self):
        if self.tab.page != "Workbench":
            await self.tab.open("Workbench")
        await self.tab.edit(f"{self.random.choice(ENDLESS)}\n# {self.random.random()}")
        if not any("still going" in error or "nested" in error for error in self.tab.errors()):
            self.faults.append(f"An endless loop gave {self.tab.errors()}")


async def attend(address, role, seed, until, faults):
    url = address.replace("http", "ws") + "/_stcore/stream"
    async with connect(url, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:
        student = role(Tab(socket), seed, faults)
        await asyncio.sleep(student.random.uniform(0, 10))
        while time.monotonic() < until:
            await student.turn()
            await student.tab.wait(student.random.uniform(*student.pause))
        return student


async def watch_memory(server, until):
    """Resident gigabytes of the server and its workers together, every two seconds."""
    samples = []
    while time.monotonic() < until:
        with suppress(psutil.NoSuchProcess):
            family = [server, *server.children(recursive=True)]
            samples.append(sum(process.memory_info().rss for process in family) / 1e9)
        await asyncio.sleep(2)
    return samples


async def hold_class(address, server, minutes):
    until, faults = time.monotonic() + 60 * minutes, []
    roles = [Verifier, Trainer, Vandal, *[Coder] * CODERS]
    roles += [*[Student] * (VISITORS - len(roles) - 1), Looper]
    visits = [attend(address, role, seed, until, faults) for seed, role in enumerate(roles)]
    memory, *students = await asyncio.gather(watch_memory(server, until), *visits)
    return students, memory, faults


def summary(times):
    slow = statistics.quantiles(times, n=20, method="inclusive")[-1]
    text = f"{len(times)} responses: median {statistics.median(times):.2f} s, 95% {slow:.2f} s"
    return slow, f"{text}, slowest {max(times):.2f} s"


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=int, choices=range(1, 31), default=10, metavar="1..30")
    minutes = parser.parse_args().minutes
    with serve() as (address, server):
        students, memory, faults = asyncio.run(hold_class(address, server, minutes))

    looper = students.pop()  # whose waits are its own doing
    print(f"Endless loops: {summary([taken for _, taken in looper.tab.responses])[1]}")
    by_page = defaultdict(list)
    for page, taken in (response for student in students for response in student.tab.responses):
        by_page[page].append(taken)
    for page, times in sorted(by_page.items()):
        print(f"{page}: {summary(times)[1]}")
    slow, text = summary([taken for times in by_page.values() for taken in times])
    print(f"All pages: {text}")
    print(
        f"Started {students[0].jobs_started} verifications and {students[1].jobs_started} trainings"
    )
    each = len(memory) // minutes
    peaks = [max(memory[minute * each : (minute + 1) * each]) for minute in range(minutes)]
    print("Most memory in each minute, GB:", *(f"{peak:.2f}" for peak in peaks))
    print(f"{len(faults)} faults", *dict.fromkeys(faults), sep="\n")
    sys.exit(bool(faults) or slow > LONGEST_RESPONSE or max(memory) > MOST_GB)


if __name__ == "__main__":
    main()
