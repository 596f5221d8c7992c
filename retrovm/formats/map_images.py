"""The pixels of a Tiled map's tiles and image layers: cut out, flipped and tinted."""

from dataclasses import dataclass
from functools import cache

from retrovm.errors import RetroError
from retrovm.formats import png
from retrovm.formats.tiled import ACROSS, DIAGONAL, DOWN, GLOBAL_ID, NO_TINT, TiledMap
from retrovm.formats.tiled_tilesets import ImageFile, Tile, Tileset

Box = tuple[int, int, int, int]  # x, y, width and height


@dataclass(eq=False)
class MapImage:
    """A pixel is red, green and blue, each already multiplied by its alpha, and then the alpha."""

    width: int
    height: int
    rows: list[list[bytes]]


class MapImages:
    def __init__(self, tiled_map: TiledMap) -> None:
        self._map = tiled_map
        self._load = cache(lambda file: file.load(tiled_map.read_bytes))
        self.tile = cache(self._tile)

    def whole(self, file: ImageFile, tint: tuple[float, ...]) -> MapImage:
        picture = self._load(file)
        rows = self._rows(file, (0, 0, picture.width, picture.height), tint)
        return MapImage(picture.width, picture.height, rows)

    def _tile(self, value: int, tint: tuple[float, ...]) -> tuple[MapImage, int, int]:
        """The tile that a layer's value stands for, and its x and y from its place's corner."""
        number = (value & GLOBAL_ID) - 1
        tileset = self._map.tileset_of(number)
        tile_id = number - tileset.first
        file, box = self._source(tileset, tile_id)
        size = (
            (self._map.tile_width, self._map.tile_height) if tileset.is_scaled_to_grid else box[2:]
        )
        first_frame = tileset.tiles.get(tile_id, Tile({})).first_frame
        if first_frame is not None:
            file, box = self._source(tileset, first_frame)
        if box[2:] != size:
            raise RetroError(
                f"Tiled stretches it from {box[2]}x{box[3]} pixels to {size[0]}x{size[1]}; "
                f"resize it in {file.path}"
            )
        rows = self._rows(file, box, tint)
        if value & DIAGONAL:
            rows = [list(column) for column in zip(*rows, strict=True)]
        if value & ACROSS:
            rows = [row[::-1] for row in rows]
        if value & DOWN:
            rows = rows[::-1]
        x, y = tileset.offset
        # A tile stands on the bottom left corner of its place.
        return MapImage(len(rows[0]), len(rows), rows), x, y + self._map.tile_height - len(rows)

    def _source(self, tileset: Tileset, tile_id: int) -> tuple[ImageFile, Box]:
        if tileset.image:
            return tileset.image, _box_in_sheet(tileset, self._load(tileset.image), tile_id)
        tile = tileset.tiles.get(tile_id)
        if not tile or not tile.image:
            raise RetroError(f'"{tileset.name}" has no image for tile {tile_id}; erase the tile')
        picture = self._load(tile.image)
        x, y, width, height = tile.part or (0, 0, picture.width, picture.height)
        if not (0 <= x < x + width <= picture.width and 0 <= y < y + height <= picture.height):
            raise RetroError(f"its Image Rect is not inside {tile.image.path}; set that again")
        return tile.image, (x, y, width, height)

    def _rows(self, file: ImageFile, box: Box, tint: tuple[float, ...]) -> list[list[bytes]]:
        picture = self._load(file)
        left, top, width, height = box
        key = file.key_colour and file.key_colour + b"\xff"
        shown = cache(lambda pixel: bytes(4) if pixel == key else _tinted(pixel, tint))
        rows = (picture.rgba(left, y, width, 1) for y in range(top, top + height))
        return [[shown(row[at : at + 4]) for at in range(0, len(row), 4)] for row in rows]


def _box_in_sheet(tileset: Tileset, picture: png.Image, tile_id: int) -> Box:
    """Pixels that are left over at the right and the bottom belong to no tile."""
    width, height = tileset.tile_width, tileset.tile_height
    across = range(tileset.margin, picture.width - width + 1, width + tileset.spacing)
    down = range(tileset.margin, picture.height - height + 1, height + tileset.spacing)
    if not 0 <= tile_id < len(across) * len(down):
        raise RetroError(
            f'it is number {tile_id}, but "{tileset.name}" has only {len(across) * len(down)} '
            f"tiles of {width}x{height}, counted from 0; erase it, or enlarge the picture"
        )
    row, column = divmod(tile_id, len(across))
    if tileset.columns and divmod(tile_id, tileset.columns) != (row, column):
        raise RetroError(
            f'"{tileset.name}" was saved with {tileset.columns} columns of tiles, but its picture '
            f"now has {len(across)}; open the map in Tiled, let it adjust the tiles, and save"
        )
    return across[column], down[row], width, height


def _tinted(pixel: bytes, tint: tuple[float, ...]) -> bytes:
    alpha = pixel[3]
    levels = [_times(level, alpha) for level in pixel[:3]]
    if tint == NO_TINT:
        return bytes((*levels, alpha))
    *shares, fade = (int(255 * share + 0.5) for share in tint)
    # Tiled tints the pixel as it looks over white, and then gives it back its alpha.
    levels = [
        _times(_times(level + 255 - alpha, share), alpha)
        for level, share in zip(levels, shares, strict=True)
    ]
    return bytes(_times(level, fade) for level in (*levels, alpha))


def _times(level: int, share: int) -> int:
    """`share` is in 255ths."""
    return (level * share + 127) // 255
