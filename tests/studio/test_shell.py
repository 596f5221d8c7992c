"""The Studio's page: its handheld, its transport and timeline, and how it follows edits."""

import re
import zlib

import pytest

from retrovm import Machine, assemble, display, load

from support import ROOT
from support.studio import LAPTOP, PATIENCE_MS, wait_for_python

BOUNCE = (ROOT / "examples" / "bounce.asm").read_text("utf-8")
PHONE = {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True}
WALKER = """.include "console.asm"
.var x
loop:
    'A' x 0 cell storeb
    buttons BUTTON_A and if  x 1 add  set x  endif
    wait  jump loop
"""

# Notes a checksum of each picture that the handheld shows, and the controls that Python is given.
SPY = """
const log = (window.top.spy ??= { pictures: [], controls: [] });
const { putImageData } = CanvasRenderingContext2D.prototype;
CanvasRenderingContext2D.prototype.putImageData = function (image, ...rest) {
  if (this.canvas.id === "upper") {
    let [a, b] = [1, 0];
    for (const byte of image.data) b = (b + (a = (a + byte) % 65521)) % 65521;
    log.pictures.push(b * 65536 + a);
  }
  putImageData.call(this, image, ...rest);
};
const { postMessage } = Worker.prototype;
Worker.prototype.postMessage = function (request) {
  if (request.name === "open") {
    const { input = [], frames = 0 } = request.parameters[1];
    for (let frame = 0; frame < frames; frame++) {
      log.controls.push(input.findLast(([start]) => start <= frame)[1]);
    }
  }
  if (request.name === "play") log.controls.push(...request.parameters[0]);
  postMessage.call(this, request);
};
"""


@pytest.fixture(scope="module")
def page(open_shared_studio):
    return open_shared_studio("seed=1&paused")


@pytest.fixture
def before_python(chromium, open_studio):
    """Opens the Studio with Python's download held up, and gives the page and that request."""
    contexts = []

    def before_python(fragment, device=LAPTOP, before=""):
        context = chromium.new_context(service_workers="block", **device)
        contexts.append(context)
        held = []
        context.route("**/python/pyodide.mjs", lambda route: held.append(route))
        page = open_studio(fragment, context=context, before=before, wait=False)
        part(page, "#upper").wait_for()
        while not held:
            page.evaluate("new Promise(requestAnimationFrame)")
        return page, held[0]

    yield before_python
    for context in contexts:
        context.close()


def part(page, selector):
    return page.frame_locator("#machine iframe").locator(selector)


def button(page, name):
    return page.locator("#transport").get_by_role("button", name=name, exact=True)


def open_source(page, text, frames=0):
    page.evaluate("text => retrovm.open({'main.asm': text}, 'main.asm')", text)
    return page.evaluate("frames => retrovm.run(frames)", frames)


def write(page, text):
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def settled(page):
    """The report, once all that was asked for has been done."""
    return page.evaluate("retrovm.run(0)")


def top_row(page):
    return bytes(settled(page)["top"][0]).rstrip(b"\0").decode()


def wait_for_row(page, text):
    page.evaluate(
        """async ([text, patience]) => {
            const codes = async () => (await retrovm.run(0)).top[0].filter(Boolean);
            const row = async () => String.fromCharCode(...(await codes()));
            for (const end = Date.now() + patience; Date.now() < end && (await row()) !== text; ) {
                await new Promise(requestAnimationFrame);
            }
        }""",
        [text, PATIENCE_MS],
    )
    assert top_row(page) == text


def shows(page, selector, text):
    page.locator(selector, has_text=text).wait_for()


def checksum(page):
    return page.evaluate(
        """async () => {
            let [a, b] = [1, 0];
            for (const byte of await retrovm.pixels()) b = (b + (a = (a + byte) % 65521)) % 65521;
            return b * 65536 + a;
        }"""
    )


def checksum_of(machine):
    return zlib.adler32(display.rgba(machine.memory))


def desktop(text, frames):
    machine = Machine(assemble(text), seed=1)
    machine.run(frames)
    return machine


def click_pixel(page, x, y):
    box = part(page, "#upper").bounding_box()
    scale = box["width"] / 256
    page.mouse.click(box["x"] + (x + 0.5) * scale, box["y"] + (y + 0.5) * scale)


def test_a_script_gets_what_the_desktop_gets(page):
    report = open_source(page, BOUNCE, 70)
    machine = desktop(BOUNCE, 70)
    assert (report["seed"], report["frames"], report["cycles"]) == (1, 70, machine.cycles)
    assert checksum(page) == checksum_of(machine)


def test_an_edit_replays_the_input_to_the_same_frame(page):
    open_source(page, WALKER, 5)
    page.evaluate("retrovm.press('a', 3).then(() => retrovm.run(10))")
    assert top_row(page) == "AAAA"
    write(page, WALKER.replace("'A'", "'B'"))
    wait_for_row(page, "BBBB")
    assert settled(page)["frames"] == 15
    assert button(page, "Play").is_visible()


def test_an_edit_of_a_playing_program_plays_on_and_leaves_the_focus(page):
    open_source(page, WALKER)
    page.locator(".cm-content").focus()
    page.keyboard.press("Control+Enter")
    write(page, WALKER.replace("'A'", "'C'"))
    wait_for_row(page, "C")
    frames = settled(page)["frames"]
    page.wait_for_function("n => document.querySelector('#timeline input').value > n", arg=frames)
    assert page.evaluate("document.activeElement.matches('.cm-content')")


def test_a_broken_edit_leaves_the_last_build_running(page):
    open_source(page, BOUNCE, 5)
    write(page, "nonsense\n" + BOUNCE)
    shows(page, "#message", "last build that worked")
    assert page.evaluate("retrovm.run(4)")["top"] == desktop(BOUNCE, 9).codes("top")


def test_a_project_that_never_built_shows_an_empty_machine_until_it_is_mended(page):
    open_source(page, BOUNCE, 5)
    with pytest.raises(Exception, match=r"main\.asm:2: .*nonsense"):
        open_source(page, "\nnonsense")
    part(page, "#caption:has-text('Nothing to run')").wait_for()
    is_black = """canvas => canvas.getContext("2d").getImageData(0, 0, 256, 192).data
        .every((byte, index) => byte === (index % 4 === 3 ? 255 : 0))"""
    page.frames[1].wait_for_function(is_black, arg=part(page, "#upper").element_handle())
    assert button(page, "Restart").is_disabled()
    write(page, WALKER)
    shows(page, "#clock", "Frame 0")
    page.evaluate("retrovm.run(1)")
    assert top_row(page) == "A"


def test_a_late_answer_does_not_overwrite_a_newer_project(page):
    page.evaluate(
        """([first, second]) => {
            retrovm.open({"a.asm": first}, "a.asm").catch(() => {});
            return retrovm.open({"b.asm": second}, "b.asm");
        }""",
        ["nonsense", WALKER],
    )
    page.evaluate("retrovm.run(1)")
    assert top_row(page) == "A"
    assert "last build" not in page.inner_text("#message")


def test_the_keys_step_both_ways_from_the_editor_and_the_handheld(page):
    source = "6 7 mul\n2 add\nhalt\n"
    open_source(page, source)
    machine = Machine(assemble(source))
    cycles = [0]
    for _ in range(3):
        machine.step()
        cycles.append(machine.cycles)
    for focus in (page.locator(".cm-content"), part(page, "#handheld")):
        focus.focus()
        for key, words in [("Quote", 3), ("Comma", 2), ("Period", 3), ("Semicolon", 0)]:
            page.keyboard.press(f"Control+{key}")
            assert settled(page)["cycles"] == cycles[words]
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.textContent") == "Play"


def test_the_handheld_types_into_a_program_and_not_into_its_source(page):
    page.evaluate("retrovm.open({'ask.bas': 'LINPUT A$:CLS:PRINT A$;A$'}, 'ask.bas')")
    button(page, "Play").click()
    part(page, "#handheld").focus()
    part(page, "[data-status=TYPING]").wait_for(state="attached")
    page.keyboard.type("z?\n")
    wait_for_row(page, "Z?Z?")
    assert page.inner_text(".cm-content").startswith("LINPUT")
    assert page.locator("#help").is_hidden()


def test_slow_motion_goes_a_word_at_a_time_to_the_end(page):
    open_source(page, "1 2 3 4 halt")
    page.get_by_label("Words a second").select_option("30")
    page.evaluate(
        """window.clocks = new Set();
        const clock = document.getElementById("clock");
        const note = () => clocks.add(clock.textContent);
        new MutationObserver(note).observe(clock, {childList: true})"""
    )
    button(page, "Slow").click()
    button(page, "Play").wait_for()
    assert settled(page)["status"] == "halted"
    assert {"1", "2", "3", "4"} <= set(
        re.findall(r"cycle (\d+)", page.evaluate("[...clocks].join()"))
    )


@pytest.mark.parametrize("how", ["pointer", "keys"])
def test_the_missing_wall_leads_to_the_word_that_erased_it(page, how):
    open_source(page, BOUNCE, 15)
    if how == "pointer":
        click_pixel(page, 11 * 8 + 4, 4)
    else:
        button(page, "Who drew?").press("Enter")
        part(page, "#cursor").wait_for()
        for key in ["ArrowLeft"] * 32 + ["ArrowRight"] * 11 + ["Enter"]:
            page.keyboard.press(key)
    # The ball is drawn on the wall in the sixth frame, and is rubbed out in the next.
    assert settled(page)["frames"] == 6
    assert settled(page)["top"][0][11] == 225
    button(page, "Forward a word").click()
    assert settled(page)["top"][0][11] == ord(" ")
    click_pixel(page, 11 * 8 + 4, 4)
    page.get_by_role("button", name="Earlier change").click()
    shows(page, "#message", "from 151 '█' to 225 '●'")


def test_the_timeline_scrubs_the_whole_run_and_marks_the_presses(page):
    open_source(page, WALKER, 150)
    page.evaluate("retrovm.press('a').then(() => retrovm.run(50))")
    marks = page.locator("#timeline canvas").evaluate(
        """canvas => [...canvas.getContext("2d").getImageData(0, 0, canvas.width, 1).data]
            .flatMap((byte, index) => index % 4 === 3 && byte ? [index / 4 / canvas.width] : [])"""
    )
    assert marks
    assert marks == pytest.approx([0.75] * len(marks), abs=0.02)

    box = page.get_by_label("Timeline").bounding_box()
    page.mouse.move(box["x"] + box["width"] - 4, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 10, steps=30)
    page.mouse.up()
    assert (settled(page)["frames"], top_row(page)) == (100, "A")
    page.keyboard.press("ArrowLeft")
    assert settled(page)["frames"] == 99
    page.keyboard.press("End")
    assert (settled(page)["frames"], top_row(page)) == (200, "AA")


def test_a_program_that_never_ends_freezes_nothing(page):
    open_source(page, "forever halt\nforever: ( -- )\nagain: jump again")
    button(page, "Forward over calls").click()
    button(page, "Stop").click()
    button(page, "Play").click()
    frames = settled(page)["frames"]
    page.wait_for_function("n => document.querySelector('#timeline input').value > n", arg=frames)
    open_source(page, WALKER, 1)
    assert top_row(page) == "A"


def test_a_fault_shows_in_the_studio_and_playing_starts_again(page):
    open_source(page, "wait wait  1 0 div")
    button(page, "Play").click()
    shows(page, "#message.fault", "zero")
    assert part(page, "dialog[open]").count() == 0
    button(page, "Back a frame").click()
    assert settled(page)["status"] == "frames"
    button(page, "Restart").click()
    assert settled(page)["cycles"] == 0


def test_the_maze_grows_before_python_and_is_handed_over_without_a_jump(before_python):
    page, download = before_python("seed=5", before=SPY)
    wait_for_pictures(page)
    part(page, "#handheld").press("z")
    wait_for_pictures(page)
    assert page.evaluate("window.retrovm") is None
    download.continue_()
    wait_for_python(page)
    part(page, "#handheld").press("z")  # The first maze may be finished by now.
    wait_for_pictures(page)
    page.keyboard.press("F2")
    frames = settled(page)["frames"]
    pictures, controls = page.evaluate("[spy.pictures, spy.controls]")
    assert any(each["buttons"] for each in controls)

    machine = load("maze", seed=5)
    expected = [zlib.adler32(bytes([0, 0, 0, 255]) * 256 * 384), checksum_of(machine)]
    for each in controls:
        if each["buttons"]:
            machine.press("a")
        machine.run(1)
        expected.append(checksum_of(machine))
    assert not out_of_order(pictures, expected)
    assert (frames, settled(page)["cycles"]) == (len(controls), machine.cycles)


def test_a_restart_as_python_takes_over_leaves_no_picture_of_the_old_run(before_python):
    page, download = before_python("seed=5", before=SPY)
    wait_for_pictures(page)
    button(page, "Restart").evaluate(
        """restart => new MutationObserver(async (_, observer) => {
            if (restart.disabled) return;
            observer.disconnect();
            restart.click();
            for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
            document.querySelector("#transport .play").click();
            window.isPaused = true;
        }).observe(restart, {attributes: true})"""
    )
    download.continue_()
    page.wait_for_function("window.isPaused && !!window.retrovm")
    machine = load("maze", seed=5)
    machine.run(settled(page)["frames"])
    page.evaluate("retrovm.pixels().then(() => {})")  # This draws whatever is due.
    assert page.evaluate("spy.pictures.at(-1)") == checksum_of(machine)


def wait_for_pictures(page):
    count = "new Set(spy.pictures).size"
    page.wait_for_function(f"before => {count} > before + 10", arg=page.evaluate(count))


def out_of_order(shown, expected):
    """The frames after which came a picture that is neither theirs nor a later frame's."""
    frame, wrong = 0, []
    for picture in shown:
        if picture in expected[frame:]:
            frame = expected.index(picture, frame)
        else:
            wrong.append(frame)
    return wrong


def test_it_says_that_python_is_starting_and_if_it_cannot(before_python):
    page, download = before_python("example=bounce")
    part(page, "#caption:has-text('The Studio is starting')").wait_for()
    download.abort()
    part(page, "#caption:has-text('The Studio could not start')").wait_for()
    assert page.locator(".notice.problem", has_text="The Studio could not start").count() == 1


def test_a_browser_that_is_too_old_is_told(open_studio):
    page = open_studio(before="delete window.DecompressionStream", wait=False)
    assert "cannot run here" in page.inner_text("body")
    assert page.locator("main").is_hidden()


def overflowing(page, selector):
    return page.locator(selector).evaluate_all(
        """parts => parts.filter(part => {
            const { left, top, right, bottom, width } = part.getBoundingClientRect();
            return !width || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
        }).map(part => part.outerHTML.slice(0, 80))"""
    )


def test_it_fits_a_small_laptop_and_lists_its_keys(before_python):
    page, _ = before_python("paused")
    assert not overflowing(page, "main > section, #transport button, #timeline input, #showHelp")
    assert part(page, "#upper").bounding_box()["width"] == 256
    page.locator("#project-name:not(:empty)").wait_for()
    assert page.locator(".cm-scroller").evaluate("part => part.scrollWidth <= part.clientWidth")
    part(page, "#handheld").press("F1")
    assert "Ctrl+Enter" in page.inner_text("#help[open]")
    page.keyboard.press("Escape")
    page.locator(".cm-content").press("?")
    assert page.locator("#help").is_hidden()


def test_a_phone_shows_one_column_at_a_time(before_python):
    page, _ = before_python("paused", PHONE)
    assert not overflowing(
        page, "main > section, #transport button, #timeline input, #columns button"
    )
    page.locator("#project-name:not(:empty)").wait_for()
    assert not overflowing(page, "#menus button, #project-name, #project-state")
    assert page.evaluate("innerWidth") == 390
    assert page.locator(".cm-content").is_hidden()
    page.get_by_role("button", name="Source", exact=True).tap()
    assert page.locator(".cm-content").is_visible()
    assert page.locator("#timeline").is_hidden()


def test_an_embedded_page_is_only_the_machine_and_a_link(before_python):
    page, _ = before_python("embed&example=bounce&paused")
    assert page.locator("header:visible, #write:visible, #inside:visible").count() == 0
    link = page.get_by_role("link")
    assert link.evaluate("link => [link.href, link.target]") == [
        page.url.replace("embed&", ""),
        "_blank",
    ]


def test_the_script_in_the_manual(page):
    manual = (ROOT / "docs" / "studio.md").read_text(encoding="utf-8")
    script = manual.split("```js\n")[1].split("```")[0]
    assert page.evaluate(f"async () => {{ {script.replace('console.log', 'return ')} }}") == 7
