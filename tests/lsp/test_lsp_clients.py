"""The language server with editors that can do more or less, and with a disk that changes."""

import pytest
from PIL import Image

from support.lsp_client import MODERN, Client

ASSEMBLY = """\
.const SPEED = 3
.macro pair
    1 2
.endmacro
; Gives a * b, or <none>.
times: ( a b -- n )
    mul
.done:
    ret
main: 4.0 sys sqrt  SPEED times  pair
"""
CHANGED, CREATED, DELETED = 2, 1, 3


@pytest.fixture(scope="module")
def modern():
    with Client() as client:
        yield client


@pytest.fixture(scope="module")
def bare():
    with Client({}) as client:
        yield client


def answers(client, folder):
    """The prose of a hover, a completion and a signature."""
    path = folder / "game.asm"
    client.open(path, ASSEMBLY)
    client.ask("documentSymbol", path)  # This waits for the analysis.
    [completion] = client.ask("completion", path, 9, 18)["items"]
    [signature] = client.ask("signatureHelp", path, 9, 10)["signatures"]
    hover = client.ask("hover", path, 5, 1)["contents"]
    return hover, completion["documentation"], signature["documentation"]


def test_markdown_goes_to_an_editor_that_takes_it(modern, tmp_path):
    hover, *others = answers(modern, tmp_path)
    text = "```retrovm-asm\ntimes ( a b -- n )\n```\n\nGives a \\* b, or \\<none\\>."
    assert hover == {"kind": "markdown", "value": text}
    assert all(each["kind"] == "markdown" and "`" in each["value"] for each in others)


def test_any_other_editor_gets_plain_text(bare, tmp_path):
    hover, completion, signature = answers(bare, tmp_path)
    assert hover == {"kind": "plaintext", "value": "times ( a b -- n )\n\nGives a * b, or <none>."}
    assert completion.startswith("sys sqrt (") and "\n- " in signature
    assert "`" not in completion + signature


def test_each_feature_has_its_own_favourite_format(tmp_path):
    features = MODERN["textDocument"] | {"hover": {"contentFormat": ["plaintext", "markdown"]}}
    with Client({"textDocument": features}) as client:
        kinds = [prose["kind"] for prose in answers(client, tmp_path)]
    assert kinds == ["plaintext", "markdown", "markdown"]


def test_an_editor_that_claims_nothing_gets_the_first_protocol(bare, tmp_path):
    path = tmp_path / "game.asm"
    bare.open(path, ASSEMBLY)
    outline = bare.ask("documentSymbol", path)
    assert [(s["name"], s.get("containerName"), s["location"]["uri"]) for s in outline] == [
        (name, "times" if name == ".done" else None, path.as_uri())
        for name in ("SPEED", "pair", "times", ".done", "main")
    ]
    items = bare.ask("completion", path, 9, 6)["items"]
    assert {"SPEED", "pair"} <= {item["label"] for item in items}
    assert max(each["kind"] for each in outline + items) <= 18

    found = bare.ask("signatureHelp", path, 9, 10)
    assert found["activeParameter"] == found["signatures"][0]["activeParameter"] == 1
    assert bare.published and not any("version" in each for each in bare.published)
    assert bare.asked == []


def watched(client):
    return [
        watcher["globPattern"]
        for request in client.asked
        for registration in request["params"]["registrations"]
        if registration["method"] == "workspace/didChangeWatchedFiles"
        for watcher in registration["registerOptions"]["watchers"]
    ]


def problems_after(client, main, changed, change):
    events = [{"uri": changed.as_uri(), "type": change}]
    client.notify("workspace/didChangeWatchedFiles", {"changes": events})
    client.ask("documentSymbol", main)
    return client.diagnostics(main)


def write_picture(path):
    Image.new("RGB", (8, 8), "red").save(path)


def write_tileset(path):
    path.write_text('<tileset tilewidth="8" tileheight="8"><image source="../art.png"/></tileset>')


def write_map(path, tileset):
    path.write_text(
        '<map orientation="orthogonal" width="1" height="1" tilewidth="8" tileheight="8">'
        f'<tileset firstgid="1" source="{tileset}"/>'
        '<layer name="L" width="1" height="1"><data encoding="csv">1</data></layer></map>'
    )


@pytest.mark.parametrize(
    ("line", "name", "mend"),
    [
        ('.tiles art, "parts/a.png"', "a.png", write_picture),
        ('.map level, "level.tmx"', "a.tsx", write_tileset),
        ('.include "parts/a.asm"', "a.asm", lambda path: path.write_text("; Fine.")),
        ('data: .incbin "parts/a", 0, 9', "a", lambda path: path.write_bytes(bytes(9))),
    ],
)
def test_errors_follow_the_files_on_the_disk(modern, tmp_path, line, name, mend):
    main, part = tmp_path / "game.asm", tmp_path / "parts" / name
    write_picture(tmp_path / "art.png")
    write_map(tmp_path / "level.tmx", "parts/a.tsx")
    part.parent.mkdir()
    modern.open(main, f"main: halt\n{line}\n")
    assert modern.diagnostics(main)
    assert watched(modern)[0] == "**/*"
    assert {"baseUri": part.parent.as_uri(), "pattern": "*"} in watched(modern)

    mend(part)
    assert problems_after(modern, main, tmp_path / "notes.txt", CHANGED)
    assert problems_after(modern, main, part, CREATED) == []
    part.parent.rename(tmp_path / "moved")
    assert problems_after(modern, main, part.parent, DELETED)
    modern.close(main)


def test_saving_reads_the_disk_again_for_an_editor_that_cannot_watch(bare, tmp_path):
    main = tmp_path / "game.asm"
    bare.open(main, 'main: halt\n.tiles art, "a.png"\n')
    bare.ask("documentSymbol", main)
    assert bare.published[-1]["diagnostics"]
    write_picture(tmp_path / "a.png")
    bare.notify("textDocument/didSave", {"textDocument": {"uri": main.as_uri()}})
    bare.ask("documentSymbol", main)
    assert [p for p in bare.published if p["uri"] == main.as_uri()][-1]["diagnostics"] == []


@pytest.mark.parametrize("opened", ["game.asm", "own.asm"])
def test_answers_keep_the_editors_way_through_links(modern, tmp_path, opened):
    real, link, shared = tmp_path / "deep" / "real", tmp_path / "link", tmp_path / "shared"
    real.mkdir(parents=True)
    shared.mkdir()
    link.symlink_to(real)
    (real / "lib").symlink_to(shared)
    includes = '.include "own.asm"\n.include "lib/far.asm"\n.include "../up.asm"\n'
    (real / "game.asm").write_text(f"main: near halt\n{includes}")
    (real / "own.asm").write_text("near: ret\n")
    (shared / "far.asm").write_text("far: near oops ret\n")
    (real.parent / "up.asm").write_text("up: near ret\n")

    modern.open(link / opened)
    modern.diagnostics(link / opened)
    column = 7 if opened == "game.asm" else 0
    context = {"includeDeclaration": True}
    found = modern.ask("references", link / opened, 0, column, context=context)
    paths = [link / "game.asm", link / "own.asm", link / "lib/far.asm", real.parent / "up.asm"]
    expected = {path.as_uri() for path in paths}
    assert {place["uri"] for place in found} == expected
    assert set(modern.ask("rename", link / opened, 0, column, newName="n")["changes"]) == expected

    def with_problems():
        latest = {p["uri"]: p["diagnostics"] for p in modern.published if tmp_path.name in p["uri"]}
        return [uri for uri, problems in latest.items() if problems]

    assert with_problems() == [(link / "lib/far.asm").as_uri()]
    modern.close(link / opened)
    modern.open(tmp_path / "other.asm", "main: halt")
    modern.ask("documentSymbol", tmp_path / "other.asm")
    assert with_problems() == []
    modern.close(tmp_path / "other.asm")
