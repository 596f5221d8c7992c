"""Paints the stand-in art. In tools/, `python -m stock_art` writes retrovm/stock/stand-ins.bin."""

from pathlib import Path

FOLDER = Path(__file__).parent
