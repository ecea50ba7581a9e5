import pytest

from environment.core.errors import PanchayatError
from environment.core.policies import shown
from tests.permits.offices import STALL, after, start_file
from tests.playing import as_sent, start

WIN = ("get_photocopy", "take_token", "go_to_licence_room", "apply")


@pytest.fixture
def stall(tmp_path):
    return start_file(tmp_path)


def text(episode):
    return episode.observation("text")["text"]


def test_a_refusal_names_what_is_missing_and_costs_a_step(stall):
    seen = shown(after(stall, "take_token", "go_to_licence_room", "apply"))
    assert seen.error == "For apply you still need: photocopy."
    assert (seen.step_number, seen.expires_in, seen.completed_steps) == (3, {"token": 1}, [])


def test_an_action_of_another_department_is_refused_with_what_is_on_offer(stall):
    assert stall.step("apply").error == (
        "There is no 'apply' here. On offer: get_photocopy, go_to_licence_room, take_token."
    )


def test_a_kept_paper_is_gone(stall):
    end = after(stall, *WIN)
    assert shown(end).inventory == ["aadhaar_card", "stall_licence", "token"]
    assert "The clerk keeps your photocopy." in text(end)
    assert end.done


@pytest.mark.parametrize("delay", ["wait", "{"])
def test_a_paper_is_good_for_exactly_its_steps(stall, delay):
    at_the_counter = after(stall, *WIN[:-1])
    assert after(at_the_counter, delay, "apply").state.won
    late = after(at_the_counter, delay, delay)
    assert "Your token has expired." in text(late)
    assert late.step("apply").error == "For apply you still need: token."


def test_both_views_warn_of_what_is_kept_and_what_expires(stall):
    inside = stall.step("go_to_licence_room")
    desk, room = shown(inside).departments
    assert desk.notices[1].valid_for == {"token": 3}
    assert room.notices[0].keeps == ["photocopy"]
    assert "take_token: gives token (good for 3 more steps)" in text(stall)
    assert "apply: needs token, photocopy; keeps photocopy; gives stall_licence" in text(inside)


def test_the_map_holds_only_the_departments_entered(stall):
    assert [(found.id, found.doors) for found in shown(stall).departments] == [
        ("front_desk", ["licence_room"])
    ]


def test_a_hint_comes_after_five_steps_without_gain(stall):
    hints = [shown(after(stall, *["wait"] * steps)).hint for steps in (0, 4, 5, 6)]
    unseen = "You have not been to licence_room, which has a door from front_desk."
    assert hints == [None, None, unseen, None]
    stuck = after(stall, "go_to_licence_room", *["apply"] * 4)
    assert "Hint: Tokens are at the front desk." in text(stuck)


def test_a_locked_door_opens_to_its_paper(tmp_path):
    locked = STALL.replace(
        "    doors: [licence_room]\n    actions:\n",
        "    actions:\n      enter: {requires: token, leads_to: licence_room, says: Go in.}\n",
    )
    first = start_file(tmp_path, locked)
    assert shown(first.step("enter")).current_department == "front_desk"
    inside = after(first, "take_token", "enter")
    assert shown(inside).current_department == "licence_room"
    assert shown(inside).clerk_says == "Go in. No."
    assert 'Clerk: "Go in."' in text(inside)


class TestASecret:
    SECRET = "apply_for_provisional_tax_number"

    def test_it_cannot_be_guessed_or_told_from_a_made_up_name(self):
        there = start("business_permit").step("go_to_tax_office")
        made_up = "apply_for_nothing"
        assert there.step(self.SECRET).error == there.step(made_up).error.replace(
            made_up, self.SECRET
        )

    def test_no_notice_or_refusal_shows_it(self):
        moves = ("go_to_tax_office", "go_to_zoning_office", "apply_for_zoning_clearance")
        stuck = after(start("business_permit"), *moves)
        assert stuck.error == "For apply_for_zoning_clearance you still need: tax_number."
        assert "provisional" not in str(as_sent(stuck.observation())) + stuck.text(whole=True)

    def test_the_right_question_to_the_right_clerk_reveals_it(self):
        first, question = start("business_permit"), "ask_about_old_circulars"
        assert (
            self.SECRET not in shown(after(first, question, "go_to_tax_office")).available_actions
        )
        told = after(first, "go_to_zoning_office", "go_to_tax_office", question)
        assert self.SECRET in shown(told).available_actions
        assert "zoning has to accept it" in shown(told).message
        assert "tax_number or provisional_tax_number" in text(told)


@pytest.mark.parametrize(
    "reply",
    [
        "take_token",
        " Take Token.\n",
        "`take-token`",
        "```\ntake_token\n```",
        '"take_token"',
        "A token comes first.\r\n\r\n**Action:** take_token",
        {"action": "TAKE_TOKEN", "message": "then get_photocopy"},
    ],
    ids=repr,
)
def test_ways_to_name_an_action(stall, reply):
    assert shown(stall.step(reply)) == shown(stall.step({"action": "take_token"}))


@pytest.mark.parametrize("reply", ["take_token or get_photocopy", "Do not take_token", "take"])
def test_a_reply_that_only_contains_a_name_is_refused(stall, reply):
    assert shown(stall.step(reply)).inventory == ["aadhaar_card"]


@pytest.mark.parametrize("reply", ["", {"message": "hello"}, {"action": 3}, "word " * 100])
def test_a_reply_with_no_action_is_malformed(stall, reply):
    with pytest.raises(PanchayatError, match="Send one JSON object"):
        stall.step(reply, forgiving=False)
