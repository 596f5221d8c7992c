"""The command line. `main` has the entry points; the other modules are one command each."""
