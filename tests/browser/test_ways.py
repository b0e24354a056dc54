"""Disputes only, and a game with no referee, from the screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.screen import Screen
from tests.support.browser import watched_page
from tests.support.chalkboard import FLANKER, QB, RB
from tests.support.drawn_table import CALIBRATION, TOO_CLOSE_MM, drawn_table, write_grey_clip

LISTEN = """window.spoken = [];
speechSynthesis.speak = (utterance) => utterance.text.trim() && window.spoken.push(utterance.text);"""


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_grey_clip(tmp_path_factory.mktemp("camera") / "grey.mp4", frames=200)


@pytest.fixture
def server(page, tmp_path, clip):
    with drawn_table(tmp_path, clip) as server:
        server.coaches.line_up(40)
        yield server
        page.close()


def tap_man(screen, number):
    screen.wait_for_picture()
    man = next(one for one in screen.server.live.camera.sight.snapshot.players if one.id == number)
    screen.tap(CALIBRATION.camera.project((man.x_mm, man.y_mm), 5))


def test_a_dispute_is_two_taps_from_the_first_contact(page, server):
    screen = Screen(page, server)
    screen.press("Disputes only")
    server.coaches.run(44)
    screen.press("Rule on the last run")
    expect(page.get_by_text("Tap the man with the ball")).to_be_visible()
    screen.tap(CALIBRATION.camera.project((427, 60), 5))
    expect(screen.call).to_contain_text("Tackle")


def test_two_coaches_play_with_one_tap_a_run_and_hear_the_calls(page, server):
    page.add_init_script(LISTEN)
    screen = Screen(page, server)
    screen.press("No referee")
    server.wait_for(lambda table: table["way"] == "no_referee")
    server.act("start_at", los_yd=40)
    expect(screen.prompt).to_contain_text("Tap the ball carrier")
    tap_man(screen, RB)
    expect(screen.prompt).to_contain_text("Away has the switch")
    server.coaches.run(44)
    expect(screen.prompt).to_contain_text("line up at the spot")
    server.coaches.line_up(44, error_mm=0.5)
    expect(screen.situation).to_have_text("Ball on Home's 44, 2nd and 6")
    assert page.evaluate("spoken")[-3:] == [
        "Away has the switch.",
        "Tackle. Ball on Home's 44, 2nd and 6",
        "Ball on Home's 44, 2nd and 6",
    ]

    server.coaches.run(47, gap_mm=TOO_CLOSE_MM)
    expect(screen.prompt).to_contain_text("is kept")
    tap_man(screen, RB)
    expect(screen.prompt.locator("button.primary")).to_have_attribute("aria-label", re.compile("^Tackle"))
    screen.press_accept()
    expect(screen.situation).to_have_text("Ball on Home's 47, 3rd and 3")


def test_the_table_asks_aloud_and_a_double_tap_answers_once(page, server):
    page.add_init_script(LISTEN)
    server.put("/api/way", {"way": "no_referee"})
    server.act("start_at", los_yd=40)
    screen = Screen(page, server)
    screen.prompt.click()
    server.coaches.run(44)
    server.coaches.line_up(44)
    server.coaches.run(47)
    server.coaches.line_up(53, going_left=True)
    expect(screen.prompt).to_contain_text("For run 2 you lined up on Home's 44. Tackle on Home's 44?")
    where = screen.button("Yes").bounding_box()
    for _ in range(2):
        page.mouse.click(where["x"] + 9, where["y"] + 9)
        server.wait_for(lambda table: table["game"]["state"]["down"] == 2)
    question = "You have lined up at the other end of the field. Tackle on Home's 47, then changed ends?"
    expect(screen.prompt).to_contain_text(question)
    expect(screen.button("Yes")).to_be_enabled()
    assert server.table()["game"]["situation"] == "Ball on Home's 44, 2nd and 6" and question in page.evaluate("spoken")
    screen.press("Something else", "None of these")
    tap_man(screen, RB)
    expect(screen.prompt).to_contain_text("has the ball")
    screen.press("Game", "Accept, and change ends")
    expect(screen.situation).to_have_text("Ball on Home's 47, 3rd and 3")
    server.wait_for(lambda table: table["game"]["state"]["direction"] == "left" and table["play"]["phase"] == "set")


def test_a_form_that_is_sent_twice_over_a_slow_network_is_one_entry(page, server):
    server.act("start_at", los_yd=40)
    screen, held = Screen(page, server), []
    page.route("**/api/actions*", lambda route: held.append(route))
    screen.press("Enter result", "Tackle", "Enter", "Enter")
    screen.dialog.get_by_role("heading").click()
    assert len(held) == 1
    held[0].continue_()
    expect(screen.dialog).to_have_count(0)
    expect(screen.situation).to_have_text("Ball on Home's 40, 2nd and 10")


def test_the_checklists_last_step_needs_no_toss_and_a_tap_that_means_nothing_is_answered(page, server):
    screen = Screen(page, server)
    tap_man(screen, RB)
    expect(screen.prompt).to_contain_text("has the ball")
    server.coaches.run(44)
    expect(screen.prompt).to_contain_text("Tackle. Ball on Home's 44, 2nd and 6")
    tap_man(screen, QB)
    expect(page.locator(".toasts")).to_contain_text("That play has its carrier")


def test_a_pass_is_the_passer_the_receiver_and_accept(page, server):
    server.act("start_at", los_yd=40)
    server.act("declare_passing", coach="home", way="figure")
    screen = Screen(page, server)
    tap_man(screen, QB)
    expect(screen.prompt).to_contain_text("The quarterback has the ball")
    server.coaches.drop_back()
    expect(screen.prompt).to_contain_text("tap the receiver")
    tap_man(screen, FLANKER)
    expect(screen.prompt).to_contain_text("Catch: ")
    server.coaches.run_after_catch(55)
    screen.press("Accept")
    expect(screen.situation).to_have_text("Ball on Away's 45, 1st and 10")
    screen.press("Replay")
    expect(screen.call).to_contain_text("Tackle")
    assert len(server.get("/api/plays")) == 1


def test_a_ruling_that_changed_under_a_replay_cannot_be_accepted_from_it(page, server):
    page.expected_errors.append("/api/actions")
    server.act("start_at", los_yd=40)
    server.coaches.run(44)
    play = server.post("/api/play", {"carrier": {"player": RB}})["play"]["id"]
    screen = Screen(page, server)
    screen.press("Replay")
    expect(screen.call).to_be_visible()
    server.post(f"/api/plays/{play}/corrections", {"call": "qb"})
    expect(page.get_by_text("The ruling has changed")).to_be_visible()
    screen.press_accept()
    expect(page.get_by_text("The game changed before that arrived")).to_be_visible()
    screen.press("Show it as it is now")
    expect(page.get_by_text("The ruling has changed")).to_have_count(0)
    screen.press_accept()
    expect(screen.situation).to_contain_text("2nd and")


def test_a_guess_and_a_caution_are_told_at_the_table_and_neither_is_a_close_call(page, server):
    server.act("start_at", los_yd=40)
    server.coaches.run(44)
    screen = Screen(page, server)
    page.locator(".run").click()
    screen.press("Claim as a play")
    expect(screen.prompt).to_contain_text(re.compile("A guess.*It is a guess that the .*running back had the ball"))
    expect(screen.prompt).not_to_contain_text("too close", ignore_case=True)
    screen.press_accept()
    expect(screen.situation).to_contain_text("2nd and 6")

    server.coaches.line_up(60)
    server.coaches.run(64)
    server.post("/api/play", {"carrier": {"player": RB}})
    expect(screen.prompt).to_contain_text(re.compile("Please check.*Check the game: the teams lined up"))
    expect(screen.prompt).not_to_contain_text("too close", ignore_case=True)


def test_a_spot_at_the_line_to_gain_is_not_accepted_by_lining_up_but_asked_about(page, server):
    server.put("/api/way", {"way": "no_referee"})
    server.act("start_at", los_yd=40)
    server.coaches.line_up(40, error_mm=0.3)
    server.post("/api/play", {"carrier": {"player": RB}})
    server.coaches.step_out(49.99)
    screen = Screen(page, server)
    server.coaches.line_up(50)
    expect(screen.prompt).to_contain_text(re.compile("Measurement.*Is it a first down.*short of a first down"))
    screen.press("Replay")
    expect(page.locator(".which-play ~ *", has_text="too near the line to gain")).to_be_visible()
    screen.press("Out of bounds, first down")
    expect(screen.situation).to_have_text("Ball on the 50, 1st and 10")
    assert server.table()["game"]["state"]["los_yd"] == 50 and "first down" in server.table()["game"]["last"].lower()


def test_once_a_close_call_is_decided_the_heading_is_the_decision(page, server):
    server.put("/api/way", {"way": "disputes"})
    server.coaches.line_up(40, error_mm=0.5)
    server.coaches.run(44, gap_mm=TOO_CLOSE_MM)
    run = server.table()["runs"][0]["id"]
    server.post(f"/api/plays/{run}/corrections", {"carrier": RB})
    screen = Screen(page, server, f"/#play={run}")
    expect(screen.call).to_contain_text(re.compile("^TackleToo close to call"))
    screen.press("No tackle, play on")
    expect(screen.call).to_contain_text(re.compile("^No tackle, play onDecided"))
    page.reload()
    expect(screen.call.get_by_role("heading")).to_have_text("No tackle, play on")
    screen.press("Take the decision back")
    expect(screen.call).to_contain_text(re.compile("^TackleToo close to call"))


def test_a_settled_play_is_corrected_from_plays_once_its_decision_is_taken_back(page, server):
    server.act("start_at", los_yd=40)
    server.coaches.run(44)
    server.post("/api/play", {"carrier": {"player": RB}})
    server.act("accept")
    screen = Screen(page, server, "/plays")
    page.get_by_role("link", name="On the table").click()
    page.get_by_role("link", name="Accepted").click()
    screen.press("Fix this play")
    expect(screen.dialog).to_contain_text("take the decision back first")
    screen.press("Close", "Take the decision back", "Override", "Out of bounds")
    screen.submit("Override", Yard_line=42, Reason="He stepped out")
    expect(screen.call).to_contain_text(re.compile("^Out of bounds.*Overridden.*He stepped out"))
    page.go_back()
    expect(page.get_by_role("link", name="Overridden")).to_be_visible()
    screen.press("Table")
    expect(screen.situation).to_have_text("Ball on Home's 42, 2nd and 8")


EXTENTS = """all => all.map(one => {
  const { left, right } = one.getBoundingClientRect();
  return [one.innerText, left, right, one.scrollWidth - one.clientWidth];
})"""


@pytest.mark.parametrize("width", [320, 390])
def test_on_a_narrow_phone_no_button_and_no_word_of_a_ruling_is_cut_off(browser, server, width):
    server.act("start_at", los_yd=40)
    server.coaches.line_up(40, error_mm=0.5)
    server.coaches.run(44, gap_mm=TOO_CLOSE_MM)
    server.post("/api/play", {"carrier": {"player": RB}})
    with watched_page(browser, {"width": width, "height": 640}, has_touch=True, is_mobile=True) as page:
        screen = Screen(page, server)
        for view in ("live", "replay"):
            expect(screen.button("No tackle, play on")).to_be_visible()
            shown = page.locator(":is(.decide, .toolbar, header) button:visible, .words > :visible, .situation")
            parts = shown.evaluate_all(EXTENTS)  # All at once, as the next update replaces them.
            assert len(parts) > 4
            for text, left, right, spill in parts:
                assert (left >= 0, right <= width + 0.5, spill <= 1) == (True, True, True), (view, text)
            if view == "live":
                for name in ("Undo", "Replay", "Penalty"):
                    expect(screen.button(name)).to_be_in_viewport(ratio=1)
                screen.press("Replay")
                expect(screen.button("Live")).to_be_visible()
