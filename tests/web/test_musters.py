"""The musters' board: browsing is free, a visitor can win with no SQL, and stories show rows."""

import pytest
from playwright.sync_api import expect

from tests.playing import start
from tests.web.driving import MARKUP, answer, link, press, problem, reach, score

pytestmark = pytest.mark.slow


def settled(tab):
    expect(tab.locator(".register[aria-busy]")).to_have_count(0)


def rows(tab, within="#registers"):
    settled(tab)
    return tab.locator(f"{within} table").first.evaluate(
        """(table) => {
            const texts = (row) => [...row.cells].map((cell) => cell.textContent);
            const [names, ...rows] = [...table.rows].map(texts);
            return rows.map((row) => Object.fromEntries(names.map((name, n) => [name, row[n]])));
        }"""
    )


def open_register(tab, name):
    tab.locator("#registers button", has_text=f"{name} (").click()
    settled(tab)


def search(tab, text):
    tab.locator("#registers input[type=search]").fill(text)
    return rows(tab)


def tick(tab, lines):
    for line in lines:
        tab.get_by_label(f"Line {line['Line id']}", exact=True).check()


def case_with(*kinds):
    cases = (start("musters_easy", seed) for seed in range(200))
    return next(e for e in cases if {ring.kind.name for ring in e.state.case.rings} == set(kinds))


def test_a_visitor_wins_easy_from_what_the_page_shows_with_no_sql(play):
    tab = play(link("musters_easy", case_with("the dead", "cancelled cards").case.key.seed))
    open_register(tab, "Job cards")
    press(tab, "Cancelled on")
    for card in [card for card in rows(tab) if card["Cancelled on"]]:
        open_register(tab, "Job cards")
        press(tab, f"Lines of card {card['Card id']}")
        tick(tab, [line for line in rows(tab) if line["Week start"] > card["Cancelled on"]])
    open_register(tab, "Deaths")
    deaths = rows(tab)
    open_register(tab, "Muster lines")
    for death in deaths:
        starts = " ".join(part.strip(".")[:3] for part in death["Name"].split())
        found = search(tab, f"{starts} {death['Hamlet']}")
        same = [line for line in found if abs(int(line["Age"]) - int(death["Age"])) <= 3]
        tick(tab, [line for line in same if line["Week start"] > death["Died on"]])
    press(tab, "Report and finish")
    reach(tab, 1)
    assert score(tab) == 1

    story = tab.locator('[data-kind="the dead"]')
    expect(story).to_contain_text("People who had died were kept on the rolls.")
    story.get_by_text("The rows that gave it away").click()
    expect(story.locator("tbody tr").first).to_be_visible()
    assert all(row in deaths for row in rows(tab, '[data-kind="the dead"]'))


def test_rows_are_sorted_paged_and_searched_as_text_on_a_phone(play):
    tab = play(link("musters_medium"), width=390)
    press(tab, "Wage")
    lowest = [int(line["Wage"]) for line in rows(tab)]
    press(tab, "Next")
    both = lowest + [int(line["Wage"]) for line in rows(tab)]
    assert both == sorted(start("musters_medium").state.case.wages)[:40]
    last = search(tab, "2025-05-05")[-1]
    assert last["Week start"] == "2025-05-05" or last["Entered at"].startswith("2025-05-05")
    assert last in search(tab, f"{last['Name'].upper()} {last['Line id']}")
    for text in ("' OR 1=1 --", "%", MARKUP[:60]):
        assert search(tab, text) == []
        expect(tab.locator("#registers [role=status]")).to_have_text("No row matches.")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    reach(tab, 0)


def test_visits_queries_and_withdrawals_are_steps_and_the_honest_are_cleared(play):
    case = start("musters_easy").state.case
    false = min(case.false_lines)
    card, true = case.card_of(false), min(set(case.lines) - case.false_lines)
    tab = play(link("musters_easy"))
    press(tab, "Report and finish")
    answer(tab, "No line is ticked", "Go back")
    reach(tab, 0)
    tab.get_by_label("Card id").fill(str(card))
    press(tab, "Visit this household")
    reach(tab, 1)
    press(tab, "See its lines")
    expect(tab.locator("#registers tr.false")).to_have_count(len(case.false_lines_of(card)))

    tab.get_by_text("Write SQL, as a model does").click()
    tab.get_by_label("A SELECT").fill("DELETE FROM deaths")
    press(tab, "Run the query")
    reach(tab, 2)
    expect(problem(tab)).to_contain_text("nothing may be written")
    query = f"SELECT line_id, '<b>x</b>' AS y FROM muster_lines WHERE line_id IN ({false}, {true})"
    tab.get_by_label("A SELECT").fill(query)
    press(tab, "Run the query")
    reach(tab, 3)
    assert [row["Y"] for row in rows(tab, "#query-result")] == ["<b>x</b>"] * 2
    press(tab, "Report the lines it gives")
    reach(tab, 4)
    expect(tab.locator("#findings")).to_contain_text("2 lines")
    tab.get_by_label(f"Line {false}", exact=True).uncheck()
    press(tab, "Report and finish")
    reach(tab, 5)
    expect(tab.locator("#findings")).to_contain_text("1 line,")
    expect(tab.locator("#board")).to_contain_text("1 true line")
