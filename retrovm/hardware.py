"""The list of devices. Adding one here gives it to ROMs, the assembler and the manual."""

from retrovm.devices.base import Device
from retrovm.devices.graphics import Graphics
from retrovm.devices.sound import Sound
from retrovm.display import Display
from retrovm.input import Input

DEVICES: tuple[type[Device], ...] = (Input, Display, Graphics, Sound)

FIELDS = [field for device in DEVICES for field in device.layout.fields]
SERVICES = {service.name: service for device in DEVICES for service in device.services()}
