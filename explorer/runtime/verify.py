"""Score a model on a stream of questions, exactly as greedy decoding would, but faster."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import islice
from typing import cast

import torch

from explorer.problems.domain import Attempt, Question
from explorer.problems.files import ProblemFile
from explorer.runtime.drafts import follows_drafts
from explorer.runtime.model import Model
from explorer.runtime.report import Report, Score
from explorer.vocabulary import END

MAX_FAILURES = 100_000
MAX_WORKERS = 4
GENERATION_BYTES = 100_000_000  # for the cache and activations of one batch
CHUNK_WORK = 2e10  # multiplications between two reports of progress: about a second

Judged = tuple[list[Question], list[Attempt]]  # with an attempt at each that may be wrong


def verify(
    model: Model, questions: Iterable[Question], progress: Callable[[int], object] | None = None
) -> Report:
    """`progress` is told how many questions are done, and may raise to cancel."""
    findings = model.domain.findings if model.domain.has_findings else None
    return report_on(model.name, questions, partial(judged_chunks, model), progress, findings)


def report_on(
    name: str,
    questions: Iterable[Question],
    judged: Callable[[Iterator[Question]], Iterator[Judged]],
    progress: Callable[[int], object] | None,
    findings: Callable[[Sequence[Attempt], int], dict[str, float]] | None = None,
) -> Report:
    started = time.perf_counter()
    totals: Counter[tuple[tuple[str, str], ...]] = Counter()
    wrongs: Counter[tuple[tuple[str, str], ...]] = Counter()
    failures: list[Attempt] = []
    off_draft: list[Attempt] = []
    done = 0
    for chunk, notable in judged(iter(questions)):
        totals.update([question.slices for question in chunk])
        wrong = [attempt for attempt in notable if not attempt.correct]
        wrongs.update([attempt.question.slices for attempt in wrong])
        failures += wrong[: MAX_FAILURES - len(failures)]
        if findings:
            off_draft += filter(left_draft, notable)
        done += len(chunk)
        if progress:
            progress(done)
    file = questions if isinstance(questions, ProblemFile) else None
    return Report(
        model=name,
        total=done,
        correct=done - wrongs.total(),
        seconds=time.perf_counter() - started,
        slices=slice_scores(totals, wrongs),
        findings=findings(off_draft, done) if findings else {},
        failures=tuple(failures),
        skipped_rows=tuple(file.skipped) if file else (),
        file_errors=tuple(file.errors) if file else (),
        file=file.summary if file else None,
    )


def judged_chunks(model: Model, questions: Iterator[Question]) -> Iterator[Judged]:
    """Judge chunks in order. Small models run faster as one chunk a core than on shared cores."""
    threads = torch.get_num_threads()
    workers = min(threads, MAX_WORKERS)
    work = model.llama.num_parameters() * (model.max_new_tokens + 10)
    size = max(8, min(2000, int(CHUNK_WORK / work)))
    pending: deque[Future[Judged]] = deque()
    pool = ThreadPoolExecutor(
        workers, initializer=torch.set_num_threads, initargs=(threads // workers,)
    )
    try:
        while chunk := list(islice(questions, size)):
            pending.append(pool.submit(judge, model, chunk))
            if len(pending) > workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
        torch.set_num_threads(threads)


def judge(model: Model, chunk: list[Question]) -> Judged:
    """The chunk, and an attempt for each question but those known to be right as drafted."""
    answer = model.domain.answer
    doubtful = [
        question
        for question, follows in zip(chunk, follows_drafts(model, chunk), strict=True)
        if not follows or answer((question.draft or "").removesuffix(END)) != question.expected
    ]
    attempts: dict[Question, Attempt] = {}
    # Prompts of like length go together, since a batch is padded to its longest.
    waiting = sorted(doubtful, key=lambda question: len(question.prompt), reverse=True)
    while waiting:
        size = generation_batch_size(model, len(waiting[0].prompt) + 1)
        attempts |= {attempt.question: attempt for attempt in model.token_by_token(waiting[:size])}
        del waiting[:size]
    return chunk, [attempts[question] for question in doubtful]


def generation_batch_size(model: Model, prompt_length: int) -> int:
    config = model.llama.config
    attention_width = config.num_attention_heads * cast(int, config.head_dim)
    cache = 2 * config.num_hidden_layers * attention_width * (prompt_length + model.max_new_tokens)
    per_token = 4 * (config.hidden_size + config.intermediate_size + attention_width)
    activations = prompt_length * (per_token + config.num_attention_heads * prompt_length)
    return max(1, int(GENERATION_BYTES / (4 * (cache + activations))))


def left_draft(attempt: Attempt) -> bool:
    draft = attempt.question.draft
    return draft is None or attempt.written != draft.removesuffix(END)


def slice_scores(
    totals: Counter[tuple[tuple[str, str], ...]], wrongs: Counter[tuple[tuple[str, str], ...]]
) -> dict[str, dict[str, Score]]:
    scores: dict[str, dict[str, Score]] = defaultdict(dict)
    for slices, count in totals.items():
        for name, label in slices:
            total, correct = scores[name].get(label, (0, 0))
            scores[name][label] = Score(total + count, correct + count - wrongs[slices])
    return {
        name: {label: labels[label] for label in sorted(labels, key=natural_order)}
        for name, labels in scores.items()
    }


def natural_order(label: str) -> str:
    """Sorts 'chain 8' before 'chain 16'."""
    return " ".join(word.zfill(9) if word.isdecimal() else word for word in label.split())
