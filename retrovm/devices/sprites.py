"""A hundred sprites for each screen, which move, turn, grow and animate by themselves."""

from retrovm.common.errors import Fault
from retrovm.devices.base import ILLEGAL, Device, Layout, Record, approach, service, within
from retrovm.isa import quotient
from retrovm.memory import Memory

COUNT = 100
TURNABLE = 32
SIDES = (8, 16, 32, 64)
LAST_CHARACTER = (511, 117)  # for each screen
MAX_PERCENT = 200
FULL_TURN = 360 << 12
MOVING, TURNING, SCALING, ANIMATED = 1, 2, 4, 8


class Sprite(Record):
    active: int
    running: int
    character: int
    palette: int
    flip_across: int
    flip_down: int
    depth: int
    width: int
    height: int
    home_x: int
    home_y: int
    x: int
    y: int
    angle: int
    scale: int
    to_x: int
    to_y: int
    to_angle: int
    to_scale: int
    move_frames: int
    turn_frames: int
    scale_frames: int
    first_picture: int
    pictures: int
    picture_frames: int
    loops: int
    age: int
    has_box: int
    box_x: int
    box_y: int
    box_width: int
    box_height: int
    box_scales: int
    group: int
    has_velocity: int
    velocity_x: int
    velocity_y: int


LAYOUT = Layout(0x4000)
SCREEN = LAYOUT.register("sprite_screen", "The screen that the services work on")
RUNNING = LAYOUT.register("sprites_running", "Whether any sprite changes by itself")
TABLE = LAYOUT.records(
    "sprites",
    Sprite,
    2 * COUNT,
    "100 for each screen. Places, angles (degrees), scales (per cent) and velocities are 20.12",
)
VARIABLES = LAYOUT.area(
    "sprite_variables", 2 * COUNT * 32, "Eight cells for each, free for any use"
)


def with_field_set(memory: Memory, screen: int, field: str) -> list[tuple[int, Sprite]]:
    """A screen's sprites whose field is not 0, by number. Far quicker than looking at each."""
    start = TABLE + screen * COUNT * Sprite.size()
    cells = memory.view[start : start + COUNT * Sprite.size()].cast("i")
    flags = cells[getattr(Sprite, field).offset // 4 :: Sprite.size() // 4].tolist()
    return [(n, Sprite.at(memory, start, n)) for n, flag in enumerate(flags) if flag]


class SpriteDevice(Device):
    @property
    def screen(self) -> int:
        return self.memory.get(SCREEN) & 1

    def slot(self, number: int) -> Sprite:
        return Sprite.at(self.memory, TABLE, self.screen * COUNT + within(number, 0, COUNT - 1))

    def sprite(self, number: int) -> Sprite:
        if not (sprite := self.slot(number)).active:
            raise Fault(ILLEGAL)
        return sprite


class Sprites(SpriteDevice):
    """Sprites"""

    layout = LAYOUT

    def end_frame(self) -> None:
        if self.memory.get(RUNNING):
            running = [
                s for screen in (0, 1) for _, s in with_field_set(self.memory, screen, "running")
            ]
            for sprite in running:
                _advance(sprite)
            self.memory.set(RUNNING, len(running))

    @service("id character palette across down depth width height --")
    def set_sprite(
        self,
        number: int,
        character: int,
        palette: int,
        across: int,
        down: int,
        depth: int,
        width: int,
        height: int,
    ) -> None:
        """Make a sprite anew, at 0,0. Character c starts at tile 4c; sides are 8, 16, 32 or 64."""
        sprite, look = self.slot(number), self._look(character, palette, across, down, depth)
        if (
            width not in SIDES
            or height not in SIDES
            or sorted((width, height)) in ([8, 64], [16, 64])
        ):
            raise Fault(ILLEGAL)
        self.clear_sprites(number, number)
        sprite.character, sprite.palette, sprite.flip_across, sprite.flip_down, sprite.depth = look
        sprite.active, sprite.width, sprite.height = 1, width, height
        sprite.scale, sprite.group = 100 << 12, 255

    @service("first last --")
    def clear_sprites(self, first: int, last: int) -> None:
        """Remove those sprites."""
        count = within(last, within(first, 0, COUNT - 1), COUNT - 1) - first + 1
        index = self.screen * COUNT + first
        self.memory.write(TABLE + index * Sprite.size(), bytes(count * Sprite.size()))
        self.memory.write(VARIABLES + index * 32, bytes(count * 32))

    @service("id character --")
    def set_character(self, number: int, character: int) -> None:
        """Change its picture. An animation starts again from there."""
        sprite = self.sprite(number)
        sprite.character = sprite.first_picture = within(character, 0, LAST_CHARACTER[self.screen])
        sprite.age = 0

    @service("id character palette across down depth --")
    def set_look(
        self, number: int, character: int, palette: int, across: int, down: int, depth: int
    ) -> None:
        """Also its sub-palette, flips and depth: 0 is before the text, 1 before the maps."""
        sprite, look = self.sprite(number), self._look(character, palette, across, down, depth)
        _, sprite.palette, sprite.flip_across, sprite.flip_down, sprite.depth = look
        self.set_character(number, character)

    @service("id x y --")
    def set_home(self, number: int, x: int, y: int) -> None:
        """The point of its picture that is at its place, and about which it turns and grows."""
        sprite = self.sprite(number)
        sprite.home_x, sprite.home_y = x, y

    @service("id x y frames --")
    def move_sprite(self, number: int, x: int, y: int, frames: int) -> None:
        """Move it, at once or over some frames."""
        sprite = self.sprite(number)
        sprite.move_frames = self._start(sprite, MOVING, frames)
        sprite.to_x, sprite.to_y = x << 12, y << 12
        if not frames:
            sprite.x, sprite.y = sprite.to_x, sprite.to_y

    @service("id degrees frames direction --")
    def turn_sprite(self, number: int, degrees: int, frames: int, direction: int) -> None:
        """Likewise turn sprite 0-31, clockwise for direction 1 and the other way for -1."""
        sprite, direction = (
            self.sprite(within(number, 0, TURNABLE - 1)),
            within(direction, -1, 1) or 1,
        )
        sprite.turn_frames = self._start(sprite, TURNING, frames)
        sprite.angle = (sprite.angle if frames else degrees << 12) % FULL_TURN
        turn = ((degrees << 12) - sprite.angle) * direction
        if turn < 0:
            turn = turn % FULL_TURN or FULL_TURN
        sprite.to_angle = sprite.angle + turn * direction

    @service("id percent frames --")
    def scale_sprite(self, number: int, percent: int, frames: int) -> None:
        """Likewise scale sprite 0-31, to 200 per cent at most."""
        sprite = self.sprite(within(number, 0, TURNABLE - 1))
        scale = within(percent, 0, MAX_PERCENT) << 12
        sprite.scale_frames, sprite.to_scale = self._start(sprite, SCALING, frames), scale
        if not frames:
            sprite.scale = scale

    @service("id pictures frames loops --")
    def animate(self, number: int, pictures: int, frames: int, loops: int) -> None:
        """Show that many pictures in turn, each for some frames. 0 loops is for ever."""
        sprite, _ = self.sprite(number), within(min(pictures, frames, loops), 0)
        if not sprite.running & ANIMATED:
            sprite.first_picture = sprite.character
        self._start(sprite, ANIMATED, pictures and frames)
        sprite.pictures, sprite.picture_frames, sprite.loops = pictures, frames, loops
        sprite.character, sprite.age = sprite.first_picture, 0

    @service("id -- x y degrees percent character")
    def read_sprite(self, number: int) -> tuple[int, ...]:
        """Where and how it is now."""
        s = self.sprite(number)
        return s.x >> 12, s.y >> 12, s.angle % FULL_TURN >> 12, s.scale >> 12, s.character

    def _look(self, character: int, *rest: int) -> list[int]:
        limits = (LAST_CHARACTER[self.screen], 15, 1, 1, 3)
        return [
            within(value, 0, limit) for value, limit in zip((character, *rest), limits, strict=True)
        ]

    def _start(self, sprite: Sprite, change: int, frames: int) -> int:
        if within(frames, 0):
            sprite.running |= change
            self.memory.set(RUNNING, 1)
        else:
            sprite.running &= ~change
        return frames


def _advance(s: Sprite) -> None:
    running = 0
    if s.move_frames > 0:
        s.x, s.y = approach(s.x, s.to_x, s.move_frames), approach(s.y, s.to_y, s.move_frames)
        s.move_frames -= 1
        running |= s.move_frames and MOVING
    if s.turn_frames > 0:
        s.angle = approach(s.angle, s.to_angle, s.turn_frames)
        s.turn_frames -= 1
        running |= s.turn_frames and TURNING
    if s.scale_frames > 0:
        s.scale = approach(s.scale, s.to_scale, s.scale_frames)
        s.scale_frames -= 1
        running |= s.scale_frames and SCALING
    if s.running & ANIMATED and s.pictures > 0 and s.picture_frames > 0:
        s.age += 1
        loop, picture = divmod(s.age // s.picture_frames, s.pictures)
        if not s.loops or loop < s.loops:
            s.character = s.first_picture + picture * max(1, quotient(s.width * s.height, 256))
            running |= ANIMATED
    s.running = running
