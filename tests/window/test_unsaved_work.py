"""Every way out of the prompt's window asks before it drops text that no file holds."""

import pytest

from support.screens import enter, wait_for_row

# No window manager is at hand, so each line of input is posted as the event that it would send.
# The question is printed too, and stays for as long as a slow computer needs.
SCRIPT = """if True:
    import sys, threading
    from retrovm import window
    from retrovm.cli.main import retrovm
    def post_events(target):
        from pyglet import app
        for name, *paths in map(str.split, sys.stdin):
            app.platform_event_loop.post_event(target, name, *([0, 0, paths] if paths else []))
    def open_console(*arguments, open_console=window.open_console):
        from pyglet import app
        console = open_console(*arguments)
        def notify(text, seconds=3, notify=console.messages.notify):
            if "not saved" in text:
                seconds = 600
                print("asked", flush=True)
            elif "cannot open" in text:
                print("refused", flush=True)
            notify(text, seconds)
        console.messages.notify = notify
        threading.Thread(target=post_events, args=[*app.windows], daemon=True).start()
        return console
    window.open_console = open_console
    sys.exit(retrovm())"""


def escape(app):
    app.xdotool("key", "Escape")


def close(app):
    print("on_close", file=app.process.stdin, flush=True)


def drop(app):
    print("on_file_drop games/other.bas", file=app.process.stdin, flush=True)


@pytest.fixture
def with_unsaved_work(launch, tmp_path):
    """Opens a program or its folder's menu, and joins two listings at the prompt."""
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "first.bas").write_text('PRINT "STOPPING"\nSTOP\n')
    (tmp_path / "games" / "other.bas").write_text('PRINT "ANOTHER"\n')

    def start(name):
        app = launch("-c", SCRIPT, name).opened()
        if name == "games":
            app.xdotool("key", "Return")
        wait_for_row(app, "STOPPING")
        app.xdotool("key", "Insert")
        wait_for_row(app, "BREAK in 2")
        enter(app, 'append"other":?11*11', "121")
        return app

    return start


def test_the_prompt_of_a_dropped_file_loads_from_its_own_folder(launch, tmp_path):
    for folder in ("games", "listed"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "other.bas").write_text(f'PRINT "IN {folder.upper()}"\nWAIT 9999')
    (tmp_path / "listed" / "second.bas").write_text("END")
    app = launch("-c", SCRIPT, "listed").opened()
    drop(app)
    wait_for_row(app, "IN GAMES")
    app.xdotool("key", "Insert")
    wait_for_row(app, "BREAK in 2")
    enter(app, 'load"other"\ncls:list 1', "1 PRINT")
    enter(app, "cls:run", "IN GAMES")


def assert_it_left(app, name, way):
    if way is drop or name == "games":
        title = "other - retrovm" if way is drop else "menu - retrovm"
        app.wait(lambda: app.xdotool("getwindowname", app.window).lower() == title)
        close(app)
    app.process.wait(20)
    assert app.process.returncode == 0


WAYS_OUT = [*(("games/first.bas", way) for way in (escape, close, drop)), ("games", escape)]


@pytest.mark.parametrize(("name", "way"), WAYS_OUT)
def test_the_first_try_asks_and_the_second_leaves(with_unsaved_work, tmp_path, name, way):
    app = with_unsaved_work(name)
    way(app)
    assert app.process.stdout.readline() == "asked\n"
    app.xdotool("type", 'save"mem:alive"\n')
    app.wait(lambda: any(tmp_path.rglob("MEM_ALIVE.PTC")))
    way(app)
    assert_it_left(app, name, way)


@pytest.mark.parametrize(("name", "way"), WAYS_OUT)
def test_after_save_nothing_is_asked(with_unsaved_work, name, way):
    app = with_unsaved_work(name)
    enter(app, 'save"both":?12*12', "144")
    way(app)
    assert_it_left(app, name, way)
    assert app.process.stdout.read() == ""


def test_a_window_that_opens_no_dropped_file_does_not_ask(launch, tmp_path):
    (tmp_path / "a.bas").write_text("?1\n")
    app = launch("-c", SCRIPT, "basic").opened()
    wait_for_row(app, "READY")
    enter(app, 'append"a":append"a":?11*11', "121")
    drop(app)
    assert app.process.stdout.readline() == "refused\n"
