"""The panel beside the screens. It shows the Code view or video memory, and needs no pyglet.

dock.py keeps the panel's picture up to date. panel.py has the tabs, and tooltip.py tells of the
thing under the pointer. The first tab comes from ../code/. Each of the others is a `Viewer`
(view.py), drawn from memory alone: sprites.py, tiles.py, maps.py, palettes.py and pages.py.
pixels.py reads their pictures.
"""
