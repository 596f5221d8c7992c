"""The Studio's Python is the desktop's machine: it builds the same ROMs, and runs them the same."""

import base64
import hashlib
import json
import subprocess
from pathlib import Path

import pytest
from build_studio import programs
from scripted_input import GENERAL_FRAMES, general_script, schedule

from retrovm import Machine, load
from retrovm.cli.outputs import result_of
from retrovm.host.program import open_program
from retrovm.native.pictures import compose_rgba
from retrovm.session.synth import Synth

from support import ROOT

PROGRAMS = [path for group, path in programs() if group != "lesson"]

PLAY = """async ([name, events, last]) => {
    const example = (await (await fetch("examples/index.json")).json()).find((e) => e.name == name);
    const files = {};
    for (const { path, isText } of example.files) {
        const response = await fetch(`examples/${name}/${path}`);
        files[path] = isText ? await response.text() : new Uint8Array(await response.arrayBuffer());
    }
    await retrovm.open(files, example.main);
    let frame = 0;
    for (const event of events) {
        await retrovm.run(event.frame - frame);
        frame = event.frame;
        if (event.button) await retrovm.press(event.button, event.frames);
        if (event.touch) await retrovm.touch(...event.touch, event.frames);
        if (event.text) await retrovm.type(event.text);
    }
    // A list of numbers this long would take seconds to cross from the browser.
    const asText = (bytes) => btoa(Array.from(bytes, (n) => String.fromCharCode(n)).join(""));
    const report = await retrovm.run(last - frame);
    return [report, asText(await retrovm.rom()), asText(await retrovm.pixels())];
}"""


@pytest.fixture(scope="module")
def page(open_shared_studio):
    return open_shared_studio("seed=1&paused")


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_a_program_is_built_and_run_as_on_the_desktop(page, path):
    events = sorted(general_script(), key=lambda event: event.frame)
    machine = load(path, seed=1)
    schedule(machine, events)
    expected = result_of(machine, machine.run(GENERAL_FRAMES))

    script = [path.stem, [event._asdict() for event in events], GENERAL_FRAMES]
    report, its_rom, pixels = page.evaluate(PLAY, script)
    assert base64.b64decode(its_rom) == machine.rom.to_bytes()
    assert report == {name: expected[name] for name in report}
    assert {"cycles", "frames", "top", "bottom"} <= report.keys()
    assert base64.b64decode(pixels) == compose_rgba(machine.memory)


def test_an_example_has_only_the_files_that_it_reads(studio_dist):
    folder = studio_dist / "examples" / "pearls"
    there = {path.name for path in (ROOT / "examples" / "pearls").iterdir() if path.is_file()}
    assert {path.name for path in folder.iterdir()} == there - {"test_pearls.py"}


def test_the_page_says_so_if_python_cannot_start(chromium, open_studio):
    with chromium.new_context() as context:
        context.route("**/python/package*", lambda route: route.fulfill(status=404))
        page = open_studio(context=context, wait=False)
        page.get_by_text("The Studio could not start").first.wait_for()


@pytest.fixture(scope="module")
def found(studio_dist):
    """What in_pyodide.py finds, when Node runs it on the Studio's own files."""
    here = Path(__file__).parent
    command = ["node", here / "in_pyodide.js", studio_dist / "python", here / "in_pyodide.py"]
    return json.loads(subprocess.check_output([*command, ROOT / "roms"]))


def played(name, frames):
    machine = Machine(open_program(name).rom, seed=1)
    machine.run(frames)
    return machine


def test_the_browser_runs_the_machine_as_webassembly(found):
    # Python still runs the services that need the host. Without the module, the share is 0.
    assert found["share of module"] > 0.95


def test_machines_that_take_turns_do_not_disturb_each_other(found):
    maze = played("maze", 0)
    for _ in range(30):
        maze.run(until="dig")
    firefly = played("firefly", 30)
    wanted = [[m.cycles, hashlib.sha256(m.memory.view).hexdigest()] for m in (maze, firefly)]
    assert found["after turns"] == wanted


def test_the_browser_mixes_the_same_sound(found):
    machine = played("firefly", 0)
    synth, sound = Synth(machine.memory), b""
    for _ in range(60):
        machine.run(1)
        sound += synth.frame_bytes()
    assert any(sound)
    assert found["sound"] == [True, hashlib.sha256(sound).hexdigest()]


def test_many_machines_cost_little_more_than_their_own_memory(found):
    assert found["instances for 40 machines"] == 0
    assert found["megabytes for 40 machines"] < 150
