"""The hardware around the CPU. `base` says what a device is; `registry` lists them.

Each device's file opens with where it knowingly differs from the handheld, which is Petit Computer
mkII. That is judged from manuals, programs, films and other emulators, and not from a real one.
"""
