"""The parts of a machine beside its CPU and devices: its input, its state and its symbols."""
