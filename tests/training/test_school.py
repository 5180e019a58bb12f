from explorer.problems.school.domain import VOCABULARY, WORKING
from explorer.problems.school.parser import parse
from explorer.problems.school.sampling import FAMILIES, split_of
from explorer.training.school import STAGES, SchoolTask

TASK = SchoolTask().with_options(steps=50, review=0.2, batch_size=16)  # ten steps a stage


def problems(task, steps):
    return [task.problem(step, row) for step in steps for row in range(task.recipe.batch_size)]


def test_training_validation_and_test_never_meet():
    assert {split_of(problem) for problem in problems(TASK, range(50))} == {"training"}
    validation = TASK.with_options(validation_size=40).validation()
    assert {split_of(parse(question.text)) for question in validation} == {"validation"}


def test_without_replay_a_stage_holds_its_own_families_and_the_review_holds_all():
    task = TASK.with_options(replay=0.0)
    for number, families in enumerate([*STAGES.values(), FAMILIES]):
        shown = problems(task, range(10 * number, 10 * number + 10))
        assert {problem.family for problem in shown} == set(families)


def test_replay_shows_again_the_very_problems_of_earlier_stages():
    last_stage = problems(TASK, range(30, 40))
    replayed = [problem for problem in last_stage if problem.family != "precedence"]
    assert 0.35 < len(replayed) / len(last_stage) < 0.65
    assert set(replayed) <= set(problems(TASK, range(30)))


def test_a_batch_follows_from_the_seed_and_only_the_reply_is_learnt():
    assert TASK.batch(45) == TASK.batch(45) != TASK.with_options(seed=1).batch(45)
    for ids, learnt in TASK.batch(45):
        prompt_length = ids.index(VOCABULARY.ids[WORKING]) + 1
        assert learnt == [False] * prompt_length + [True] * (len(ids) - prompt_length)
