"""Careful use of the operating system, for every layer: files, the cache, progress and memory."""
