"""Sprites by Petit Computer's finer rules. These are the services that BASIC calls.

The plainer ones in sprites.py stay as they are, since ROMs and their recordings depend on them.

Where it differs from the handheld:
- Three things that it refuses are accepted: a scale of 200.5 counts as 200, a direction of 0 as 1,
  and an animation of no pictures stops the one that is running.
"""

from retrovm.devices.base import UNCONNECTED, HostLink, Layout, service
from retrovm.devices.sprites import (
    ANIMATED,
    ANIMATION,
    CHARACTER,
    DURATION,
    FULL_TURN,
    HOME,
    ID,
    LOOK,
    MAX_PERCENT,
    MOVE,
    TURN,
    TURNABLE_ID,
    Sprite,
    SpriteDevice,
    Sprites,
)
from retrovm.input import FRAME
from retrovm.isa import wrap
from retrovm.memory import Memory

ZOOM = TURNABLE_ID | DURATION | {"size": "0-200 per cent, in 20.12"}


class BasicSprites(SpriteDevice):
    """Sprites, as BASIC moves them"""

    layout = Layout(0)
    is_translated = True

    def __init__(self, memory: Memory, link: HostLink = UNCONNECTED) -> None:
        super().__init__(memory, link)
        self.sprites = Sprites(memory)

    @service("id x y frames --", arguments=MOVE)
    def glide_sprite(self, number: int, x: int, y: int, frames: int) -> None:
        """Like `move_sprite`, but it never lags on the way. Places are signed 16-bit."""
        self.sprites.move_sprite(number, _signed(x, 16), _signed(y, 16), frames)
        if frames:
            sprite, course = self.sprite(number), self.course(number)
            course.x, course.y, course.move_frames = sprite.x, sprite.y, frames

    @service("id size frames --", arguments=ZOOM)
    def zoom_sprite(self, number: int, size: int, frames: int) -> None:
        """Like `scale_sprite`, but it never lags on the way. The percentage is in 20.12."""
        self.sprites.scale_sprite(number, size >> 12, frames)
        sprite, course = self.sprite(number), self.course(number)
        sprite.to_scale = min(size, MAX_PERCENT << 12)
        if frames:
            course.scale, course.scale_frames = sprite.scale, frames
        else:
            sprite.scale = sprite.to_scale

    @service("id size frames --", arguments=ZOOM)
    def rezoom_sprite(self, number: int, size: int, frames: int) -> None:
        """Like `zoom_sprite`, but a timed change undoes this frame's changes that took no time."""
        sprite, older = self.sprite(number), self.older_scale(number)
        now = wrap(self.memory.get(FRAME) + 1)
        start = older.scale if older.frame_plus_one == now else sprite.scale
        self.zoom_sprite(number, size, frames)
        if frames:
            sprite.scale = start
            self.course(number).scale = start
        else:
            older.frame_plus_one, older.scale = now, start

    @service("id degrees frames direction --", arguments=TURN)
    def aim_sprite(self, number: int, degrees: int, frames: int, direction: int) -> None:
        """Like `turn_sprite`, but always by less than a full turn."""
        self.sprites.turn_sprite(number, degrees % 360, frames, direction)
        sprite = self.sprite(number)
        if abs(sprite.to_angle - sprite.angle) == FULL_TURN:
            sprite.to_angle = sprite.angle

    @service("id x y --", arguments=HOME)
    def place_home(self, number: int, x: int, y: int) -> None:
        """Like `set_home`, with signed 8-bit places."""
        self.sprites.set_home(number, _signed(x, 8), _signed(y, 8))

    @service("id character --", arguments=ID | CHARACTER)
    def set_base(self, number: int, character: int) -> None:
        """Like `set_character`, but an animation carries on, counting from this character."""
        sprite = self.sprite(number)
        age, step = sprite.age, _animation_step(sprite)
        self.sprites.set_character(number, character)
        sprite.age, sprite.character = age, character + step

    @service("id character palette across down depth --", arguments=ID | LOOK)
    def set_base_look(
        self, number: int, character: int, palette: int, across: int, down: int, depth: int
    ) -> None:
        """Like `set_look`, but an animation carries on, counting from this character."""
        sprite = self.sprite(number)
        age, step = sprite.age, _animation_step(sprite)
        self.sprites.set_look(number, character, palette, across, down, depth)
        sprite.age, sprite.character = age, character + step

    @service("id pictures frames loops --", arguments=ANIMATION)
    def animate_base(self, number: int, pictures: int, frames: int, loops: int) -> None:
        """Like `animate`, but never from the picture at which an earlier animation ended."""
        sprite = self.sprite(number)
        base = _base(sprite)
        self.sprites.animate(number, pictures, frames, loops)
        sprite.character = sprite.first_picture = base

    @service("id -- x y degrees percent character", arguments=ID)
    def read_pose(self, number: int) -> tuple[int, int, int, int, int]:
        """Like `read_sprite`, with the angle and scale in 20.12, and the character as last set."""
        sprite = self.sprite(number)
        return sprite.x >> 12, sprite.y >> 12, sprite.angle % FULL_TURN, sprite.scale, _base(sprite)


def _signed(value: int, bits: int) -> int:
    half = 1 << bits - 1
    return (value + half) % (2 * half) - half


def _base(sprite: Sprite) -> int:
    """The character that it was last given, whichever picture an animation has reached."""
    return sprite.first_picture if sprite.pictures else sprite.character


def _animation_step(sprite: Sprite) -> int:
    """How many characters past its base a running animation is."""
    return sprite.character - sprite.first_picture if sprite.running & ANIMATED else 0
