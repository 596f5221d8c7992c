"""One run of a program: its pace, its history, rebuilding, captures and direct mode."""
