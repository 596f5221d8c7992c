"""Whether sprites' boxes overlap at some moment of the coming frame.

Where it differs from the handheld:
- A sprite that has not been set hits nothing. There, to test it is an Illegal function call.
- What it reports as the place and time of a hit is not documented, so ours are a guess.
"""

from typing import NamedTuple

from retrovm.devices.base import OUT_OF_RANGE, Layout, decimal, must_be, service, within
from retrovm.devices.sprites import ANY_ID, COUNT, ID, TABLE, Sprite, SpriteDevice
from retrovm.errors import Fault

MAX_VELOCITY = 16 << 12

LAYOUT = Layout(0x3F00)
HIT_SPRITE = LAYOUT.register("hit_sprite", "The other sprite of the latest hit")
HIT_X = LAYOUT.register("hit_x", "Where the tested sprite is at that moment, in 20.12")
HIT_Y = LAYOUT.register("hit_y", "Likewise")
HIT_TIME = LAYOUT.register("hit_time", "That moment, from 0 to 4096 through the frame")


class Extent(NamedTuple):
    """A box along one axis, in 20.12."""

    start: int
    size: int
    velocity: int


class HitBox(NamedTuple):
    x: Extent
    y: Extent


class Moment(NamedTuple):
    """An exact fraction of the frame, from 0 to 1. Its parts take up to 34 bits."""

    numerator: int
    denominator: int

    def share_of(self, whole: int) -> tuple[int, int]:
        """`divmod(whole * numerator, denominator)`, in two halves so as to stay within 64 bits."""
        high, carried = divmod((whole >> 16) * self.numerator, self.denominator)
        rest = (carried << 16) + (whole & 0xFFFF) * self.numerator
        low, remainder = divmod(rest, self.denominator)
        return (high << 16) + low, remainder

    def is_before(self, other: "Moment") -> bool:
        share, _ = self.share_of(other.denominator)
        return share < other.numerator


class Collisions(SpriteDevice):
    """Collisions"""

    layout = LAYOUT
    is_translated = True

    @service(
        "id x y width height scales group --",
        arguments=ID
        | {
            "x y": "the box's top left corner, -128 to 127 pixels from the sprite's place",
            "width height": "0-255 pixels",
            "scales": "1 if the box grows with the sprite, or else 0",
            "group": "0-255, a bit for each group that it is in",
        },
    )
    def set_hit_box(
        self, number: int, x: int, y: int, width: int, height: int, scales: int, group: int
    ) -> None:
        """A box from its place, instead of its whole picture. Only groups that share a bit hit."""
        sprite = self.sprite(number)
        within(x, -128, 127, name="x")
        within(y, -128, 127, name="y")
        within(width, 0, 255, name="width")
        within(height, 0, 255, name="height")
        within(scales, 0, 1, name="scales")
        within(group, 0, 255, name="group")
        sprite.has_box, sprite.box_scales, sprite.group = 1, scales, group
        sprite.box_x, sprite.box_y, sprite.box_width, sprite.box_height = x, y, width, height

    @service(
        "id dx dy is_set --",
        arguments=ID
        | {
            "dx dy": "-16 to 16 pixels a frame, in 20.12",
            "is_set": "0 to go back to the velocity of a timed move",
        },
    )
    def set_hit_velocity(self, number: int, dx: int, dy: int, is_set: int) -> None:
        """In 20.12 pixels a frame. Unless it is set, that of a timed move is used."""
        sprite = self.sprite(number)
        if max(abs(dx), abs(dy)) > MAX_VELOCITY:
            raise Fault(
                OUT_OF_RANGE,
                must_be("dx, dy", f"{decimal(dx)}, {decimal(dy)}", "from -16 to 16 pixels a frame"),
            )
        sprite.velocity_x, sprite.velocity_y, sprite.has_velocity = dx, dy, is_set

    @service(
        "id first last -- flag",
        cycles=100,
        arguments=ANY_ID | {"first last": "the sprites to try, 0-99, both included"},
    )
    def hits_sprites(self, number: int, first: int, last: int) -> int:
        """Does it hit any of those? The lowest goes to `hit_sprite`."""
        sprite = self.slot(number)
        within(first, 0, COUNT - 1, name="first")
        within(last, 0, COUNT - 1, name="last")
        if not sprite.active:
            return 0
        own, group = _box(sprite), sprite.group
        table = TABLE + self.screen * COUNT * Sprite.size()
        for index in range(first, last + 1):
            other = Sprite.at(self.memory, table, index)
            if other.active and other.group & group and index != number:
                box = _box(other)
                if _meet(own.x, box.x) and _meet(own.y, box.y) and self._hits(sprite, own, box):
                    self.memory.set(HIT_SPRITE, index)
                    return 1
        return 0

    @service(
        "id x y width height dx dy -- flag",
        arguments=ANY_ID
        | {
            "x y": "the rectangle's top left corner, in pixels",
            "width height": "pixels",
            "dx dy": "its velocity in pixels a frame, in 20.12",
        },
    )
    def hits_box(
        self, number: int, x: int, y: int, width: int, height: int, dx: int, dy: int
    ) -> int:
        """Does it hit a rectangle, whose velocity is in 20.12?"""
        sprite = self.slot(number)
        if not sprite.active:
            return 0
        own, box = (
            _box(sprite),
            HitBox(Extent(x << 12, width << 12, dx), Extent(y << 12, height << 12, dy)),
        )
        return int(_meet(own.x, box.x) and _meet(own.y, box.y) and self._hits(sprite, own, box))

    def _hits(self, sprite: Sprite, own: HitBox, other: HitBox) -> bool:
        """For boxes that meet along each axis: do they so at the same time? If so, note when."""
        x_begins, x_ends = _overlap(own.x, other.x)
        y_begins, y_ends = _overlap(own.y, other.y)
        if not (x_begins.is_before(y_ends) and y_begins.is_before(x_ends)):
            return False
        moment = y_begins if x_begins.is_before(y_begins) else x_begins
        self.memory.set(HIT_X, _place_at(moment, sprite.x, own.x.velocity))
        self.memory.set(HIT_Y, _place_at(moment, sprite.y, own.y.velocity))
        self.memory.set(HIT_TIME, 4096 * moment.numerator // moment.denominator)
        return True


def _box(sprite: Sprite) -> HitBox:
    if sprite.has_box:
        x, y, width, height = sprite.box_x, sprite.box_y, sprite.box_width, sprite.box_height
    else:
        x, y, width, height = -sprite.home_x, -sprite.home_y, sprite.width, sprite.height
    pixel = 4096 if sprite.has_box and not sprite.box_scales else sprite.scale // 100
    if sprite.has_velocity:
        dx, dy = sprite.velocity_x, sprite.velocity_y
    elif sprite.move_frames > 0:
        dx = (sprite.to_x - sprite.x) // sprite.move_frames
        dy = (sprite.to_y - sprite.y) // sprite.move_frames
    else:
        dx, dy = 0, 0
    return HitBox(
        Extent(sprite.x + x * pixel, width * pixel, dx),
        Extent(sprite.y + y * pixel, height * pixel, dy),
    )


def _meet(a: Extent, b: Extent) -> bool:
    """Whether they overlap at any moment of the frame. This quick test rules out most pairs."""
    speed = a.velocity - b.velocity
    return (
        a.start + a.size + max(0, speed) > b.start
        and a.start + min(0, speed) < b.start + b.size
        and a.size > 0
        and b.size > 0
    )


def _overlap(a: Extent, b: Extent) -> tuple[Moment, Moment]:
    """For two that meet: the moments at which their overlap begins and ends."""
    if a.velocity == b.velocity:
        return Moment(0, 1), Moment(1, 1)
    if a.velocity < b.velocity:
        a, b = b, a
    # They overlap once a has gained more than `near` on b, and until it has gained `far`.
    near, far = b.start - (a.start + a.size), b.start + b.size - a.start
    speed = a.velocity - b.velocity
    return Moment(max(0, near), speed), Moment(min(far, speed), speed)


def _place_at(moment: Moment, start: int, velocity: int) -> int:
    """Rounded toward zero."""
    travelled, remainder = moment.share_of(velocity)
    place = start + travelled
    return place + 1 if place < 0 and remainder else place
