"""Shows what video memory holds. It is all drawn from memory alone, and none of it needs pyglet.

dock.py keeps the panel up to date in the window. panel.py has the tabs, and tooltip.py tells of the
thing under the pointer. Each tab is a `Viewer` (view.py): sprites.py, tiles.py, maps.py,
palettes.py and pages.py. pixels.py reads their pictures.
"""
