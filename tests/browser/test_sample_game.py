"""Plays on simulated video, tracked and judged by the real server, and refereed from the screen."""

import json
import math
import re
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from skyjudge.demo.clips import SAMPLE_FOLDER
from tests.browser.screen import Screen
from tests.support.server import running_server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("table"), "sample") as running:
        yield running


@pytest.fixture
def screen(page, server):
    return Screen(page, server)


def truth_of(clip):
    return json.loads((SAMPLE_FOLDER / clip / "truth.json").read_text())


def state_of(screen):
    return screen.server.table()["game"]["state"]


def accept_at_true_spot(screen, clip):
    screen.press_accept()
    state = screen.server.wait_for(lambda table: not table["game"]["state"]["pending"])["game"]["state"]
    assert state["los_yd"] == pytest.approx(truth_of(clip)["result"]["spot_yd"][0], abs=0.5)
    expect(screen.situation).to_have_text(screen.server.table()["game"]["situation"])


def test_an_ordinary_play_takes_two_taps_and_a_dispute_can_be_overridden_and_undone(page, screen):
    screen.show_clip("A run")
    screen.tap(screen.wait_for_sample("carrier")["tap_px"])
    screen.wait_for_sample("decision")
    expect(screen.prompt).to_contain_text(re.compile("Tackle. Ball on Home's .* 2nd and .* left side"))
    expect(screen.prompt).to_contain_text("Ball marker on Home's")
    accept_at_true_spot(screen, "run")

    screen.press("Undo")
    expect(screen.situation).to_have_text("Ball on Home's 35, 1st and 10")
    screen.replay()
    check_the_evidence(page, screen)
    check_the_ruler(page, screen)
    check_a_name(page, screen)
    check_the_exports(page, screen)
    screen.press("More", "Under other rules")
    screen.dialog.get_by_label("Rules", exact=True).select_option("beltsville")
    expect(screen.dialog.get_by_role("status")).to_contain_text("no tackle", ignore_case=True)
    screen.press("Close")

    screen.press("Override", "Out of bounds")
    screen.submit("Override", Yard_line=38, Reason="Stepped out <b>first</b>")
    expect(screen.situation).to_have_text("Ball on Home's 38, 2nd and 7")
    expect(screen.prompt).to_be_visible()
    screen.press("Game", "Log")
    expect(screen.dialog.get_by_role("listitem").first).to_contain_text("(Stepped out <b>first</b>)")
    screen.press("Close")
    page.keyboard.press("u")
    expect(screen.situation).to_have_text("Ball on Home's 35, 1st and 10")
    screen.replay()
    check_a_correction(page, screen)
    screen.press("Live")
    expect(screen.prompt).to_contain_text("the play is live")
    screen.press("Void the play")
    expect(screen.prompt).not_to_contain_text("the play is live")
    assert state_of(screen)["los_yd"] == 35


def check_the_evidence(page, screen):
    position, reading = page.locator(".position b"), page.locator(".gap .reading")
    expect(page.get_by_role("region", name="The call")).to_contain_text(re.compile("^TackleSure"))
    expect(page.locator(".panel")).not_to_contain_text(re.compile(r"\d mm"))
    screen.press("Measurements")
    expect(page.get_by_role("region", name="What was measured")).to_contain_text(re.compile(r"Margin.*± \d\.\d\d mm"))
    expect(reading).to_be_visible()
    frame = int(position.inner_text().split()[1])
    assert frame == pytest.approx(truth_of("run")["result"]["frame"][1], abs=1)
    expect(page.get_by_role("img", name="with its left marked")).to_be_visible()

    def gap_mm():
        return float(reading.inner_text().split()[0].replace("−", "-"))

    at_contact_mm = gap_mm()
    for _ in range(5):
        page.keyboard.press("ArrowLeft")
    expect(position).to_have_text(f"Frame {frame - 5}")
    assert gap_mm() > at_contact_mm + 2
    screen.press("The call")
    expect(position).to_have_text(f"Frame {frame}")

    marked = screen.drawing()
    screen.press("Marks")
    assert screen.drawing() != marked
    screen.press("Marks")
    assert screen.drawing() == marked


def check_the_ruler(page, screen):
    marks = {(mark["yard"], mark["side"]): mark["px"] for mark in truth_of("run")["landmarks"]}
    screen.press("Whole field", "Measure")
    screen.tap(marks[30, "bottom"])
    screen.tap(marks[70, "bottom"])
    answer = page.get_by_text("yards along the field")
    assert float(answer.inner_text().split()[0]) == pytest.approx(300, abs=4)
    screen.press("Measure")


def check_a_name(page, screen):
    play = f"/api/plays/{state_of(screen)['pending']['play_id']}"
    known = screen.server.get(f"{play}/figures")[0]["player"]
    role = screen.server.get(play)["judgement"]["names"][str(known)]
    for then in ("name him", "see it"):
        screen.press("Fix this play", "Choose a man")
        screen.dialog.get_by_role("button", name=role).first.click()
        if then == "name him":
            screen.press("Name this figure")
            screen.submit("Name him", His_name="Zoë")
    expect(screen.dialog.get_by_role("heading").first).to_contain_text("(Zoë)")
    screen.press("Close")


def check_the_exports(page, screen):
    for name, mark in (("Video clip", b"ftyp"), ("One-page sheet", b"left side")):
        with page.expect_download(timeout=300_000) as download:
            screen.press("More", name)
        assert mark in download.value.path().read_bytes()


def check_a_correction(page, screen):
    """With the tackler on the carrier's own team, his touch is no tackle."""
    call = page.get_by_role("region", name="The call")
    judgement = screen.server.get(f"/api/plays/{state_of(screen)['pending']['play_id']}")["judgement"]
    tackler = judgement["names"][str(judgement["result"]["by"])]
    expect(call).to_contain_text(tackler.removeprefix("the "))
    screen.press("Fix this play", "Choose a man")
    screen.dialog.get_by_role("button", name=tackler).first.click()
    screen.press("He plays for the offense")
    expect(call.get_by_role("heading")).to_have_text("No call")


def test_an_offside_man_is_marked_with_how_far_to_move_him(screen):
    screen.show_clip("offside")
    screen.wait_for_sample("next")
    expect(screen.prompt).to_contain_text(re.compile(r"Formation fault.*is offside"))
    move_in = Fraction(re.search(r"move the ringed man (\d+/\d+) inch", screen.prompt.inner_text())[1])
    assert 5 <= move_in * 25.4 <= 9
    plain = screen.drawing()
    screen.press("Check offside")
    assert screen.drawing() != plain

    screen.press("Go on")
    screen.wait_for_sample("carrier")
    expect(screen.prompt).not_to_contain_text("Formation fault")


def test_a_named_back_is_known_again_as_he_stands_and_is_given_by_his_number(screen):
    server = screen.server
    screen.show_clip("A run")
    screen.tap(screen.wait_for_sample("carrier")["tap_px"])
    screen.wait_for_sample("decision")
    ruling = server.live.archive.play(state_of(screen)["pending"]["play_id"]).ruling
    server.put("/api/figures", {"figures": [ruling.figures[ruling.account.carrier.value]], "name": "24 Allen"})
    screen.press_accept()
    screen.show_clip("A run")
    screen.wait_for_sample("carrier")
    formation = server.wait_for(lambda table: table["formation"] and table["formation"]["figures"])["formation"]
    assert formation["figures"][str(formation["same_back"])] == "24 Allen"
    screen.press("By his number")
    screen.submit("Choose him", His_number=24)
    screen.wait_for_sample("decision")
    expect(screen.prompt).to_contain_text("24 Allen is tackled")


def test_a_field_goal(screen):
    screen.show_clip("field goal")
    before = state_of(screen)
    expect(screen.situation).to_contain_text("field goal")
    screen.press("Start the kicker's clock", "Start the kick clock")
    expect(screen.page.get_by_role("timer", name="Seconds left")).to_be_visible()
    expect(screen.button("Start the kick clock")).to_have_count(0)
    screen.press("Kick good")
    kicker = before["possession"]
    expect(screen.score(kicker)).to_have_text(str(before[kicker]["score"] + 3))
    expect(screen.situation).to_contain_text("Kickoff by")


def test_a_kickoff_return(screen):
    screen.show_clip("kickoff")
    screen.wait_for_sample("carrier")
    expect(screen.situation).to_contain_text("Kickoff by")
    kicker = state_of(screen)["possession"]
    screen.press("Do it for me")
    screen.wait_for_sample("stop")
    screen.press("Return")
    screen.wait_for_sample("decision")
    accept_at_true_spot(screen, "kickoff")
    expect(screen.situation).to_contain_text("1st and 10")
    assert state_of(screen)["possession"] != kicker


@pytest.mark.parametrize("presses", [[], ["Return"]], ids=["by a tap", "by the button and a tap"])
def test_a_returner_who_was_forgotten_at_the_kick_is_tapped_at_the_stop(screen, presses):
    screen.show_clip("kickoff")
    screen.wait_for_sample("carrier")
    screen.press("Watch the kick")
    tap_px = screen.wait_for_sample("stop")["tap_px"]
    screen.press(*presses)
    expect(screen.prompt).to_contain_text(re.compile("tap the returner", re.IGNORECASE))
    screen.tap(tap_px)
    screen.wait_for_sample("decision")
    accept_at_true_spot(screen, "kickoff")


def test_the_page_places_points_where_the_cameras_model_does(page, screen):
    screen.server.wait_for(lambda table: table["calibration"]["state"] == "steady")
    camera = screen.server.live.camera.fix.calibration.camera
    there_and_back = """async ([point, height]) => {
        const { Projection } = await import("/static/picture/projection.js");
        const projection = new Projection(await (await fetch("/api/geometry")).json());
        const pixel = projection.toPixel(point, height);
        return [pixel, projection.toMm(pixel, height)];
    }"""
    for point_mm, height_mm in (((-61.3, 7.7), 5), ((388.1, 222.2), 0), ((801.9, 411.1), 5)):
        pixel, back_mm = page.evaluate(there_and_back, [point_mm, height_mm])
        assert math.dist(pixel, camera.project(point_mm, height_mm)) < 0.1
        assert math.dist(back_mm, point_mm) < 0.01
