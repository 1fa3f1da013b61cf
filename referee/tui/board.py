"""Shares out the game screen between the armies, the open action, what is due and the log."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from referee.game.prompt import Prompt
from referee.state.events import Said
from referee.state.game import ENDING, SETUP, Side, State
from referee.tui.action import action_title, draw_action, has_action
from referee.tui.log import log_tail, notices
from referee.tui.palette import side_style
from referee.tui.roster import draw_army
from referee.tui.rows import Rows, exactly, fit, indent, joined, plain, rule

_WIDE = 100


@dataclass(frozen=True)
class Board:
    state: State
    prompt: Prompt | None
    due: Sequence[str]
    log: Sequence[Said]
    warnings: Sequence[str]


def draw_board(board: Board, width: int, height: int, *, roomy: bool) -> Rows:
    inner = height - 2
    longest = max(len(board.state.army(side)) for side in board.state.sides)
    # The armies' numbers are what the player types, so on a small screen the log gives way to them.
    strip = max(5, inner // 3) if roomy else 3
    panel_height = min(inner - (3 if roomy else longest > inner), max(inner - strip, longest))
    widths = _widths(board, width)
    columns = _columns(board, widths, panel_height)
    panels = [
        joined((fit(row, each) for row, each in zip(rows, widths, strict=True)), "│")
        for rows in zip(*(exactly(column, panel_height) for column in columns), strict=True)
    ]
    foot = joined(map(rule, widths), "┴")
    if board.due and not roomy:
        more = f"+{len(board.due) - 1} (F4)" if len(board.due) > 1 else "F4"
        foot = rule(width, Text.assemble(("Due ", "key"), plain(board.due[0], "warning")), plain(more, "quiet"))
    return [_titles(board, widths), *panels, foot, *_strip(board, width, inner - panel_height, roomy=roomy)]


def _widths(board: Board, width: int) -> list[int]:
    """On a narrow screen the armies take the middle too, until there is an action to show there."""
    if width < _WIDE and not has_action(board.state, board.prompt):
        return [(width - 1) // 2, width // 2]
    army = min(44, width * 29 // 100 if width >= _WIDE else width * 28 // 100)
    return [army, width - 2 * army - 2, army]


def _columns(board: Board, widths: Sequence[int], height: int) -> list[Rows]:
    chosen = board.prompt.scene.units if board.prompt else ()
    first, second = board.state.sides
    middle = [indent(draw_action(board.state, board.prompt, each - 2, height)) for each in widths[1:-1]]
    return [
        draw_army(board.state, first, chosen, widths[0], height),
        *middle,
        draw_army(board.state, second, chosen, widths[-1], height),
    ]


def _titles(board: Board, widths: Sequence[int]) -> Text:
    first, second = board.state.sides.values()
    middle = [rule(each, plain(action_title(board.state, board.prompt), "strong")) for each in widths[1:-1]]
    return joined(
        [_army_title(board.state, first, widths[0]), *middle, _army_title(board.state, second, widths[-1])], "┬"
    )


def _army_title(state: State, side: Side, width: int) -> Text:
    to_play = side.letter == state.side and state.phase not in (SETUP, ENDING)
    title = plain(f"{side.letter} {side.name}", side_style(side.letter))
    title.stylize("bold underline" if to_play else "bold")
    points = f"{side.victory_points}{' VP' if width > 30 else ''}" if side.victory_points else ""
    return rule(width, title, plain(points, "quiet"))


def _strip(board: Board, width: int, height: int, *, roomy: bool) -> Rows:
    rows = notices(" Lists ", board.warnings, "type warnings", width, height - roomy * 2)
    if roomy:
        rows += notices(" Due   ", board.due, "F4", width, min(3, height - len(rows) - 1))
    return [*rows, *log_tail(board.log, width, height - len(rows), " Log   " if roomy else " ")]
