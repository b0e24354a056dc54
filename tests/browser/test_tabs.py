"""What browsers withhold: a seventh connection to one host, and the features that need HTTPS."""

from playwright.sync_api import expect

from tests.browser.screen import Screen

AS_OVER_PLAIN_HTTP = """
for (const name of ["wakeLock", "mediaDevices", "clipboard", "serviceWorker"]) delete Navigator.prototype[name];
for (const name of ["randomUUID", "subtle"]) delete Crypto.prototype[name];
"""


def test_eight_tabs_follow_one_game_without_the_features_that_need_https(page, serve):
    server = serve()
    server.act("start_at", los_yd=25)
    server.act("ball_down", spot_yd=31)
    others = [page.context.new_page() for _ in range(7)]
    page.add_init_script(AS_OVER_PLAIN_HTTP)
    screens = [Screen(tab, server) for tab in (*others, page)]
    assert page.evaluate("[navigator.wakeLock, crypto.randomUUID]") == [None, None]
    screens[-1].press("Undo")
    for screen in screens:
        screen.page.bring_to_front()
        expect(screen.situation).to_have_text("Ball on the 25, 1st and 10")
    assert len(server.app.state.clients) == 8
    for tab in others:
        tab.close()
