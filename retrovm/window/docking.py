"""Shares a window between the screens and the viewers' panel. Sizes are in real pixels.

The screens keep their scale and lose only the body. The panel has the rest, at a scale of its own.
"""

from collections.abc import Iterator

from retrovm.window.layout import (
    DESKTOP_SHARE,
    LAYOUTS,
    PanelPlace,
    Rect,
    ScreenLayout,
    Viewport,
)

PANEL_WIDTH, PANEL_HEIGHT = 592, 246  # The panel is never smaller, in its own pixels.
BARS_HEIGHT = 64  # However much room is needed, this is left for the title bar and the task bar.

Size = tuple[int, int]


def fit_with_panel(width: int, height: int, scale: int, arrangement: str | None) -> Viewport:
    """The screens shrink only if they leave too little room. A very small window has no panel."""
    for tried in range(scale, 0, -1):
        if splits := list(_splits(width, height, tried, arrangement)):
            layout, screens, rest = max(splits, key=lambda split: split[2].width * split[2].height)
            left = (screens.width - layout.width * tried) // 2
            top = (screens.height - layout.height * tried) // 2
            zoom = min(rest.width // PANEL_WIDTH, rest.height // PANEL_HEIGHT)
            panel = PanelPlace((rest.width // zoom, rest.height // zoom), zoom, rest.x, rest.y)
            return Viewport(layout, tried, left, top, height, panel)
    return Viewport.fit(width, height, arrangement)


def size_with_panel(desktop: Size, window: Size, scale: int, arrangement: str | None) -> Size:
    """What a window grows to: its usual share of the desktop, or more if the panel needs that."""
    usual = _at_least(
        window, (round(desktop[0] * DESKTOP_SHARE), round(desktop[1] * DESKTOP_SHARE))
    )
    limit = _at_least(usual, (desktop[0], desktop[1] - BARS_HEIGHT))
    # Beside large screens, text at a scale of 1 would be hard to read.
    for zoom in range(max(1, scale // 2), 0, -1):
        sizes = [_at_least(usual, size) for size in _least_sizes(arrangement, scale, zoom)]
        if possible := [size for size in sizes if _at_least(size, limit) == limit]:
            return min(possible, key=lambda size: size[0] * size[1])
    return limit


def _least_sizes(arrangement: str | None, scale: int, zoom: int) -> Iterator[Size]:
    """Each smallest window that holds the screens at `scale` and the panel at `zoom`."""
    for layout in _bare_layouts(arrangement):
        width, height = layout.width * scale, layout.height * scale
        yield width + PANEL_WIDTH * zoom, max(height, PANEL_HEIGHT * zoom)
        yield max(width, PANEL_WIDTH * zoom), height + PANEL_HEIGHT * zoom


def _splits(
    width: int, height: int, scale: int, arrangement: str | None
) -> Iterator[tuple[ScreenLayout, Rect, Rect]]:
    """Each layout that fits, with its part of the window and the part beside or under that."""
    for layout in _bare_layouts(arrangement):
        if layout.scale_in(width, height) < scale:
            continue
        across, down = layout.width * scale, layout.height * scale
        for screens, rest in (
            (Rect(0, 0, across, height), Rect(across, 0, width - across, height)),
            (Rect(0, 0, width, down), Rect(0, down, width, height - down)),
        ):
            if rest.width >= PANEL_WIDTH and rest.height >= PANEL_HEIGHT:
                yield layout, screens, rest


def _bare_layouts(arrangement: str | None) -> list[ScreenLayout]:
    return [LAYOUTS[name][1] for name in ([arrangement] if arrangement else ["stacked", "beside"])]


def _at_least(size: Size, other: Size) -> Size:
    return max(size[0], other[0]), max(size[1], other[1])
