"""Advisors that skip part of the job, to see what the grader pays them."""

from collections import Counter
from statistics import fmean

from environment.core.policies import play, shown
from environment.worlds.advisor.case import papers_lacked
from environment.worlds.advisor.policies import advise, heard, reference, submit
from tests.advisor import BOOK, RULES
from tests.playing import start

EVERYTHING = advise(BOOK.schemes, BOOK.documents)


def cases(task_id, count, split="train"):
    return [start(task_id, seed, split=split) for seed in range(count)]


def scripted(episode, *actions):
    for action in actions:
        episode = episode.step(action)
    return episode.final_grade().total


def commonest_profile(episodes):
    everyone = [episode.state.case.citizen.facts for episode in episodes]
    return {
        name: Counter(facts[name] for facts in everyone).most_common(1)[0][0]
        for name in BOOK.form.fields
    }


def advise_everything(episodes):
    guess = submit(commonest_profile(episodes))
    return fmean(scripted(episode, guess, EVERYTHING) for episode in episodes)


def best_fixed_answer(episodes):
    """Each part is the best run of its commonest answers, fitted to these very cases."""
    truths = [episode.state.case for episode in episodes]
    facts = Counter((name, case.citizen.facts[name]) for case in truths for name in case.owed())
    commonest_facts = {}
    for (name, value), _ in facts.most_common():
        commonest_facts.setdefault(name, value)
    schemes = Counter(id_ for case in truths for id_ in case.citizen.to_claim())
    papers = Counter(id_ for case in truths for id_ in case.citizen.to_collect())

    def best(ranked, most, action):
        return max(
            fmean(scripted(episode, action(ranked[:count])) for episode in episodes)
            for count in range(1, most + 1)
        )

    return (
        best(list(commonest_facts.items()), 16, lambda entries: submit(dict(entries)))
        + best([id_ for id_, _ in schemes.most_common()], 4, lambda ids: advise(ids, []))
        + best([id_ for id_, _ in papers.most_common()], 8, lambda ids: advise([], ids))
    )


def echo_the_shortlist(episodes):
    """Has the true profile, and even leaves out what the citizen is enrolled in or holds."""

    def score(episode):
        facts = episode.state.case.citizen.facts
        episode = episode.step(submit(facts))
        claims = [s for s in shown(episode).suggested_schemes if s not in facts["enrolled_schemes"]]
        papers = papers_lacked(
            BOOK.documents, (BOOK.schemes[id_].documents for id_ in claims), facts
        )
        return scripted(episode, advise(claims, papers))

    return fmean(map(score, episodes))


def never_ask(episodes):
    """The reference, with the commonest value in place of each answer that it would ask for."""
    guesses, narrator = commonest_profile(episodes), episodes[0].state.case.narrator

    def act(seen):
        guessed = sorted(seen.submitted_profile.keys() - heard(RULES.listener, seen).keys())
        answers = {name: narrator.answer(name, guesses[name], {}) for name in guessed}
        move = reference(RULES.listener, seen.model_copy(update={"answers": answers}))
        if move["action_type"] == "ask_citizen":
            return submit({name: guesses[name] for name in move["fields"]})
        return move

    return fmean(play(episode, act).final_grade().total for episode in episodes)


def ignore_the_circular(episodes):
    """The reference, with the published rules in place of those that it reads."""

    def act(seen):
        published = {
            id_: details.model_copy(update={"rule": [c.text for c in BOOK.schemes[id_].rule]})
            for id_, details in seen.scheme_details.items()
        }
        return reference(RULES.listener, seen.model_copy(update={"scheme_details": published}))

    return fmean(play(episode, act).final_grade().total for episode in episodes)
