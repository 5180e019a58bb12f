"""Thirty visitors on one server, on loopback, for a bounded time.

python -m benchmarks.classroom [--minutes 10]

Each changes calculator, width, problem and page every 5 to 10 s. One also keeps a million problems
being verified, one keeps an adder training, and one keeps breaking a model that others are using.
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
from explorer.problems.arithmetic.problem import Problem
from explorer.ui.views.lesson import all_lessons
from tests.browser.driver import PAGES, serve

VISITORS = 30
WIDEST = {"ripple": 6, "lookahead": 6, "scratchpad": 6, "lookup": 2, "reversed-adder": 6}
LESSONS = list(all_lessons())
MILLION = {"model": "ripple", "digits": 3, "ops": "+", "problem": "1+1", "view": "Verify"}
LONGEST_RESPONSE, MOST_GB = 2.0, 3.0


class Student:
    """Wanders, and checks that every picture is of their own problem, answered right."""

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


async def attend(address, role, seed, until, faults):
    url = address.replace("http", "ws") + "/_stcore/stream"
    async with connect(url, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:
        student = role(Tab(socket), seed, faults)
        await asyncio.sleep(student.random.uniform(0, 10))
        while time.monotonic() < until:
            await student.turn()
            await student.tab.wait(student.random.uniform(5, 10))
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
    roles = [Verifier, Trainer, Vandal, *[Student] * (VISITORS - 3)]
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
