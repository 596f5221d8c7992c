"""Petit Computer BASIC, compiled to assembly. Its runtime is in library/."""
