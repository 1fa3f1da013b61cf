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
    middle, title = width - 2 * army - 2, plain(action_title(prompt), "strong")
    tall = _panel_height(board, middle - 2, height - 2, roomy=roomy)
    widths: tuple[int, ...]
    if prompt and rows_needed(state, prompt, middle - 2) > tall:
        # A large combat or a long list of spells cannot be checked in part, so it covers the armies.
        tall = _panel_height(board, width - 2, height - 2, roomy=roomy)
        widths, titles, columns = (width,), [title], [indent(draw_action(state, prompt, width - 2, tall))]
    else:
        first, second = (_army_title(state, side) for side in state.sides.values())
        left, right = (draw_army(state, side, prompt.scene.units if prompt else (), army, tall) for side in state.sides)
        widths, titles = (army, middle, army), [first, title, second]
        columns = [left, indent(draw_action(state, prompt, middle - 2, tall)), right]
    panels = [
        joined(map(fit, rows, widths), "│") for rows in zip(*(exactly(each, tall) for each in columns), strict=True)
    ]
    foot = joined(map(rule, widths), "┴")
    if board.warnings and tall >= height - 2:
        foot = _notice_rule("Lists", board.warnings, "type warnings", width)
    elif board.due and not roomy:
        foot = _notice_rule("Due", board.due, "F4", width)
    return [
        joined(map(rule, widths, titles), "┬"),
        *panels,
        foot,
        *_strip(board, width, height - 2 - tall, roomy=roomy),
    ]


def _panel_height(board: Board, action_width: int, height: int, *, roomy: bool) -> int:
    """The log gives up rows to a long action, and even its last to the units' numbers, which the player types."""
    usual, least = (max(5, height // 5), 4) if roomy else (3, 1)
    longest = max(len(board.state.army(side)) for side in board.state.sides)
    action = min(height - least, rows_needed(board.state, board.prompt, action_width))
    armies = longest if longest <= height and not roomy else min(longest, height - least)
    return max(0, height - usual, action, armies)


def _army_title(state: State, side: Side) -> Text:
    to_play = side.letter == state.side and state.phase not in (SETUP, ENDING)
    title = plain(f"{side.letter} {side.name}", side_style(side.letter))
    title.stylize("bold underline" if to_play else "bold")
    return title


def _notice_rule(label: str, lines: Sequence[str], way_in: str, width: int) -> Text:
    """The first of the lines, set in the panels' lower edge for want of a row of its own."""
    more = f"+{len(lines) - 1} ({way_in})" if len(lines) > 1 else way_in
    return rule(width, Text.assemble((f"{label} ", "key"), plain(lines[0], "warning")), plain(more, "quiet"))


def _strip(board: Board, width: int, height: int, *, roomy: bool) -> Rows:
    rows = notices(" Lists ", board.warnings, "type warnings", width, height - roomy * 2)
    if roomy:
        rows += notices(" Due   ", board.due, "F4", width, min(3, height - len(rows) - 1))
    return [*rows, *log_tail(board.log, board.fresh, width, height - len(rows), " Log " if roomy else "")]
