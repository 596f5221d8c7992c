"""The Studio's links, embeds and downloads. Python starts in three pages."""

import base64
import gzip
import json
import random
import shlex
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support import cli
from support.keeping import NO_PYTHON, choose, link_of, link_to, payload, source, stored, type_first
from support.studio import PATIENCE_MS, wait_for_python

expect.set_options(timeout=PATIENCE_MS)

# The first release made this link. Its program halts at a button, and its run has seed 7 and
# presses A in frame 40. Every later release must open it.
OLD_LINK = (
    "link=H4sIAAAAAAAAA3WQTU7EMAyFrxJ5S2ZoMqGgsJoTwIJdNIu0dWci0rRqXGBU9UCcg4vhCiR-BMtnv_f8yTM84Zh"
    "Dn8AqCcl3CBbuYiNiSI8gofOBV-C3Pncs2xAxg3UzDJ5O3xaEL8SywmNIQlQTUZ-yCK0QJx9JCEzNKp59YDHigJ7ErXh"
    "7hUV-dY10WW2HdOS-ymcsDQ_39xd7WA4SxolBZsiIDdhrCY2nlVUXutwovdkVD0pZU1pjOB7SMDGPc7rg_k8csAWD9lP"
    "Nx9xOGi6l87DWuQNfcFr_7U1TjL-s5ketKv_38pF25LeyjUNQn-vI2Prmav1Zpo_EsrwD_hST5IgBAAA"
)
IDLE = {"buttons": 0, "touch": None, "typed": []}
RUN = {"seed": 1, "date": "2026-01-31T12:00:00", "input": [], "frames": 0, "cycle": 0, "test": None}
PLAY = """async () => {
    await retrovm.run(5);
    await retrovm.press("a");
    await retrovm.run(5);
    await retrovm.press("right", 30);
    await retrovm.touch(20, 30, 3);
    await retrovm.run(50);
}"""
CUT = "cut short or damaged"


def with_run(**changes):
    return link_to(run=RUN | changes)


def with_file(**file):
    return link_to(files=[{"path": "a.asm", "text": ""}, file])


def with_flipped_bit(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


BAD_ADDRESSES = {
    "empty": ("link=", CUT),
    "half": (link_to()[:60], CUT),
    "last character gone": (link_to()[:-1], CUT),
    "not base64": (link_to() + ").", CUT),
    "wrong checksum": (link_of(with_flipped_bit(payload(), -6)), CUT),
    "bomb": (link_of(gzip.compress(b" " * (25 << 20), mtime=0)), "limit of 24 MB"),
    "newer": (link_to(version=2, files="anything"), "newer release"),
    "not JSON": (link_of(gzip.compress(b"<b>", mtime=0)), "its content is not valid"),
    "a list": (link_of(gzip.compress(b"[]", mtime=0)), "its content is not valid"),
    "name": (link_to(name=["x"]), "its name is not"),
    "inherited main": (link_to(main="constructor"), "its main file is not"),
    "path": (with_file(path="../b.asm", text=""), "a file's name is not"),
    "same path": (with_file(path="a.asm", text=""), "its list of files is not"),
    "text": (with_file(path="b.asm", text=7), "a file is not"),
    "many files": (link_to(files=[{"path": f"{n}", "text": ""} for n in range(1001)]), "list of"),
    "seed": (with_run(seed=2**32), "its seed is not"),
    "date": (with_run(date="2026-02-30T12:00:00"), "its date is not"),
    "cycle": (with_run(cycle=-1), "its moment is not"),
    "frames": (with_run(frames=0.5), "its length is not"),
    "order": (with_run(input=[[5, IDLE], [5, IDLE]]), "the order of its input is not"),
    "touch": (with_run(input=[[0, IDLE | {"touch": [0, 192]}]]), "a touch is not"),
    "key": (with_run(input=[[0, IDLE | {"typed": ["a"]}]]), "a key is not"),
    "example": ("example=nothing", 'no example called "nothing"'),
    "project": ("project=nothing", "no project called “nothing”"),
    "address's seed": ("example=maze&seed=x", "the seed must be"),
}


def shared_text(page, label):
    return page.get_by_role("textbox", name=label, exact=True).input_value()


def fields_of(link):
    return json.loads(gzip.decompress(base64.urlsafe_b64decode(link.split("link=")[1] + "==")))


def moment_of(page):
    return page.evaluate("async () => [await retrovm.run(0), (await retrovm.pixels()).join()]")


def drop(page, name, data):
    script = """([name, bytes]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
        document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
    }"""
    page.evaluate(script, [name, list(data)])


@pytest.fixture
def visit(open_studio):
    return lambda fragment, before="": open_studio(fragment, before=NO_PYTHON + before, wait=False)


@pytest.fixture(scope="module")
def at_work(open_shared_studio):
    page = open_shared_studio(link_to(name="Mine"), before=NO_PYTHON, wait=False)
    type_first(page, "1 ")
    return page


@pytest.mark.parametrize("case", BAD_ADDRESSES)
def test_a_bad_address_is_explained_and_leaves_the_work_open(at_work, case):
    fragment, message = BAD_ADDRESSES[case]
    at_work.evaluate("hash => location.hash = hash", fragment)
    expect(at_work.locator(".notice")).to_contain_text(message)
    at_work.locator(".notice").get_by_role("button", name="Close").click()
    expect(source(at_work)).to_have_text("1 6 7 mul")
    assert at_work.url.endswith("#project=Mine")


def test_nothing_opens_in_the_place_of_a_cut_link(visit):
    page = visit(link_to()[:60])
    expect(page.locator(".notice")).to_contain_text(CUT)
    expect(page.locator("#project-name")).to_be_empty()
    expect(source(page)).to_be_empty()


def test_a_question_about_a_project_goes_when_another_opens(visit):
    page = visit(link_to())
    expect(source(page)).to_have_text("6 7 mul")
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    page.evaluate("location.hash = 'example=digits'")
    expect(source(page)).to_contain_text("digit_sum")
    assert page.get_by_role("dialog").count() == 0


def test_a_strangers_text_stays_text(visit):
    markup = "<img src=x onerror=alert(1)>"
    files = [{"path": "$(id).asm", "text": markup}, {"path": "__proto__", "text": "kept"}]
    page = visit(link_to(name=markup, main="$(id).asm", files=files))
    type_first(page, ";")
    page.reload()
    expect(page.locator("#project-name")).to_have_text(markup)
    page.get_by_role("button", name="Download", exact=True).click()
    expect(page.get_by_role("menuitem", name="Zip for")).to_contain_text(".zip/MAIN_FILE")
    page.get_by_role("button", name="Share").click()
    page.get_by_label("Playing from the start").check()
    assert fields_of(shared_text(page, "Link"))["files"][1] == files[1]
    expect(page.locator("img[src=x]")).to_have_count(0)


@pytest.mark.parametrize("is_refused", [False, True])
def test_a_link_is_copied_or_else_selected(visit, is_refused):
    answer = "Promise.reject(new Error())" if is_refused else "window.copied = text"
    page = visit(link_to(), f"navigator.clipboard.writeText = text => {answer};")
    expect(source(page)).to_have_text("6 7 mul")
    page.get_by_role("button", name="Share").click()
    page.get_by_label("Playing from the start").check()
    page.get_by_role("button", name="Copy the link").click()
    expect(page.locator("#share")).to_contain_text("is selected" if is_refused else "Copied")
    link = page.evaluate("getSelection().toString()" if is_refused else "copied")
    assert fields_of(link) == json.loads(gzip.decompress(payload()))


def test_what_is_too_large_for_a_link_is_a_file_that_opens_by_a_drop(visit):
    noise = base64.b64encode(random.Random(1).randbytes(25_000)).decode()
    files = [{"path": "a.asm", "text": "6 7 mul"}, {"path": "noise.bin", "base64": noise}]
    page = visit(link_to(files=files))
    expect(source(page)).to_have_text("6 7 mul")
    page.get_by_role("button", name="Share").click()
    page.get_by_label("Playing from the start").check()
    expect(page.locator("#share")).to_contain_text("the limit is 32,000")
    expect(page.locator("#share").get_by_role("textbox")).to_have_count(0)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download as a file").click()

    friend = visit("example=digits")
    expect(source(friend)).to_contain_text("digit_sum")
    drop(friend, download.value.suggested_filename, download.value.path().read_bytes())
    expect(source(friend)).to_have_text("6 7 mul")
    type_first(friend, "1 ")
    expect(friend.locator("#project-name")).to_have_text("Theirs")
    assert stored(friend)[0]["files"][1] == files[1]
    expect(friend.locator(".notice")).to_have_count(0)

    with friend.expect_file_chooser() as chooser:
        friend.get_by_role("button", name="Add files").click()
    file = {"name": "a.retrovm", "mimeType": "", "buffer": payload(name="Chosen")}
    chooser.value.set_files(file)
    expect(friend.locator("#project-name")).to_have_text("Chosen")


@pytest.fixture(scope="module")
def played(open_shared_studio):
    """Pearls has art. It is played, and then stepped back into the middle of a frame."""
    page = open_shared_studio("example=pearls&seed=5&paused")
    page.evaluate(PLAY)
    end = moment_of(page)[0]
    page.get_by_role("button", name="Back a line").click()
    moment = moment_of(page)
    assert moment[0]["cycles"] < end["cycles"]
    page.get_by_role("button", name="Share").click()
    link, code = shared_text(page, "Link"), shared_text(page, "Code to embed it")
    page.keyboard.press("Escape")
    return {"page": page, "end": end, "moment": moment, "link": link, "code": code}


def test_a_link_opens_in_a_fresh_profile_at_the_same_moment(played, open_studio):
    """The first try is with a link that is cut short, which must not keep scripts out."""
    fragment = urlsplit(played["link"]).fragment
    page = open_studio(fragment[:60])
    page.evaluate("hash => location.hash = hash", fragment)
    expect(page.locator("#project-name")).not_to_be_empty()
    assert moment_of(page) == played["moment"]
    assert stored(page) == []

    page.evaluate("hash => location.hash = hash", OLD_LINK)
    expect(source(page)).to_contain_text("repeat ; é")
    report = moment_of(page)[0]
    assert (report["seed"], report["frames"], report["status"]) == (7, 40, "halted")

    page.evaluate("retrovm.open({'b.asm': 'no such words'}, 'b.asm').catch(() => {})")
    assert urlsplit(page.url).fragment == ""
    choose(page, "Download", "Recording", exact=False)
    expect(page.locator(".notice")).to_contain_text("the sources do not build")


def test_an_embed_shows_the_moment_and_touches_no_storage(played, chromium, tmp_path):
    import pages

    (tmp_path / "index.html").write_text(played["code"])
    with pages.serving(tmp_path) as url, chromium.new_context() as context:
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script("""for (const name of ["localStorage", "indexedDB", "caches"]) {
            Object.defineProperty(window, name, {get() { window.touched = name; }});
        }""")
        page = context.new_page()
        page.goto(url)
        embed = page.frames[1]
        assert urlsplit(embed.url).netloc != urlsplit(url).netloc
        wait_for_python(embed)
        assert moment_of(embed) == played["moment"]
        expect(embed.locator("#menus")).to_be_hidden()
        assert embed.evaluate("window.touched") is None


def test_the_downloads_run_by_the_commands_that_are_shown(played, open_page, tmp_path, monkeypatch):
    page, commands = played["page"], []
    for label in ("Zip for", "Recording of", "Page that"):
        with page.expect_download() as download:
            choose(page, "Download", label, exact=False)
        download.value.save_as(tmp_path / download.value.suggested_filename)
        commands.append(
            page.locator(".menu button", has_text=label).last.locator("small").text_content()
        )
    monkeypatch.chdir(tmp_path)
    run, replay = (shlex.split(command)[1:] for command in commands[:2])
    presses = "--press", "5:a", "--press", "10:right:30", "--touch", "10:20,30:3"
    pressed = cli(*run, "--json", "--seed", 5, *presses, "--frames", 60)
    for result in (pressed, cli(*replay, "--json")):
        report = json.loads(result.out)
        assert (report["frames"], report["cycles"]) == (60, played["end"]["cycles"])

    assert commands[2] == "Open pearls.html in a browser"
    exported = open_page(tmp_path / "pearls.html", "seed=5&paused")
    exported.evaluate(PLAY)
    assert exported.evaluate("retrovm.run(0).cycles") == played["end"]["cycles"]
