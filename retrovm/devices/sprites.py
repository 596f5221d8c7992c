"""A hundred sprites for each screen, which move, turn, grow and animate by themselves.

Where it differs from the handheld:
- A timed move or scaling rounds each step, so it can lag on the way.
- Places and home points are not cut to 16 and 8 bits.
- A turn from 0 to 360 degrees goes all the way round. There it goes nowhere.
- A new character starts an animation again, and `read_sprite` gives the animation's picture and
  whole degrees and per cent.

BASIC uses the services of basic_sprites.py, which follow the handheld in these.
"""

from retrovm.devices.base import ILLEGAL, Device, Layout, Record, approach, must_be, service, within
from retrovm.errors import Fault
from retrovm.isa import wrap
from retrovm.memory import Memory

COUNT = 100
TURNABLE = 32
SIDES = (8, 16, 32, 64)
SIZES = "8, 16 or 32 each way, or else 32x64, 64x32 or 64x64"
SCREEN_NAMES = ("upper", "lower")
LAST_CHARACTER = (511, 117)  # for each screen
MAX_PERCENT = 200
VARIABLE_BYTES = 32  # for each sprite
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


class Course(Record):
    move_frames: int
    x: int
    y: int
    scale_frames: int
    scale: int


class OlderScale(Record):
    frame_plus_one: int
    scale: int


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
    "sprite_variables", 2 * COUNT * VARIABLE_BYTES, "Eight cells for each, free for any use"
)
COURSES = LAYOUT.records(
    "sprite_courses",
    Course,
    2 * COUNT,
    "For each: how long its `glide_sprite` and `zoom_sprite` take, or 0, and where they began",
)
OLDER_SCALES = LAYOUT.records(
    "sprite_older_scales",
    OlderScale,
    2 * COUNT,
    "For each: when `rezoom_sprite` scaled it at once, or 0, and its scale before that frame",
)

# What the arguments of several services mean.
ANY_ID = {"id": "a sprite, 0-99"}
ID = {"id": "a sprite that has been set, 0-99"}
TURNABLE_ID = {"id": "a sprite that has been set, 0-31"}
CHARACTER = {"character": "0-511, or 0-117 on the lower screen"}
LOOK = CHARACTER | {
    "palette": "a sub-palette, 0-15",
    "across down": "1 to flip it that way, or else 0",
    "depth": "0 is before the text, 1 before map 0, 2 before map 1, and 3 behind both",
}
DURATION = {"frames": "how long it takes, or 0 for at once"}
MOVE = ID | DURATION | {"x y": "pixels from the screen's top left corner"}
HOME = ID | {"x y": "pixels from the picture's top left corner"}
TURN = (
    TURNABLE_ID
    | DURATION
    | {
        "degrees": "the angle to reach, clockwise",
        "direction": "1 or 0 to turn clockwise, or -1 the other way",
    }
)
ANIMATION = ID | {
    "pictures": "how many, or 0 to stop",
    "frames": "how long each is shown, or 0 to stop",
    "loops": "how many times, or 0 for ever",
}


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
        return Sprite.at(
            self.memory, TABLE, self.screen * COUNT + within(number, 0, COUNT - 1, name="id")
        )

    def sprite(self, number: int) -> Sprite:
        sprite = self.slot(number)
        if not sprite.active:
            raise Fault(
                ILLEGAL,
                must_be(
                    "id",
                    number,
                    f"a sprite that has been set on the {SCREEN_NAMES[self.screen]} screen",
                ),
            )
        return sprite

    def course(self, number: int) -> Course:
        """For a number that has been checked."""
        return Course.at(self.memory, COURSES, self.screen * COUNT + number)

    def older_scale(self, number: int) -> OlderScale:
        """For a number that has been checked."""
        return OlderScale.at(self.memory, OLDER_SCALES, self.screen * COUNT + number)


class Sprites(SpriteDevice):
    """Sprites"""

    layout = LAYOUT
    is_translated = True

    def end_frame(self) -> None:
        if not self.memory.get(RUNNING):
            return
        count = 0
        for index in range(2 * COUNT):
            sprite = Sprite.at(self.memory, TABLE, index)
            if sprite.running:
                _advance(sprite, Course.at(self.memory, COURSES, index))
                count += 1
        self.memory.set(RUNNING, count)

    @service(
        "id character palette across down depth width height --",
        arguments=ANY_ID | LOOK | {"width height": f"pixels: {SIZES}"},
    )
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
        """Make a sprite anew, at 0,0. Character c starts at tile 4c."""
        sprite = self.slot(number)
        self._check_look(character, palette, across, down, depth)
        is_too_thin = max(width, height) == 64 and min(width, height) < 32
        if width not in SIDES or height not in SIDES or is_too_thin:
            raise Fault(ILLEGAL, must_be("width x height", f"{width}x{height}", SIZES))
        self.clear_sprites(number, number)
        sprite.character, sprite.palette, sprite.depth = character, palette, depth
        sprite.flip_across, sprite.flip_down = across, down
        sprite.active, sprite.width, sprite.height = 1, width, height
        sprite.scale, sprite.group = 100 << 12, 255

    @service(
        "first last --",
        arguments={"first": "a sprite, 0-99", "last": "from `first` to 99, and included"},
    )
    def clear_sprites(self, first: int, last: int) -> None:
        """Remove those sprites."""
        within(first, 0, COUNT - 1, name="first")
        within(last, first, COUNT - 1, name="last")
        index, count = self.screen * COUNT + first, last - first + 1
        self.memory.fill(TABLE + index * Sprite.size(), count * Sprite.size(), 0)
        self.memory.fill(VARIABLES + index * VARIABLE_BYTES, count * VARIABLE_BYTES, 0)
        self.memory.fill(OLDER_SCALES + index * OlderScale.size(), count * OlderScale.size(), 0)

    @service("id character --", arguments=ID | CHARACTER)
    def set_character(self, number: int, character: int) -> None:
        """Change its picture. An animation starts again from there."""
        sprite = self.sprite(number)
        sprite.character = sprite.first_picture = within(
            character, 0, LAST_CHARACTER[self.screen], name="character"
        )
        sprite.age = 0

    @service("id character palette across down depth --", arguments=ID | LOOK)
    def set_look(
        self, number: int, character: int, palette: int, across: int, down: int, depth: int
    ) -> None:
        """Change its picture, sub-palette, flips and depth."""
        sprite = self.sprite(number)
        self._check_look(character, palette, across, down, depth)
        sprite.palette, sprite.depth = palette, depth
        sprite.flip_across, sprite.flip_down = across, down
        self.set_character(number, character)

    @service("id x y --", arguments=HOME)
    def set_home(self, number: int, x: int, y: int) -> None:
        """The point of its picture that is at its place, and about which it turns and grows."""
        sprite = self.sprite(number)
        sprite.home_x, sprite.home_y = x, y

    @service("id x y frames --", arguments=MOVE)
    def move_sprite(self, number: int, x: int, y: int, frames: int) -> None:
        """Move it, at once or over some frames."""
        sprite = self.sprite(number)
        sprite.move_frames = within(frames, 0, name="frames")
        self._set_running(sprite, MOVING, frames > 0)
        self.course(number).move_frames = 0
        sprite.to_x, sprite.to_y = x << 12, y << 12
        if not frames:
            sprite.x, sprite.y = sprite.to_x, sprite.to_y

    @service("id degrees frames direction --", arguments=TURN)
    def turn_sprite(self, number: int, degrees: int, frames: int, direction: int) -> None:
        """Turn it, at once or over some frames."""
        sprite = self.sprite(within(number, 0, TURNABLE - 1, name="id"))
        direction = -1 if within(direction, -1, 1, name="direction") < 0 else 1
        sprite.turn_frames = within(frames, 0, name="frames")
        self._set_running(sprite, TURNING, frames > 0)
        sprite.angle = (sprite.angle if frames else degrees << 12) % FULL_TURN
        turn = ((degrees << 12) - sprite.angle) * direction
        if turn < 0:
            turn = FULL_TURN - (-turn) % FULL_TURN  # the same angle, by going forwards
        sprite.to_angle = sprite.angle + turn * direction

    @service("id percent frames --", arguments=TURNABLE_ID | DURATION | {"percent": "0-200"})
    def scale_sprite(self, number: int, percent: int, frames: int) -> None:
        """Scale it, at once or over some frames."""
        sprite = self.sprite(within(number, 0, TURNABLE - 1, name="id"))
        scale = within(percent, 0, MAX_PERCENT, name="percent") << 12
        sprite.scale_frames, sprite.to_scale = within(frames, 0, name="frames"), scale
        self._set_running(sprite, SCALING, frames > 0)
        self.course(number).scale_frames = 0
        self.older_scale(number).frame_plus_one = 0
        if not frames:
            sprite.scale = scale

    @service("id pictures frames loops --", arguments=ANIMATION)
    def animate(self, number: int, pictures: int, frames: int, loops: int) -> None:
        """Show that many pictures in turn, each for some frames. 0 loops is for ever."""
        sprite = self.sprite(number)
        within(pictures, 0, name="pictures")
        within(frames, 0, name="frames")
        within(loops, 0, name="loops")
        if not sprite.running & ANIMATED:
            sprite.first_picture = sprite.character
        self._set_running(sprite, ANIMATED, pictures > 0 and frames > 0)
        sprite.pictures, sprite.picture_frames, sprite.loops = pictures, frames, loops
        sprite.character, sprite.age = sprite.first_picture, 0

    @service("id -- x y degrees percent character", arguments=ID)
    def read_sprite(self, number: int) -> tuple[int, int, int, int, int]:
        """Where and how it is now."""
        sprite = self.sprite(number)
        degrees = (sprite.angle % FULL_TURN) >> 12
        return sprite.x >> 12, sprite.y >> 12, degrees, sprite.scale >> 12, sprite.character

    def _check_look(self, character: int, palette: int, across: int, down: int, depth: int) -> None:
        within(character, 0, LAST_CHARACTER[self.screen], name="character")
        within(palette, 0, 15, name="palette")
        within(across, 0, 1, name="across")
        within(down, 0, 1, name="down")
        within(depth, 0, 3, name="depth")

    def _set_running(self, sprite: Sprite, change: int, is_running: bool) -> None:
        if is_running:
            sprite.running |= change
            self.memory.set(RUNNING, 1)
        else:
            sprite.running &= ~change


def _advance(sprite: Sprite, course: Course) -> None:
    """Take one frame's step of each change that is under way."""
    running = 0
    if sprite.move_frames > 0:
        sprite.x = _step(course.x, sprite.x, sprite.to_x, sprite.move_frames, course.move_frames)
        sprite.y = _step(course.y, sprite.y, sprite.to_y, sprite.move_frames, course.move_frames)
        sprite.move_frames -= 1
        if sprite.move_frames:
            running |= MOVING
    if sprite.turn_frames > 0:
        sprite.angle = approach(sprite.angle, sprite.to_angle, sprite.turn_frames)
        sprite.turn_frames -= 1
        if sprite.turn_frames:
            running |= TURNING
    if sprite.scale_frames > 0:
        sprite.scale = _step(
            course.scale, sprite.scale, sprite.to_scale, sprite.scale_frames, course.scale_frames
        )
        sprite.scale_frames -= 1
        if sprite.scale_frames:
            running |= SCALING
    if sprite.running & ANIMATED and sprite.pictures > 0 and sprite.picture_frames > 0:
        sprite.age += 1
        loop, picture = divmod(sprite.age // sprite.picture_frames, sprite.pictures)
        if not sprite.loops or loop < sprite.loops:
            sprite.character = sprite.first_picture + picture * _characters_in(sprite)
            running |= ANIMATED
    sprite.running = running


def _step(start: int, value: int, target: int, frames_left: int, frames: int) -> int:
    """The next value. Where the whole course is known, rounding does not build up along it."""
    if frames < frames_left:
        return approach(value, target, frames_left)
    return start + (target - start) * (frames - frames_left + 1) // frames


def _characters_in(sprite: Sprite) -> int:
    """How many characters one picture takes up. It is a cell, whatever sides a ROM has stored."""
    return wrap(max(1, sprite.width * sprite.height // 256))
