"""Composes what the screens show from what memory holds. Start reading at composer.py."""
