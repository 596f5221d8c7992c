"""Turns what the sound device noted in memory into samples. Nothing here needs a sound card."""
