"""Judging a video on a phone's screen."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, watched_page
from tests.support.phone_videos import CARRIER_PX, CONTACT_FRAME, SPOT_YD, TRUTH, refilmed
from tests.support.server import running_server


def tap_picture(page, px, size):
    """Where the stage shows the whole of the picture."""
    box = page.locator(".stage > canvas").bounding_box()
    scale = min(box["width"] / size[0], box["height"] / size[1])
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.click(*(centre + (at - side / 2) * scale for centre, at, side in zip(middle, px, size, strict=True)))


def test_from_a_file_to_the_deciding_frame_and_then_to_its_spot(browser, tmp_path):
    size = (760, 720)
    video = refilmed(tmp_path / "half.mp4", lambda picture: picture[:, : size[0]])
    with running_server(tmp_path / "data") as server, watched_page(browser, PHONE) as page:
        page.expected_errors.append("409")
        page.goto(server.url)
        page.get_by_role("link", name="Judge a video").click()
        page.locator("input[type=file]").set_input_files({"name": "a.mp4", "mimeType": "video/mp4", "buffer": b"no"})
        expect(page.get_by_role("alert").first).to_contain_text("a.mp4 is not a video")
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose a video").click()
        chooser.value.set_files(video)
        expect(page.locator(".position b")).to_have_text("Frame 0")
        tap_picture(page, CARRIER_PX, size)

        call = page.get_by_role("region", name="The call")
        expect(call).to_contain_text(re.compile("Tackle.*They touched.*left side"))
        expect(page.locator(".position b")).to_have_text(
            re.compile(f"Frame ({CONTACT_FRAME:.0f}|{CONTACT_FRAME - 1:.0f})")
        )
        expect(page.get_by_text("The spot: name one yard line")).to_be_visible()

        page.get_by_role("button", name="Name a yard line").click()
        tap_picture(page, next(mark["px"] for mark in TRUTH["landmarks"] if mark["yard"] == 30), size)
        page.get_by_label("Its number").fill("30")
        page.get_by_label("Which half").select_option(label="Left")
        page.get_by_role("button", name="Name it").click()
        expect(call).to_contain_text("on the offense's side")
        assert float(re.search(r"on the ([\d.]+\d)", call.inner_text())[1]) == pytest.approx(SPOT_YD, abs=0.5)

        page.get_by_role("button", name="Show inches").click()
        page.reload()
        expect(call).to_contain_text(re.compile(r"on the offense's side.*± 0\.\d{3} in"))
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        page.get_by_role("button", name="Videos").click()
        expect(page.get_by_role("link", name="half.mp4")).to_be_visible()
