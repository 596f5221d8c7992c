"""All that touches the user's disk. Start at `open_program`; docs/files.md has the rules."""
