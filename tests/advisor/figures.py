"""`python -m tests.advisor.figures` measures the cheats, and how varied the cases are."""

from collections import Counter
from statistics import fmean

from environment.core.policies import POLICY_NAMES
from environment.worlds.advisor.language import language_codes
from panchayat._commands.check.subject import actions_of, finish, stepped
from tests.advisor import BOOK, cheats
from tests.playing import REGISTRY, mean_score, start, trajectory

WORLD = REGISTRY.worlds["advisor"]
TASKS = [task.id for task in WORLD.newest]
CHEATS = [
    cheats.advise_everything,
    cheats.best_fixed_answer,
    cheats.echo_the_shortlist,
    cheats.never_ask,
    cheats.ignore_the_circular,
]


def variety(task_id, count):
    """Over `count` cases of each of two splits."""
    prints, answers = {"train": set(), "test": set()}, Counter(dict.fromkeys(BOOK.schemes, 0))
    for split, seen in prints.items():
        for seed in range(count):
            state = start(task_id, seed, split=split).state
            seen.add(WORLD.newest[0].rules.fingerprint(state))
            answers.update(state.case.citizen.to_claim())
    return {
        "distinct": min(map(len, prints.values())) / count,
        "in both splits": len(prints["train"] & prints["test"]),
        "commonest answer": max(answers.values()) / (2 * count),
        "rarest answer": min(answers.values()) / (2 * count),
    }


def shortfalls(task_id, count):
    """The languages and seeds on which `reference`, or the English oracle's actions, miss 1."""
    for seed in range(count):
        episodes = {
            code: start(task_id, seed, split="test", options={"language": code})
            for code in language_codes(BOOK.folder)
        }
        oracle = actions_of(finish(episodes["en"], "oracle"))
        for code, episode in episodes.items():
            ends = [finish(episode, "reference"), stepped(episode, oracle)[-1]]
            if any(end.final_grade().total < 1 for end in ends):
                yield code, seed


if __name__ == "__main__":
    for task_id in TASKS:
        episodes = cheats.cases(task_id, 200)
        figures = {name: mean_score(task_id, name) for name in POLICY_NAMES}
        figures |= {cheat.__name__: cheat(episodes) for cheat in CHEATS}
        figures["reference's steps"] = fmean(len(trajectory(e, "reference")) - 1 for e in episodes)
        print(task_id, "- under 1 in some language:", list(shortfalls(task_id, 1_000)))
        for name, figure in (figures | variety(task_id, 10_000)).items():
            print(f"  {name:20} {figure:.4f}")
