"""Whether sprites' boxes overlap at some moment of the coming frame."""

from fractions import Fraction
from typing import NamedTuple

from retrovm.devices.base import Layout, service, within
from retrovm.devices.sprites import COUNT, Sprite, SpriteDevice, with_field_set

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


Box = tuple[Extent, Extent]


class Collisions(SpriteDevice):
    """Collisions"""

    layout = LAYOUT

    @service("id x y width height scales group --")
    def set_hit_box(
        self, number: int, x: int, y: int, width: int, height: int, scales: int, group: int
    ) -> None:
        """A box from its place, instead of its whole picture. Only groups that share a bit hit."""
        sprite = self.sprite(number)
        corner = within(x, -128, 127), within(y, -128, 127)
        rest = (
            within(width, 0, 255),
            within(height, 0, 255),
            within(scales, 0, 1),
            within(group, 0, 255),
        )
        sprite.has_box, (sprite.box_x, sprite.box_y) = 1, corner
        sprite.box_width, sprite.box_height, sprite.box_scales, sprite.group = rest

    @service("id dx dy is_set --")
    def set_hit_velocity(self, number: int, dx: int, dy: int, is_set: int) -> None:
        """In 20.12 pixels a frame. Unless it is set, that of a timed move is used."""
        sprite, _ = self.sprite(number), within(max(abs(dx), abs(dy)), 0, MAX_VELOCITY)
        sprite.velocity_x, sprite.velocity_y, sprite.has_velocity = dx, dy, is_set

    @service("id first last -- flag", cycles=100)
    def hits_sprites(self, number: int, first: int, last: int) -> int:
        """Does it hit any of those? The lowest goes to `hit_sprite`."""
        sprite, numbers = (
            self.slot(number),
            range(within(first, 0, COUNT - 1), within(last, 0, COUNT - 1) + 1),
        )
        if not sprite.active:
            return 0
        box = _box(sprite)
        others = (
            [(first, self.slot(first))]
            if first == last
            else with_field_set(self.memory, self.screen, "active")
        )
        for index, other in others:
            is_candidate = other.active and other.group & sprite.group and index != number
            if is_candidate and index in numbers and self._hits(sprite, box, _box(other)):
                self.memory.set(HIT_SPRITE, index)
                return 1
        return 0

    @service("id x y width height dx dy -- flag")
    def hits_box(
        self, number: int, x: int, y: int, width: int, height: int, dx: int, dy: int
    ) -> int:
        """Does it hit a rectangle, whose velocity is in 20.12?"""
        sprite, box = (
            self.slot(number),
            (Extent(x << 12, width << 12, dx), Extent(y << 12, height << 12, dy)),
        )
        return int(sprite.active and self._hits(sprite, _box(sprite), box))

    def _hits(self, sprite: Sprite, own: Box, other: Box) -> bool:
        begins: Fraction | int = 0
        ends: Fraction | int = 1
        for a, b in zip(own, other, strict=True):
            # They overlap while the first has travelled more than `near`, and less than `far`.
            near, far, speed = (
                b.start - a.start - a.size,
                b.start + b.size - a.start,
                a.velocity - b.velocity,
            )
            if a.size <= 0 or b.size <= 0 or near >= max(0, speed) or far <= min(0, speed):
                return False
            if speed:
                first, last = sorted((Fraction(near, speed), Fraction(far, speed)))
                begins, ends = max(begins, first), min(ends, last)
        if begins < ends:
            place = sprite.x + own[0].velocity * begins, sprite.y + own[1].velocity * begins
            self.memory.set_cells(HIT_X, *map(int, place), int(4096 * begins))
        return begins < ends


def _box(s: Sprite) -> Box:
    x, y, width, height = (
        (s.box_x, s.box_y, s.box_width, s.box_height)
        if s.has_box
        else (-s.home_x, -s.home_y, s.width, s.height)
    )
    unit = s.scale // 100 if s.box_scales or not s.has_box else 4096
    dx, dy = (s.velocity_x, s.velocity_y) if s.has_velocity else (0, 0)
    if s.move_frames > 0 and not s.has_velocity:
        dx, dy = (s.to_x - s.x) // s.move_frames, (s.to_y - s.y) // s.move_frames
    return Extent(s.x + x * unit, width * unit, dx), Extent(s.y + y * unit, height * unit, dy)
