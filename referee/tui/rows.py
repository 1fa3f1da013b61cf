"""Fitting text into rows of terminal cells. A wide character takes two."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from referee.model.names import printable

Rows = list[Text]
_MEASURER = Console()


def plain(words: str, style: str = "") -> Text:
    """The one way in for text from a file, a player or the game."""
    return Text.assemble((printable(words), style))


def cut(text: Text, width: int) -> Text:
    if text.cell_len <= width:
        return text
    shorter = text.copy() if width > 0 else Text()
    shorter.truncate(max(width, 1), overflow="ellipsis")
    return shorter


def fit(text: Text, width: int) -> Text:
    text = cut(text, width)
    return Text.assemble(text, " " * (width - text.cell_len))


def spread(left: Text, right: Text, width: int) -> Text:
    """One at each end of the row. The left gives way."""
    return Text.assemble(fit(left, width - right.cell_len - 1), " ", right) if right else fit(left, width)


def filled(row: Text, width: int, style: str) -> Text:
    row = fit(row, width)
    row.stylize_before(style)
    return row


def wrap(text: Text, width: int, lead: Text | str = "") -> Rows:
    """`lead` starts the first row, and the others hang beneath its end."""
    lead = Text.assemble(lead)
    room = max(2, width - lead.cell_len)
    lines = [text] if text.cell_len <= room else list(text.wrap(_MEASURER, room))
    return [Text.assemble(" " * lead.cell_len if index else lead, line) for index, line in enumerate(lines)]


def hang(text: Text, width: int) -> Rows:
    """Wrapped with every row but the first indented."""
    first, *more = wrap(text, width)
    rest = text.plain[len(first) :].lstrip()
    return [first, *wrap(text[len(text) - len(rest) :], width, "  ")] if more and rest else [first]


def flow(pieces: Iterable[Text], width: int, gap: str = "   ") -> Rows:
    """As many to a row as fit. A piece is split only if it is longer than a row."""
    rows: Rows = []
    for piece in pieces:
        if rows and rows[-1].cell_len + len(gap) + piece.cell_len <= width:
            rows[-1] = Text.assemble(rows[-1], gap, piece)
        else:
            rows += wrap(piece, width)
    return rows


def indent(rows: Iterable[Text], cells: int = 1) -> Rows:
    return [Text.assemble(" " * cells, row) for row in rows]


def exactly(rows: Sequence[Text], height: int) -> Rows:
    return [*rows[: max(0, height)], *(Text() for _ in range(height - len(rows)))]


def rule(width: int, title: Text | None = None, end: Text | None = None) -> Text:
    """A line across, with a title near its start and a remark near its end."""
    tail = Text.assemble(" ", end, " ", ("─", "frame")) if end else Text()
    head = Text.assemble(("─", "frame"), " ", cut(title, width - tail.cell_len - 3), " ") if title else Text()
    return fit(Text.assemble(head, ("─" * (width - head.cell_len - tail.cell_len), "frame"), tail), width)


def joined(pieces: Iterable[Text], joint: str) -> Text:
    return Text.assemble((joint, "frame")).join(pieces)
