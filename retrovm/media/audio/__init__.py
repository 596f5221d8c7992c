"""Turns what the sound device noted into samples. Nothing here needs a sound card."""
