"""Turns a game into one web page that plays it."""
