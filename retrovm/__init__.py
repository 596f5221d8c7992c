"""A dual-screen retro handheld. These names are the public API; docs/python.md describes it."""
