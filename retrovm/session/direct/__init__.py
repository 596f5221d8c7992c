"""Direct mode: a prompt on the console, with a program in memory."""
