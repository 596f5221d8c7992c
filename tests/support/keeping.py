"""Makes the Studio's links without the Studio, and works its menus."""

import base64
import gzip
import json

# Python never starts in such a page, which saves the seconds that it takes.
NO_PYTHON = "window.Worker = class extends EventTarget { postMessage() {} };"


def payload(**changes):
    files = [{"path": "a.asm", "text": "6 7 mul"}]
    fields = {"version": 1, "name": "Theirs", "main": "a.asm", "files": files, "run": None}
    return gzip.compress(json.dumps(fields | changes).encode(), mtime=0)


def link_of(data):
    return "link=" + base64.urlsafe_b64encode(data).decode().rstrip("=")


def link_to(**changes):
    return link_of(payload(**changes))


def source(page):
    return page.locator("#source .cm-content")


def type_first(page, text):
    source(page).filter(has_text=" ").focus()
    page.keyboard.press("Control+Home")
    page.keyboard.type(text)


def choose(page, menu, item, exact=True):
    page.locator("#project-name:not(:empty)").wait_for()
    page.locator("#menus").get_by_role("button", name=menu, exact=True).click()
    page.get_by_role("menuitem", name=item, exact=exact).click()


def stored(page):
    records = page.evaluate("({...localStorage})")
    return [json.loads(records[key]) for key in records if key.startswith("retrovm.project.")]
