"""The handheld's shapes, and what fingers do on them, in a real Chromium."""

import io
from itertools import combinations

import pytest
from PIL import Image

from support import cli
from support.browser import (
    DESKTOP,
    PHONE,
    PHONE_SIDEWAYS,
    next_frame,
    point,
    wait_until_ready,
)

PROGRAMS = {
    "echo": '@L\nCLS:?BUTTON();" ";TCHST;" ";TCHX;" ";TCHY:VSYNC 1:GOTO @L',
    "end": "VSYNC 2",
    "fault": "A=0\nVSYNC 2\n?1/A",
}
UP, DOWN, LEFT, RIGHT, A, B, X, Y, L, R, START = (1 << bit for bit in range(11))
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 454}, "device_scale_factor": 2}
WINDOWS = [(320, 454), (390, 664), (390, 844), (568, 260), (820, 1180), (1180, 820), (1366, 641)]
TOOLS = ["showHelp", "pause", "type", "mute", "fullScreen"]
SCREENS = {"top": {"upper"}, "bottom": {"lower"}}


@pytest.fixture
def open_echo(open_page, page_of):
    def open_echo(*fragment, **options):
        page = open_page(page_of("echo"), *fragment, **options)
        page.evaluate("retrovm.run(5)")
        return page

    return open_echo


def fingers_on(page):
    """A function that sends a touch event. A touchEnd that names no finger lifts them all."""
    session = page.context.new_cdp_session(page)

    def touch(kind, *points):
        fingers = [{"id": number} | at for number, at in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        page.evaluate("new Promise(requestAnimationFrame)")  # Moves arrive with a refresh.

    return touch


def boxes_in(page, width, height):
    """The screens and all that can be pressed, by id, in a window of that size."""
    page.set_viewport_size({"width": width, "height": height})
    return page.evaluate("""async () => {
        for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
        const parts = document.querySelectorAll("canvas, #dpad, #face, b[id], #handheld button");
        const shown = [...parts].filter((part) => part.checkVisibility());
        return Object.fromEntries(shown.map((p) => [p.id, p.getBoundingClientRect().toJSON()]));
    }""")


def gap(one, other):
    """It is negative if the boxes overlap."""
    sides = [("left", "right"), ("top", "bottom")]
    return max(max(one[low] - other[high], other[low] - one[high]) for low, high in sides)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
@pytest.mark.parametrize("layout", ["auto", "stacked", "beside", "top", "bottom"])
def test_the_handheld_fits_any_window(open_page, page_of, device, layout):
    page = open_page(page_of("end", layout=layout), device=device)
    for has_ended in (False, True):
        for width, height in WINDOWS:
            boxes, case = boxes_in(page, width, height), (width, height, has_ended)
            assert boxes.keys() & {"upper", "lower"} == SCREENS.get(layout, {"upper", "lower"})
            assert ("again" in boxes, "start" in boxes) == (has_ended, not has_ended), case
            for box in boxes.values():
                assert 0 <= box["left"] < box["right"] <= width, case
                assert 0 <= box["top"] < box["bottom"] <= height, case
            for one, other in combinations(boxes, 2):
                assert gap(boxes[one], boxes[other]) >= 0, (one, other, case)
            for tool in TOOLS:
                assert gap(boxes[tool], boxes["dpad"]) >= boxes["dpad"]["width"] / 10, (tool, case)
            if device is PHONE:
                for tool in TOOLS + ["again"] * has_ended:
                    assert min(boxes[tool]["width"], boxes[tool]["height"]) >= 30, (tool, case)
            if layout == "stacked":
                assert boxes["upper"]["bottom"] < boxes["lower"]["top"], case
            if layout == "beside":
                assert boxes["upper"]["right"] < boxes["lower"]["left"], case
        page.evaluate("retrovm.run(30)")


def test_the_scale_is_whole_only_if_that_wastes_little(open_echo):
    page = open_echo()
    assert boxes_in(page, 1366, 641)["upper"]["width"] == 512
    assert boxes_in(page, 1366, 680)["upper"]["width"] == 512
    assert 460 < boxes_in(page, 1366, 600)["upper"]["width"] < 512


def test_a_one_screen_export_shows_that_screen_large(open_page, tmp_path):
    (tmp_path / "echo.bas").write_text(PROGRAMS["echo"])
    cli("export", tmp_path / "echo.bas", "--layout", "bottom")
    page = open_page(tmp_path / "echo.html")
    page.evaluate("retrovm.run(5)")
    boxes = boxes_in(page, 1366, 641)
    assert "upper" not in boxes and boxes["lower"]["height"] > 0.8 * 641
    page.mouse.click(**point(page, "#lower", 10.5 / 256, 180.5 / 192))
    assert next_frame(page) == (0, (10, 180))


def test_each_pixel_is_a_sharp_square(open_echo):
    page = open_echo(device={"viewport": {"width": 1001, "height": 957}})
    pixels = bytes.fromhex(
        page.evaluate("[...retrovm.pixels()].map(n => n.toString(16).padStart(2, '0')).join('')")
    )
    upper = Image.frombytes("RGBA", (256, 384), pixels).crop((0, 0, 256, 192)).convert("RGB")
    shown = Image.open(io.BytesIO(page.locator("#upper").screenshot())).convert("RGB")
    assert upper.getbbox(), "the screen is blank"
    assert shown.tobytes() == upper.resize((512, 384), Image.Resampling.NEAREST).tobytes()


@pytest.mark.parametrize("device", [PHONE, PHONE_SIDEWAYS], ids=["upright", "sideways"])
def test_fingers_press_buttons_while_the_stylus_is_down(open_echo, device):
    page = open_echo(device=device)
    touch = fingers_on(page)
    stylus = point(page, "#lower", 100.5 / 256, 50.5 / 192)
    touch("touchStart", stylus, point(page, "#dpad", 0.1), point(page, "[data-button=a]"))
    assert next_frame(page) == (LEFT | A, (100, 50))
    touch("touchMove", stylus, point(page, "#dpad", 0.9, 0.1), point(page, "[data-button=b]"))
    assert next_frame(page) == (UP | RIGHT | B, (100, 50))
    touch("touchEnd")
    assert next_frame(page) == (0, None)

    for name, button in {"x": X, "y": Y, "l": L, "r": R, "start": START}.items():
        page.touchscreen.tap(**point(page, f"[data-button={name}]"))
        assert next_frame(page) == (button, None)

    touch("touchStart", point(page, "#upper", 0.4), point(page, "#upper", 0.6))
    touch("touchMove", point(page, "#upper", 0, 0), point(page, "#upper", 1, 1))
    touch("touchEnd")
    assert page.evaluate("[visualViewport.scale, scrollX, scrollY]") == [1, 0, 0]


def test_the_tools_work_from_a_second_finger(open_echo):
    page = open_echo(device=SMALL_PHONE)
    touch = fingers_on(page)
    thumb = point(page, "#dpad", 0.1)
    touch("touchStart", thumb)

    def tap(selector):
        finger = point(page, selector) | {"id": 1}
        touch("touchStart", thumb, finger)
        touch("touchEnd", finger)

    tap("#mute")
    assert page.get_attribute("#mute", "aria-pressed") == "true"
    for is_paused in ("false", "true"):
        tap("#pause")
        page.wait_for_selector(f"#pause[aria-pressed={is_paused}]")
    assert next_frame(page) == (LEFT, None)
    tap("#type")
    assert page.evaluate("document.activeElement.id") == "text"
    tap("#showHelp")
    assert page.is_visible("#help")


def test_a_tool_acts_once_however_it_is_pressed(open_echo):
    page = open_echo(device=SMALL_PHONE)
    for press in (page.tap, page.click, lambda tool: page.press(tool, "Enter")):
        for is_muted in ("true", "false"):
            press("#mute")
            assert page.get_attribute("#mute", "aria-pressed") == is_muted
    touch = fingers_on(page)
    touch("touchStart", point(page, "#mute"))
    touch("touchMove", point(page, "#upper"))
    touch("touchEnd")
    assert page.get_attribute("#mute", "aria-pressed") == "false"
    page.tap("#fullScreen")
    page.wait_for_function("document.fullscreenElement")


def test_a_near_miss_of_the_dpad_is_a_direction(open_echo):
    page = open_echo(device=PHONE)
    for across, down, direction in [(0.5, 1.08, DOWN), (1.08, 0.5, RIGHT), (0.5, -0.08, UP)]:
        page.touchscreen.tap(**point(page, "#dpad", across, down))
        assert [next_frame(page), next_frame(page)] == [(direction, None), (0, None)]
    assert not page.is_visible("#help")


@pytest.mark.parametrize("name", ["end", "fault"])
def test_a_game_that_is_over_can_be_played_again(open_page, page_of, name):
    count_starts = """
        window.starts = 0;
        const { instantiate } = WebAssembly;
        WebAssembly.instantiate = (...args) => (starts++, instantiate(...args));
    """
    page = open_page(page_of(name), device=SMALL_PHONE, before=count_starts)
    page.evaluate("retrovm.run(30)")
    page.tap("#again")
    page.wait_for_function("starts === 2")


@pytest.mark.parametrize("height", [200, 640], ids=["long help", "short help"])
def test_the_help_does_not_scroll_the_page_around_it(open_page, page_of, height):
    outer = page_of("echo").with_name("outer.html")
    outer.write_text(
        '<meta name="viewport" content="width=device-width"><body style="margin:0;height:3000px">'
        f'<iframe src="game.html#paused" width=380 height={height}></iframe>'
    )
    page = open_page(outer, device=PHONE, wait=False)
    inner = page.frames[1]
    wait_until_ready(inner)
    inner.tap("#showHelp")
    touch = fingers_on(page)

    def scroll_at(x, y):
        touch("touchStart", {"x": x, "y": y})
        for step in range(1, 6):
            touch("touchMove", {"x": x, "y": y - 18 * step})
        touch("touchEnd")
        page.mouse.move(x, y)
        for _ in range(4):
            page.mouse.wheel(0, 300)
            page.evaluate("new Promise(requestAnimationFrame)")

    for x in (190, 6, 190):  # The second is on the backdrop.
        scroll_at(x, height / 2 + 20)
        assert page.evaluate("scrollY") == 0, x
    assert (inner.evaluate("document.querySelector('#help').scrollTop") > 0) == (height == 200)
    scroll_at(190, 800)
    page.wait_for_function("scrollY > 0")
