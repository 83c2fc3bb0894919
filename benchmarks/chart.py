"""Drawing the comparison with peers: a group of bars for each figure and size."""

from collections.abc import Iterator, Mapping

Table = Mapping[str, Mapping[str, float | None]]

_ROWS = (
    "Indexing, s",
    "Start to first result, ms",
    "Search, ms",
    "Write, ms",
    "Peak memory, MB",
    "Edit to diagnostics, ms",
)
_COLOURS = {
    "memark": "#0969da",
    "basic-memory": "#bf8700",
    "server-memory": "#8250df",
    "marksman": "#57606a",
}
_LEFT, _TOP, _COLUMN, _BAR, _LINE, _GROUP = 180, 64, 230, 150, 15, 62


def draw(tables: Mapping[int, Table]) -> str:
    width, height = _LEFT + _COLUMN * len(tables), _TOP + _GROUP * len(_ROWS) + 12
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#1f2328">',
        f'<rect width="{width}" height="{height}" fill="#fff"/>',
        _text(12, height - 10, "Shorter is better. Each group of bars has its own scale."),
    ]
    for position, (name, colour) in enumerate(_COLOURS.items()):
        parts += [
            _bar(_LEFT + 130 * position, 12, 11, colour),
            _text(_LEFT + 130 * position + 16, 22, name),
        ]
    parts += [_text(12, _TOP + _GROUP * number + 10, row) for number, row in enumerate(_ROWS)]
    for column, (size, table) in enumerate(tables.items()):
        x = _LEFT + _COLUMN * column
        parts.append(_text(x, _TOP - 12, f'<tspan font-weight="bold">{size:,} memories</tspan>'))
        for number, row in enumerate(_ROWS):
            parts += _group(x, _TOP + _GROUP * number, table[row])
    return "\n".join([*parts, "</svg>", ""])


def figure(value: float | None) -> str:
    if value is None:
        return "did not finish"
    return f"{value:,.0f}" if value >= 10 or value == int(value) else f"{value:.2g}"


def _group(x: int, y: int, values: Mapping[str, float | None]) -> Iterator[str]:
    longest = max(value or 0 for value in values.values())
    for line, (name, value) in enumerate(values.items()):
        length = max(2, round(_BAR * value / longest)) if value else 2
        yield _bar(x, y + _LINE * line, length, _COLOURS[name])
        yield _text(x + length + 5, y + _LINE * line + 10, figure(value))


def _bar(x: int, y: int, length: int, colour: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{length}" height="11" fill="{colour}"/>'


def _text(x: int, y: int, text: str) -> str:
    return f'<text x="{x}" y="{y}">{text}</text>'
