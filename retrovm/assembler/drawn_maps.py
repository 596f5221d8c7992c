"""Reads the files of `.tiles` and `.map` into plain values, which need only be packed."""

from array import array
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from os.path import normpath
from pathlib import Path
from typing import NamedTuple, TypeVar

from retrovm.errors import RetroError
from retrovm.formats import map_drawing, png, tiled
from retrovm.formats.map_images import MapImages
from retrovm.formats.png import TILE_SIDE
from retrovm.formats.tile_packing import MAX_COLOURS, MAX_TILES, Cell, TileSet, colours_of
from retrovm.formats.tiled import NO_TILE, NO_TINT, TiledMap
from retrovm.formats.tiled_files import ReadBytes, errors_in
from retrovm.formats.tiled_tilesets import ImageFile, Tileset

Item = TypeVar("Item", bound=Hashable)


class SheetFile(NamedTuple):
    """What a `.tiles` line says."""

    name: str
    path: Path
    tile_width: int
    tile_height: int
    see_through: png.Colour | None

    @property
    def key_colour(self) -> bytes | None:
        return bytes(self.see_through) if self.see_through else None


class Sheet(NamedTuple):
    length: int  # in tiles of its own size
    tile_set: TileSet | None = None  # None if a screen cannot hold it whole
    palette: bytes = b""  # with the entries that it does not use, so that files can share it
    refusal: str = ""  # why a screen cannot


class MapPlace(NamedTuple):
    tile: int
    flags: frozenset[str]


class DrawnMap(NamedTuple):
    columns: int  # of cells
    rows: int
    tile_width: int
    tile_height: int
    place_columns: int
    place_rows: int
    different_cells: list[Cell]
    cells: Sequence[int]  # indices of those
    different_places: list[MapPlace]
    places: Sequence[int]  # indices of those
    flag_names: list[str]
    # The cells of each tile alone, for `set_map_tile`. None if the map cannot be changed so.
    choices: dict[MapPlace, list[Cell]] | None
    pictures: frozenset[str]  # Maps that are equal in this have the same tilesets.
    numbering: str  # In maps that are equal in this too, a number means the same tile.


def read_sheet(file: SheetFile, read_bytes: ReadBytes) -> Sheet:
    data, width, height = read_bytes(file.path), file.tile_width, file.tile_height
    image = png.read(data, str(file.path))
    if file.see_through:
        png.check_has(image, str(file.path), file.see_through)
    across, down = image.width // width, image.height // height
    if not across * down:
        raise RetroError(
            f"{file.path}: it is {image.width}x{image.height} pixels, "
            f"which is less than one tile of {width}x{height}"
        )
    count = across * width * down * height // TILE_SIDE**2
    if count > MAX_TILES:
        cause = f"it makes {count} tiles of 8x8, and a screen has room for {MAX_TILES}"
        return Sheet(across * down, refusal=f"{file.path}: {cause}")
    try:
        picture = png.decode(data, str(file.path), MAX_COLOURS + 1, file.see_through)
    except RetroError as error:
        return Sheet(across * down, refusal=str(error))
    starts = (
        (top + y) * picture.width + left + x
        for top in range(0, down * height, height)
        for left in range(0, across * width, width)
        for y in range(0, height, TILE_SIDE)
        for x in range(0, width, TILE_SIDE)
    )
    rows = range(0, TILE_SIDE * picture.width, picture.width)
    tiles = [b"".join(picture.pixels[at + y : at + y + TILE_SIDE] for y in rows) for at in starts]
    palette = picture.palette(MAX_COLOURS + 1)
    entries = [int.from_bytes(palette[at : at + 2], "little") for at in range(0, len(palette), 2)]
    return Sheet(across * down, TileSet(tiles, [entries[1 : max(map(max, tiles)) + 1]]), palette)


def read_map(
    path: Path, layer_names: Sequence[str], sheet: SheetFile | None, read_bytes: ReadBytes
) -> DrawnMap:
    tiled_map = _open(path, layer_names, sheet, read_bytes)
    # Even a picture that is not drawn belongs to the map, and is copied with the program.
    for picture in (image.path for each in tiled_map.tilesets for image in _images(each)):
        with suppress(RetroError):
            read_bytes(picture)
    if sheet:
        tile_layers = [layer.name for layer in tiled_map.layers if layer.kind == "tilelayer"]
        if len(tile_layers) == 1 and not layer_names:
            layer_names = [*filter(None, tile_layers)]
        _draw_from_sheet(tiled_map, layer_names, sheet)
    images = MapImages(tiled_map)
    drawing = map_drawing.draw(tiled_map, layer_names, images)
    different_cells, cells = _numbered(drawing.cells)
    for number, cell in enumerate(different_cells):
        if len(colours_of(cell)) > MAX_COLOURS:
            row, column = divmod(cells.index(number), drawing.columns)
            raise RetroError(
                f"{path}: the 8x8 pixels at {column * TILE_SIDE},{row * TILE_SIDE} have "
                f"{len(colours_of(cell))} colours, and there is room for {MAX_COLOURS}; "
                "use fewer there, or if layers are merged, give each a .map of its own"
            )

    properties = tiled_map.tile_properties()

    def place(stack: tuple[int, ...]) -> MapPlace:
        if not stack:
            return MapPlace(NO_TILE, frozenset())
        values = (item for number in stack for item in properties.get(number, {}).items())
        # With a sheet, a tile's number is its place in that sheet.
        first = tiled_map.tileset_of(stack[-1]).first if sheet else 0
        # A new property in Tiled is text, so "false" and "0" are often typed as that.
        flags = (name for name, on in values if on and str(on).lower() not in ("false", "0"))
        return MapPlace(stack[-1] - first, frozenset(map(str.lower, flags)))

    stacks, places = _numbered(drawing.places)
    choices = None
    if _is_on_grid(tiled_map, layer_names):
        choices = {
            place((number,)): map_drawing.draw_tile(tiled_map, number, images).cells
            for number in sorted({number for stack in stacks for number in stack})
            if _keeps_to_its_place(tiled_map, images, number)
        }
    grid = tiled_map.tile_width, tiled_map.tile_height
    tilesets = [(each.first, _pictures(each), *_cutting(each)) for each in tiled_map.tilesets]
    return DrawnMap(
        drawing.columns,
        drawing.rows,
        *grid,
        tiled_map.columns,
        tiled_map.rows,
        different_cells,
        cells,
        [place(stack) for stack in stacks],
        places,
        [*dict.fromkeys(name.lower() for each in properties.values() for name in each)],
        choices,
        pictures=frozenset(name for each in tiled_map.tilesets for name in _pictures(each)),
        numbering=repr((grid, tilesets, properties)),
    )


def _open(
    path: Path, layer_names: Sequence[str], sheet: SheetFile | None, read_bytes: ReadBytes
) -> TiledMap:
    if not tiled.is_csv(path, read_bytes):
        return tiled.read(path, read_bytes)
    if not sheet:
        raise RetroError(
            f"{path}: a CSV file names no tileset, so add the name of a .tiles after the file's"
        )
    if layer_names:
        raise RetroError(f"{path}: a CSV file is one layer, so leave out the layer's name")
    image = ImageFile(sheet.path, sheet.key_colour)
    return tiled.read_csv(path, read_bytes, image, sheet.tile_width, sheet.tile_height)


def _draw_from_sheet(tiled_map: TiledMap, layer_names: Sequence[str], sheet: SheetFile) -> None:
    """Check that each tileset in use is the sheet, and let it see through the same colour."""
    layers = map_drawing.chosen_layers(tiled_map, layer_names)
    numbers = {(value & tiled.GLOBAL_ID) - 1 for layer in layers for value in layer.tiles.values()}
    with errors_in(tiled_map.path):
        used = {tiled_map.tileset_of(number).first for number in numbers}
        for index, tileset in enumerate(tiled_map.tilesets):
            if tileset.first in used:
                image = _sheet_image(tileset, sheet, tiled_map.read_bytes)
                tiled_map.tilesets[index] = tileset._replace(image=image)


def _sheet_image(tileset: Tileset, sheet: SheetFile, read_bytes: ReadBytes) -> ImageFile:
    its, image = f'its tileset "{tileset.name}"', tileset.image
    mend = f"leave '{sheet.name}' out of the .map line"
    if image is None:
        raise RetroError(f"{its} is a collection of images, not {sheet.path.name}; {mend}")
    if not _look_alike(image, ImageFile(sheet.path), read_bytes):
        raise RetroError(f"{its} is {image.path}, a different picture from {sheet.path}; {mend}")
    width, height = tileset.tile_width, tileset.tile_height
    if (width, height) != (sheet.tile_width, sheet.tile_height):
        raise RetroError(
            f"{its} has tiles of {width}x{height}, but those of '{sheet.name}' are "
            f"{sheet.tile_width}x{sheet.tile_height}; end the .tiles line with {width}, {height}"
        )
    if image.key_colour and sheet.key_colour not in (None, image.key_colour):
        raise RetroError(
            f"{its} sees through #{image.key_colour.hex().upper()}, "
            f"and '{sheet.name}' through another colour; make them the same"
        )
    return image._replace(key_colour=image.key_colour or sheet.key_colour)


def _look_alike(first: ImageFile, second: ImageFile, read_bytes: ReadBytes) -> bool:
    a, b = first.load(read_bytes), second.load(read_bytes)
    if read_bytes(first.path) == read_bytes(second.path):
        return True
    whole = 0, 0, a.width, a.height
    return (a.width, a.height) == (b.width, b.height) and a.rgba(*whole) == b.rgba(*whole)


def _numbered(items: Iterable[Item]) -> tuple[list[Item], Sequence[int]]:
    """The different items, and for each of the given ones its index among those."""
    numbers: dict[Item, int] = {}
    indices = array("I", (numbers.setdefault(item, len(numbers)) for item in items))
    return list(numbers), indices


def _is_on_grid(tiled_map: TiledMap, layer_names: Sequence[str]) -> bool:
    """Whether each place is whole cells, which show a tile as it looks alone."""
    layers = map_drawing.chosen_layers(tiled_map, layer_names)
    return tiled_map.tile_width % TILE_SIDE == tiled_map.tile_height % TILE_SIDE == 0 and all(
        (layer.offset, layer.tint) == ((0, 0), NO_TINT) for layer in layers if layer.tiles
    )


def _keeps_to_its_place(tiled_map: TiledMap, images: MapImages, number: int) -> bool:
    image, x, y = images.tile(number + 1, NO_TINT)
    room_x, room_y = tiled_map.tile_width - image.width, tiled_map.tile_height - image.height
    return 0 <= x <= room_x and 0 <= y <= room_y


def _images(tileset: Tileset) -> list[ImageFile]:
    images = [tileset.image, *(tile.image for tile in tileset.tiles.values())]
    return [image for image in images if image]


def _pictures(tileset: Tileset) -> list[str]:
    return [normpath(image.path) for image in _images(tileset)]


def _cutting(tileset: Tileset) -> tuple[object, ...]:
    """What decides which pixels of the picture a tile has."""
    key_colour = tileset.image.key_colour if tileset.image else None
    return tileset.tile_width, tileset.tile_height, tileset.margin, tileset.spacing, key_colour
