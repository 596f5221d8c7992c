"""The hardware around the CPU. `base` says what a device is; `registry` lists them."""
