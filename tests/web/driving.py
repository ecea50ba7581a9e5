"""Using the page as a player does."""

import json
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.playing import REGISTRY, as_sent, start

MARKUP = "<img src=x onerror=\"document.title='ran'\"> '; echo ran $(echo ran) <b>bold</b>"
TICKS = {"pm_awas_allocation": "House", "ration_upgrade_allocation": "Upgrade", "verify": "Visit"}


def link(task_id, seed=0, split="train", version=None, **options):
    """As the page writes it."""
    version = version or REGISTRY.find(task_id).version
    query = {"task": task_id, "seed": seed, "split": split, "version": version}
    if options:
        query["options"] = json.dumps(options, separators=(",", ":"), sort_keys=True)
    return f"#{urlencode(query)}"


def press(tab, name):
    """By CSS, which on a large board is several times quicker than by role."""
    quoted = json.dumps(name)
    tab.locator(f"button:is(:text-is({quoted}), [aria-label={quoted}]):visible").first.click()


def reach(tab, step):
    """Waits until this is the last step, and the page is ready for a move."""
    tab.wait_for_function(
        """(step) => document.querySelector(`[data-key="step ${step}"][aria-current]:last-child`)
            && !document.querySelector("[data-move][aria-disabled=true]")""",
        arg=step,
        polling=50,
    )


def show_step(tab, step):
    tab.locator(f'[data-key="step {step}"]').click()


def score(tab):
    return float(tab.locator("#score").get_attribute("data-exact"))


def problem(tab):
    return tab.locator("#problem")


def answer(tab, warning, reply):
    expect(tab.get_by_role("dialog")).to_contain_text(warning)
    press(tab, reply)


def fill_village(tab, action):
    for family_id, days in action.get("mgnrega_allocation", {}).items():
        tab.get_by_label(f"Days for {family_id}").fill(str(days))
    for field, label in TICKS.items():
        for family_id in action.get(field, []):
            tab.get_by_label(f"{label} for {family_id}").check()


def click_village_anyway(tab, action):
    """For a village's plan that the page has a question about."""
    click_village(tab, action)
    press(tab, "Send anyway")


def click_village(tab, action):
    fill_village(tab, action)
    press(tab, "Send and finish" if action.get("finalize") else "Send this step")


def click_advisor(tab, action):
    names = as_sent(start("advisor_easy").observation())
    schemes, papers = names["available_schemes"], names["available_documents"]

    def tick(label):
        tab.get_by_label(label, exact=True).check()

    match action["action_type"]:
        case "submit_profile":
            for closed in tab.locator("fieldset details:not([open]) summary").all():
                closed.click()
            for field, value in action["profile"].items():
                control = tab.locator(f"#field-{field}")
                if not control.count():
                    group = tab.locator(".field", has=tab.locator(f"[for=field-{field}]"))
                    for item in value:
                        group.locator(f"[value='{item}']").check()
                elif isinstance(value, bool | str):
                    control.select_option({True: "yes", False: "no"}.get(value, value))
                else:
                    control.fill(str(value).strip("[]"))
            press(tab, "Save the profile")
        case "ask_citizen":
            for field in action["fields"]:
                tab.locator(f"[for=field-{field}] + label input").check()
            tab.get_by_role("button", name="Ask the citizen").click()
        case "query_scheme":
            for scheme in action["scheme_ids"]:
                tick(f"Read {schemes[scheme]}")
            tab.get_by_role("button", name="Read the rules").click()
        case "request_documents":
            for scheme in action["schemes"]:
                tick(f"Advise {schemes[scheme]}")
            for paper in action["document_request"]:
                tick(f"Request {papers[paper]}")
            press(tab, "Give the advice")


def click_permits(tab, action):
    tab.locator(f"[data-action={action['action']}]").click()


def plan_errand(tab, name):
    """By its own card, among the grants or else among the papers."""
    own_button = tab.locator(f"[data-name={name}] > button")
    if not own_button.is_visible():
        tab.get_by_text("Every paper, and what it needs").click()
    own_button.click()


def click_grants(tab, action):
    days = tab.locator("button.day")
    first = int(days.first.get_attribute("data-day"))
    for place, names in enumerate(action["days"]):
        days.nth(place).click()
        for name in names:
            plan_errand(tab, name)
    last = first + len(action["days"]) - 1
    press(tab, f"Send days {first} to {last}" if last > first else f"Send day {first}")
