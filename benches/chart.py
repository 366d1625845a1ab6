"""A bar chart in SVG: for each step, the median time of each compiler, on a logarithmic scale."""
import math
from html import escape

LEFT, PLOT, RIGHT, ROW = 130, 500, 90, 17
OWN, PEER, INK, FAINT = "#1f6fd0", "#a9b1ba", "#1f2328", "#dfe3e8"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(words)}</text>'


def duration(milliseconds: float) -> str:
    if milliseconds >= 1000:
        return f"{milliseconds / 1000:.3g} s"
    return f"{milliseconds:.3g} ms"


def draw(title: str, groups: dict[str, dict[str, float]]) -> str:
    """`groups` gives milliseconds by step and then by compiler."""
    times = [time for group in groups.values() for time in group.values()]
    low, high = math.ceil(math.log10(min(times))) - 1, math.ceil(math.log10(max(times)))

    def across(milliseconds: float) -> float:
        return PLOT * (math.log10(milliseconds) - low) / (high - low)

    bars, y = [], 36
    for step, group in groups.items():
        y += ROW + 8
        bars.append(text(12, y, step, 'font-weight="bold"'))
        for name, time in sorted(group.items(), key=lambda entry: entry[1]):
            y += ROW
            color = OWN if name.startswith("secc") else PEER
            bars += [text(LEFT - 8, y, name, 'text-anchor="end"'),
                     f'<rect x="{LEFT}" y="{y - 10}" width="{across(time):.1f}" height="12" fill="{color}"/>',
                     text(LEFT + across(time) + 6, y, duration(time))]
    grid = []
    for power in range(low, high + 1):
        x = LEFT + across(10**power)
        grid += [f'<line x1="{x:.1f}" y1="44" x2="{x:.1f}" y2="{y + 10}" stroke="{FAINT}"/>',
                 text(x, y + 26, duration(10**power), 'text-anchor="middle"')]
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {LEFT + PLOT + RIGHT} {y + 40}" '
        f'width="{LEFT + PLOT + RIGHT}" font-family="sans-serif" font-size="12" fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>', text(12, 24, title, 'font-size="14" font-weight="bold"'),
        *grid, *bars, "</svg>\n"])
