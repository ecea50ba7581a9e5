"""`python -m tests.permits.sweep` checks the generator and the solver, in a few minutes."""

from dataclasses import replace
from statistics import fmean

from environment.core.policies import POLICY_NAMES, make_policy, play
from environment.worlds.permits.grader import EFFICIENCY_FLOOR
from environment.worlds.permits.moves import Case, arrive
from tests.permits.offices import CLASSICS, GENERATED, brute_force
from tests.playing import scores, start


def oracle_wins_in_the_stated_steps(episode):
    while not episode.done:
        episode = episode.step(episode.rules.oracle(episode.state))
    grade = episode.final_grade()
    return grade.total == 1 and len(episode.actions) == grade.breakdown["shortest_steps"]


def brute_force_agrees(episode):
    return brute_force(episode.state) == len(episode.state.case.shortest)


def share_distinct(episodes):
    return len({e.rules.fingerprint(e.state) for e in episodes}) / len(episodes)


def without_greetings(episode):
    """The same office, with the words that carry the tips taken away."""
    office = episode.state.office
    silent = {place: found._replace(clerk="") for place, found in office.departments.items()}
    return replace(episode, state=arrive(Case(replace(office, departments=silent))))


def reference_play(episode):
    return play(episode, make_policy("reference", episode))


def questions_asked(end):
    return sum(step.move.action.startswith("ask_") for step in end.state.trail)


def win_rate(totals):
    return fmean(total >= EFFICIENCY_FLOOR for total in totals)


def main():
    for task_id, searched in zip(GENERATED, (2000, 300, 10), strict=True):
        episodes = [start(task_id, seed) for seed in range(2000)]
        lengths = [len(episode.state.case.shortest) for episode in episodes]
        print(
            f"{task_id}: shortest {fmean(lengths):.1f} ({min(lengths)} to {max(lengths)}),",
            f"oracle exact {sum(map(oracle_wins_in_the_stated_steps, episodes))}/2000,",
            f"brute force agrees {sum(map(brute_force_agrees, episodes[:searched]))}/{searched},",
            f"distinct {share_distinct(episodes):.1%}",
        )
    for task_id in CLASSICS + GENERATED:
        played = {name: scores(task_id, name) for name in POLICY_NAMES}
        cells = (f"{name} {fmean(s):.2f} ({win_rate(s):.1%})" for name, s in played.items())
        print(f"{task_id}:", ", ".join(cells))
    for task_id in GENERATED[1:]:
        episodes = [start(task_id, seed) for seed in range(200)]
        for label, firsts in [("with", episodes), ("without", map(without_greetings, episodes))]:
            ends = list(map(reference_play, firsts))
            print(
                f"{task_id}, reference {label} the clerks' tips:",
                f"{fmean(map(questions_asked, ends)):.1f} questions,",
                f"score {fmean(end.final_grade().total for end in ends):.2f}",
            )


if __name__ == "__main__":
    main()
