"""The parts of tools/compare_release.py."""
