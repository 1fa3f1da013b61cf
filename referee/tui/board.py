"""Shares out the game screen between the armies, the open action, what is due and the log."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.text import Text

from referee.game.prompt import Prompt
from referee.state.events import Said
from referee.state.game import ENDING, SETUP, Side, State
from referee.tui.action import action_title, draw_action, rows_needed
from referee.tui.log import log_tail, notices
from referee.tui.palette import side_style
from referee.tui.roster import draw_army
from referee.tui.rows import Rows, exactly, fit, indent, joined, plain, rule


@dataclass(frozen=True)
class Board:
    state: State
    prompt: Prompt | None
    due: Sequence[str]
    log: Sequence[Said]
    fresh: int
    """How many lines the last answer added to the log."""
    warnings: Sequence[str]


def draw_board(board: Board, width: int, height: int, *, roomy: bool) -> Rows:
    state, prompt = board.state, board.prompt
    army = min(44, width * 29 // 100 if width >= 100 else width * 28 // 100)
    widths = (army, width - 2 * army - 2, army)
    tall = _panel_height(board, widths[1] - 2, height - 2, roomy=roomy)
    chosen = prompt.scene.units if prompt else ()
    left, right = (draw_army(state, side, chosen, army, tall) for side in state.sides)
    middle = indent(draw_action(state, prompt, widths[1] - 2, tall))
    panels = [
        joined(map(fit, rows, widths), "│")
        for rows in zip(*(exactly(column, tall) for column in (left, middle, right)), strict=True)
    ]
    first, second = (_army_title(state, side) for side in state.sides.values())
    head = joined(map(rule, widths, (first, plain(action_title(prompt), "strong"), second)), "┬")
    foot = _due_rule(board.due, width) if board.due and not roomy else joined(map(rule, widths), "┴")
    return [head, *panels, foot, *_strip(board, width, height - 2 - tall, roomy=roomy)]


def _panel_height(board: Board, action_width: int, height: int, *, roomy: bool) -> int:
    """The log gives up rows to a long action, and even its last to the units' numbers, which the player types."""
    usual, least = (max(5, height // 3), 4) if roomy else (3, 1)
    longest = max(len(board.state.army(side)) for side in board.state.sides)
    action = min(height - least, rows_needed(board.state, board.prompt, action_width))
    armies = longest if longest <= height and not roomy else min(longest, height - least)
    return max(0, height - usual, action, armies)


def _army_title(state: State, side: Side) -> Text:
    to_play = side.letter == state.side and state.phase not in (SETUP, ENDING)
    title = plain(f"{side.letter} {side.name}", side_style(side.letter))
    title.stylize("bold underline" if to_play else "bold")
    return title


def _due_rule(due: Sequence[str], width: int) -> Text:
    more = f"+{len(due) - 1} (F4)" if len(due) > 1 else "F4"
    return rule(width, Text.assemble(("Due ", "key"), plain(due[0], "warning")), plain(more, "quiet"))


def _strip(board: Board, width: int, height: int, *, roomy: bool) -> Rows:
    rows = notices(" Lists ", board.warnings, "type warnings", width, height - roomy * 2)
    if roomy:
        rows += notices(" Due   ", board.due, "F4", width, min(3, height - len(rows) - 1))
    return [*rows, *log_tail(board.log, board.fresh, width, height - len(rows), " Log " if roomy else "")]
