import os

from awe_keras.applications.check import many_rows
from awe_keras.applications.check.verdicts import CheckReport
from awe_keras.data.answer_rows import AnswerRow

ROWS = [
    AnswerRow(f"Plan {n % 3} costs ${n % 3 + 10}.", claim, None)
    for n in range(100)
    for claim in (f"Plan {n % 3} costs $10.", "It is free." * (n % 9 > 0))
]


def process_id(source, claim, threshold, question):
    return CheckReport(question=str(os.getpid()))


def test_processes_give_each_row_the_report_that_one_thread_does(checker):
    alone = many_rows.reports_on(checker.check, ROWS, 0.6)
    shared = many_rows.reports_on(checker.check, ROWS, 0.6, 2, may_spawn=True)
    assert [r.to_json() for r in shared] == [r.to_json() for r in alone]
    assert [bool(each) for each in shared[:4]] == [True, False, False, False]


def test_only_a_large_table_that_may_spawn_leaves_this_process():
    def is_here(rows, may_spawn):
        reports = many_rows.reports_on(process_id, rows, 0.5, 2, may_spawn)
        return reports[0].question == str(os.getpid())

    assert is_here(ROWS, False) and is_here(ROWS[:50], True)
    assert not is_here(ROWS, True)
