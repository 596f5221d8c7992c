"""The hardware around the CPU. `base` says what a device is; `retrovm.hardware` lists them."""
