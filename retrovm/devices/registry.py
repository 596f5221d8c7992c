"""The list of devices. Adding one here gives it to ROMs, the assembler and the manual."""

from retrovm.devices.backgrounds import Backgrounds
from retrovm.devices.base import Device
from retrovm.devices.basic_sprites import BasicSprites
from retrovm.devices.calendar import Calendar
from retrovm.devices.collisions import Collisions
from retrovm.devices.graphics import Graphics
from retrovm.devices.log import Log
from retrovm.devices.maths import Maths
from retrovm.devices.music import Music
from retrovm.devices.panel import Panel
from retrovm.devices.resources import Resources
from retrovm.devices.screens import Display
from retrovm.devices.sound import Sound
from retrovm.devices.sprites import Sprites
from retrovm.devices.storage import Storage
from retrovm.input import Input

DEVICES: tuple[type[Device], ...] = (
    Input,
    Display,
    Graphics,
    Backgrounds,
    Sprites,
    BasicSprites,
    Collisions,
    Panel,
    Resources,
    Storage,
    Sound,
    Music,
    Maths,
    Calendar,
    Log,
)

# These run as WebAssembly too. A subclass does not inherit that, since it may be any Python.
TRANSLATED = tuple(device for device in DEVICES if vars(device).get("is_translated"))

FIELDS = [field for device in DEVICES for field in device.layout.fields]
SERVICES = {service.name: service for device in DEVICES for service in device.services()}
TRANSLATED_SERVICES = [
    service
    for device in TRANSLATED
    for service in device.services()
    if not hasattr(getattr(device, service.name), "is_on_host")
]
