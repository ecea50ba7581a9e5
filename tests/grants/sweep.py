"""`python -m tests.grants.sweep` checks the generator on many seeds, in a few minutes."""

from tests.grants.test_generator import TASKS, edge_of_a_logistic_model, requirements_as_rows
from tests.playing import start

SEEDS, FITTED_SEEDS = 2_000, 200


def main():
    for task_id in TASKS:
        wins, longest = 0, 0
        for seed in range(SEEDS):
            first = start(task_id, seed)
            wins += first.step(first.rules.oracle(first.state)).final_grade().total == 1
            longest = max(longest, len(first.text(whole=True)))
        edge = edge_of_a_logistic_model(*requirements_as_rows(task_id, range(FITTED_SEEDS)))
        print(
            f"{task_id}: the oracle wins {wins} of {SEEDS}; the longest opening has {longest} "
            f"characters; a logistic model is {100 * edge:.1f} points above chance",
            flush=True,
        )


if __name__ == "__main__":
    main()
