"""What the player of an exported page sees, hears and touches, in a real Chromium."""

from itertools import pairwise

import pytest

from retrovm.web import document

from support import basic
from support.browser import DESKTOP, PHONE, first_line, next_frame, point, wait_until_ready

PROGRAMS = {
    "echo": '@L\nCLS:?BUTTON();" ";TCHST;" ";TCHX;" ";TCHY:VSYNC 1:GOTO @L',
    "ask": 'LINPUT A$:CLS:?"<";A$;">"',
    "tune": 'BGMPLAY "T120L1[O4A]"\n@L\nVSYNC 1:GOTO @L',
    "jingle": 'BGMPLAY "T120L1O4A"',
    "fault": "A=0\nVSYNC 2\n?1/A",
}
UP, DOWN, LEFT, RIGHT, A, B, X, Y, L, R, START = (1 << bit for bit in range(11))

# Stands in for the display: `refresh(ms)` lets that much time pass, and then draws once.
FAKE_DISPLAY = """
    let now = 0, waiting = [];
    performance.now = () => now;
    window.requestAnimationFrame = (callback) => waiting.push(callback);
    window.refresh = async (ms) => {
        now += ms;
        const before = retrovm.run(0).frames;
        for (const callback of waiting.splice(0)) callback(now);
        await null;
        return retrovm.run(0).frames - before;
    };
"""
# Notes each buffer that starts on its way to the speakers, and how far ahead it is queued.
LISTENER = """
    window.heard = [];
    const { connect, start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.connect = function (target) {
        this.isAudible = target === this.context.destination;
        return connect.call(this, target);
    };
    AudioBufferSourceNode.prototype.start = function (when) {
        const lead = when - this.context.currentTime;
        if (this.isAudible) heard.push({ when, lead, left: [...this.buffer.getChannelData(0)] });
        start.call(this, when);
    };
"""


def buttons_in(page, frames):
    return [next_frame(page)[0] for _ in range(frames)]


def refresh(page, intervals):
    """How many frames run at each refresh of the fake display."""
    return page.evaluate(
        """async (intervals) => {
            const frames = [];
            for (const ms of intervals) frames.push(await refresh(ms));
            return frames;
        }""",
        intervals,
    )


@pytest.fixture
def open_echo(open_page, page_of):
    def open_echo(*fragment, **options):
        page = open_page(page_of("echo"), *fragment, **options)
        page.evaluate("retrovm.run(5)")
        return page

    return open_echo


def test_keys_press_buttons(open_echo):
    page = open_echo()
    keys = {"ArrowUp": UP, "ArrowDown": DOWN, "ArrowLeft": LEFT, "ArrowRight": RIGHT}
    keys |= {"z": A, "x": B, "Space": A, "a": X, "s": Y, "q": L, "w": R}
    keys |= {"Enter": START}
    for key, button in keys.items():
        page.keyboard.press(key)  # It is up again before the frame starts.
        assert buttons_in(page, 2) == [button, 0], key

    page.keyboard.press("z")
    page.keyboard.press("z")
    assert buttons_in(page, 4) == [A, 0, A, 0]

    page.keyboard.down("ArrowLeft")
    page.keyboard.down("ArrowRight")
    assert buttons_in(page, 3) == [LEFT, RIGHT, RIGHT]
    page.keyboard.up("ArrowRight")
    assert buttons_in(page, 1) == [LEFT]
    page.evaluate("dispatchEvent(new Event('blur'))")
    assert buttons_in(page, 1) == [0]

    # BASIC keeps SELECT from its programs, but the handheld shows it.
    page.keyboard.down("ShiftRight")
    page.wait_for_selector("#select.held")

    # A French keyboard has W where a US keyboard has Z.
    page.evaluate("dispatchEvent(new KeyboardEvent('keydown', {code: 'KeyZ', key: 'w'}))")
    assert buttons_in(page, 2) == [A, A]


def test_the_mouse_is_a_stylus_that_stays_on_its_screen(open_echo):
    page = open_echo()
    page.mouse.click(**point(page, "#lower", 10.5 / 256, 180.5 / 192))
    assert [next_frame(page), next_frame(page)] == [(0, (10, 180)), (0, None)]
    page.mouse.down()
    next_frame(page)
    page.mouse.move(1279, 0)
    assert next_frame(page) == (0, (255, 0))


def test_a_script_plays_as_it_does_in_python(open_page, page_of):
    page = open_page(page_of("echo"), "seed=7&paused")
    machine = basic(PROGRAMS["echo"], seed=7)
    for method, *arguments in [
        ("press", "A", 3),
        ("touch", 3, 4, 2),
        ("press", "up"),
        ("type", ""),
    ]:
        getattr(machine, method)(*arguments)
        page.evaluate("([method, args]) => retrovm[method](...args)", [method, arguments])
        machine.run(1)
        assert first_line(page, 1) == machine.text()
    report = page.evaluate("retrovm.run(0)")
    assert (report["seed"], report["frames"], report["cycles"]) == (7, 4, machine.cycles)
    for call in ["press('c')", "press('a', 0)", "touch(256, 0)", "type('😀')", "run()"]:
        with pytest.raises(Exception, match="RangeError"):
            page.evaluate(f"retrovm.{call}")


def test_sixty_frames_run_each_second_on_any_display(open_echo):
    page = open_echo("seed=1", before=FAKE_DISPLAY)
    for hertz in (30, 50, 60, 75, 120, 144):
        assert sum(refresh(page, [1000 / hertz] * 3 * hertz)) == pytest.approx(180, abs=1), hertz
    # Some browsers round their clock to a millisecond.
    assert set(refresh(page, [17, 16, 17] * 40)[3:]) == {1}
    assert refresh(page, [60_000])[0] <= 6


def test_the_game_waits_while_hidden_paused_or_showing_help(open_echo):
    page = open_echo("seed=1", before=FAKE_DISPLAY)

    def toggle_hidden():
        page.evaluate("""
            const value = !document.hidden;
            Object.defineProperty(document, "hidden", { value, configurable: true });
            document.dispatchEvent(new Event("visibilitychange"));
        """)

    for toggle in (toggle_hidden, lambda: page.keyboard.press("F1"), lambda: page.click("#pause")):
        toggle()
        assert refresh(page, [50, 50]) == [0, 0]
        toggle()
        assert refresh(page, [5000, 50]) == [1, 3]


def test_sound_starts_at_the_first_touch(open_page, page_of):
    page = open_page(page_of("tune"), "seed=1", device=PHONE, before=LISTENER)
    page.wait_for_function("retrovm.run(0).frames > 5")
    assert page.evaluate("heard.length") == 0
    page.touchscreen.tap(**point(page, "#lower"))
    page.wait_for_function("heard.length >= 30")
    page.tap("#mute")
    heard = page.evaluate("heard.splice(0)")
    assert max(buffer["lead"] for buffer in heard) < 0.075
    steps = [round(44100 * (after["when"] - before["when"])) for before, after in pairwise(heard)]
    assert min(steps) == 735  # Buffers meet, and never overlap.
    assert 0.01 < max(max(buffer["left"]) for buffer in heard) <= 1

    frames = page.evaluate("retrovm.run(0).frames")
    page.wait_for_function(f"retrovm.run(0).frames > {frames + 5}")
    assert page.evaluate("heard.length") == 0


def test_a_fault_is_shown_and_the_game_can_start_again(open_page, page_of):
    page = open_page(page_of("fault"), before=FAKE_DISPLAY)
    assert page.evaluate("retrovm.run(30).status") == "fault"
    assert page.is_visible("#fault")
    assert "Division by zero at fault.bas:3" in page.inner_text("#fault")
    page.evaluate("window.isSamePage = true")
    page.click("#fault [data-restart]")
    page.wait_for_function("retrovm.run(0).status === 'frames'", polling=20)
    assert page.evaluate("window.isSamePage")
    assert not page.is_visible("#fault")


def test_a_restart_keeps_the_page_muted_and_full(open_echo):
    page = open_echo()
    page.evaluate("retrovm.run(5000)")
    page.keyboard.press("F10")
    page.keyboard.press("F11")
    page.wait_for_function("document.fullscreenElement")
    page.keyboard.press("F4")
    page.wait_for_function("retrovm.run(0).frames < 5000")
    assert page.get_attribute("#mute", "aria-pressed") == "true"
    assert page.evaluate("Boolean(document.fullscreenElement)")


def test_a_page_that_has_itself_failed_starts_again_by_a_new_load(open_echo):
    page = open_echo("seed=1")
    page.evaluate("void (CanvasRenderingContext2D.prototype.putImageData = null)")
    page.keyboard.down("x")
    with page.expect_navigation():
        page.click("#fault [data-restart]")
    page.wait_for_function("window.retrovm?.run(0).frames > 10")


def test_only_a_new_press_of_start_plays_an_ended_game_again(open_page, page_of):
    page = open_page(page_of("jingle"), "paused")
    page.keyboard.down("Enter")
    assert page.evaluate("retrovm.run(5).status") == "halted"
    # Each start draws a seed.
    page.evaluate("void (window.starts = 0, crypto.getRandomValues = (a) => (starts++, a))")
    for _ in range(3):
        page.evaluate("new Promise(requestAnimationFrame)")
    assert page.evaluate("starts") == 0
    page.keyboard.up("Enter")
    page.keyboard.press("Enter")
    page.wait_for_function("starts === 1")


def test_help_that_was_opened_from_the_keyboard_gives_space_back(open_echo):
    page = open_echo()
    for key in "Tab", "Enter", "Escape":
        page.keyboard.press(key)
    page.wait_for_timeout(100)  # The closing forgets earlier taps, a little later.
    page.keyboard.press("Space")
    assert buttons_in(page, 1) == [A]


def test_undo_answers_no_input(open_page, page_of):
    page = open_page(page_of("ask"))
    page.evaluate("retrovm.run(5)")
    page.wait_for_function("document.activeElement.id === 'text'")
    for key in "Control+a", "Delete", "Control+z":
        page.keyboard.press(key)
    assert page.evaluate("retrovm.run(300).status") == "frames"


def test_play_on_ends_a_pause(open_echo):
    page = open_echo()
    page.keyboard.press("F1")
    page.click("#playOn")
    page.wait_for_function("retrovm.run(0).frames > 10")


def test_the_last_tune_plays_on_after_the_end(open_page, page_of):
    page = open_page(page_of("jingle"), before=LISTENER)
    assert page.evaluate("retrovm.run(5).status") == "halted"
    page.keyboard.press("F2")
    page.wait_for_function("heard.length >= 30")


def test_a_gamepad_alone_starts_the_sound_past_a_silent_switch(open_page, page_of):
    pad = """
        navigator.getGamepads = () => [{ mapping: "standard", axes: [1, 0], buttons: [] }];
        navigator.audioSession = { type: "auto" };
    """
    page = open_page(page_of("tune"), "seed=1", before=LISTENER + pad)
    page.wait_for_function("heard.length >= 5")
    assert page.evaluate("navigator.audioSession.type") == "playback"


def test_a_page_without_scripts_asks_for_a_link(open_page, page_of):
    page = open_page(page_of("echo"), device={"java_script_enabled": False}, wait=False)
    assert "ask for a link" in page.inner_text("#noScripts")
    assert not page.is_visible("#tooOld")


def test_a_bad_seed_in_the_address_is_explained(open_page, page_of):
    page = open_page(page_of("echo"), "seed=soon", wait=False)
    assert "the seed in the address must be" in page.wait_for_selector("#fault").inner_text()


def test_an_old_browser_is_told_so(open_page, page_of):
    page = open_page(page_of("echo"), before="delete window.DecompressionStream", wait=False)
    assert page.inner_text("body").strip().startswith("This game cannot run here.")


@pytest.mark.parametrize(
    "title", ["<b>&amp;", "</title></script><!--<script><img src=x onerror=f()> {{game}} \\1 迷路"]
)
def test_a_title_stays_text(open_page, page_of, title):
    page = open_page(page_of("echo", title=title))
    assert page.title() == page.text_content("#title").strip() == title
    assert page.text_content("#help h2") == title
    assert page.locator("img, h1 b, h2 b").count() == 0


def test_a_button_fills_the_screen(open_echo):
    page = open_echo()
    page.click("#fullScreen")
    page.wait_for_function("document.fullscreenElement")
    page.keyboard.press("Space")  # The button must not have kept the keyboard.
    assert buttons_in(page, 1) == [A]


@pytest.fixture(params=["", 'sandbox="allow-scripts"'], ids=["other origin", "sandboxed"])
def framed(request, chromium, page_of):
    """A long page of one made-up site, and its frame with the game from another."""
    frame = f'<iframe {request.param} src="https://game.test/#paused" width=700 height=500>'
    bodies = {
        "https://host.test/": f'<body style="height: 5000px">{frame}</iframe>',
        "https://game.test/": page_of("echo").read_text(encoding="utf-8"),
    }
    with chromium.new_context(has_touch=True, **DESKTOP) as context:
        context.route(
            "**/*", lambda to: to.fulfill(body=bodies[to.request.url], content_type="text/html")
        )
        page = context.new_page()
        page.goto("https://host.test/")
        inner = page.frames[1]
        wait_until_ready(inner)
        inner.evaluate("retrovm.run(5)")
        yield page, inner


def scrolled(page):
    page.wait_for_timeout(300)  # A browser scrolls smoothly, and a little later.
    return page.evaluate("scrollY")


def test_a_frame_takes_the_keys_without_a_click(framed):
    page, inner = framed
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Space")
    assert buttons_in(inner, 1) == [DOWN | A]
    assert scrolled(page) == 0


def test_a_frames_help_closes_and_never_scrolls_the_host(framed):
    page, inner = framed
    page.keyboard.press("F1")
    middle = point(inner, "#help")
    swipe = middle | {"yDistance": -150, "gestureSourceType": "touch", "speed": 3000}
    page.context.new_cdp_session(page).send("Input.synthesizeScrollGesture", swipe)
    page.mouse.move(**middle)
    page.mouse.wheel(0, 900)
    page.keyboard.press("PageDown")
    assert scrolled(page) == 0
    inner.click("#playOn")
    assert not inner.is_visible("#help")


def test_a_module_that_cannot_be_joined_is_refused(tmp_path, monkeypatch):
    (tmp_path / "style.css").write_text("")
    (tmp_path / "main.js").write_text("export default 1;\n")
    monkeypatch.setattr(document, "PAGE", tmp_path)
    with pytest.raises(ValueError, match=r"main\.js cannot be joined.*export default"):
        document.html({"title": ""})
