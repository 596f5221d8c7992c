"""A run of a program: loading it, its pace, its past, and the files that it reads and leaves."""
