"""The middle panel: the open action with its working or, once the game is over, the result."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from referee.game.prompt import Prompt, Working
from referee.state.entries import Boon, Charge, Face
from referee.state.game import State
from referee.state.units import Unit
from referee.tui.diagram import draw_combat
from referee.tui.palette import side_style
from referee.tui.rows import Rows, cut, fit, flow, plain, spread, wrap

_SMALLEST_DIAGRAM = 3


def action_title(state: State, prompt: Prompt | None) -> str:
    return prompt.scene.title if prompt else "The result"


def has_action(state: State, prompt: Prompt | None) -> bool:
    return not prompt or bool(prompt.scene.lines or prompt.working or _fighter(state, prompt))


def draw_action(state: State, prompt: Prompt | None, width: int, height: int) -> Rows:
    if not prompt:
        return _result(state, width, height)
    lines = [row for line in prompt.scene.lines for row in wrap(plain(line), width)]
    fighter = _fighter(state, prompt)
    # The diagram keeps to about half of the panel, so that it holds still while the working grows.
    room = min(height * 3 // 5, max(_SMALLEST_DIAGRAM, height - len(lines) - len(prompt.working) - 2))
    picture = draw_combat(state, fighter, prompt.scene.units, width, room) if fighter else []
    if len(picture) + len(lines) + min(2, len(prompt.working)) > height:
        picture = []
    working = _working(prompt.working, width, max(1, height - len(picture) - len(lines)))
    lines = _shortened(lines, height - len(picture) - len(working))
    blocks = [block for block in (picture, lines, working) if block]
    if not (fighter or working):
        blocks += filter(None, [_shortened(_under_way(state, width), height - len(lines) - 1)])
    return _spaced(blocks, height)


def _fighter(state: State, prompt: Prompt) -> Unit | None:
    """The first of the action's units, if they are all in one combat."""
    bodies = [state.body(state.units[id]) for id in prompt.scene.units if state.units[id].alive]
    if not bodies or not state.engaged(bodies[0]):
        return None
    fighting = {unit.id for unit in state.combat(bodies[0])}
    return bodies[0] if all(body.id in fighting for body in bodies) else None


def _spaced(blocks: Sequence[Rows], height: int) -> Rows:
    """A blank row between the blocks and above the first, as far as there are rows to spare."""
    spare = height - sum(map(len, blocks))
    rows: Rows = []
    for index, block in enumerate(blocks):
        rows += [Text()] * (spare >= (index or len(blocks) + 1)) + block
    return rows


def _shortened(rows: Rows, height: int) -> Rows:
    return rows if len(rows) <= height else [*rows[: height - 1], plain("…", "quiet")] if height > 0 else []


def _working(working: Sequence[Working], width: int, height: int) -> Rows:
    """When it does not all fit, the oldest values lose the ends of their reasons, and then go."""
    names = min(width // 3, max((cell_len(row.name) for row in working), default=0))
    values = min(5, max((cell_len(row.value) for row in working), default=0))
    entries = [_worked(row, names, values, width, latest=row is working[-1]) for row in working]
    rows = [whole for whole, _ in entries]
    for index, (_, brief) in enumerate(entries[:-1]):
        if sum(map(len, rows)) > height:
            rows[index] = [brief]
    while len(rows) > 1 and sum(map(len, rows)) > height:
        del rows[0]
    return _shortened([row for entry in rows for row in entry], height)


def _worked(row: Working, names: int, values: int, width: int, *, latest: bool) -> tuple[Rows, Text]:
    """One value in full, and cut to a single row."""
    name, value = plain(row.name), plain(row.value, "hand" if row.overruled else "key" if latest else "strong")
    lead = Text.assemble(fit(name, max(names, name.cell_len)), " ", fit(value, max(values, value.cell_len)), " ")
    rolled = plain(f"→ {row.rolled}" if row.rolled else "", "good")
    reasons = plain(row.reasons, "hand" if row.overruled else "quiet")
    brief = spread(lead + reasons, rolled, width)
    if lead.cell_len + reasons.cell_len + rolled.cell_len + bool(rolled) <= width:
        return [brief], brief
    beneath = [spread(lead, rolled, width), *wrap(reasons, width, "  ")]
    return beneath if rolled else min(wrap(reasons, width, lead), beneath, key=len), brief


def _under_way(state: State, width: int) -> Rows:
    """What is going on across the table, for when the action itself has little to show."""

    def called(id: str) -> Text:
        return plain(str(state.units[id]) if id in state.units else state.sides[id].name, side_style(id[0]))

    charges = [
        [called(each.attacker), plain("→"), called(each.target), *[plain(f"({each.face})")] * (each.face != Face.FRONT)]
        for each in state.all(Charge)
    ]
    combats = []
    for combat in state.combats():
        first, second = ([called(unit.id) for unit in combat if unit.side == side] for side in state.sides)
        combats.append([*first, plain("v"), *second])
    effects = [[plain(f"{boon.name} on"), called(boon.on)] for boon in state.all(Boon)]
    rows: Rows = []
    for heading, entries in (("Charges", charges), ("In combat", combats), ("In play", effects)):
        rows += [plain(heading, "quiet")] * bool(entries)
        for entry in entries:
            flowed = flow(entry, width - 3, " ")
            rows += [Text.assemble("   " if index else " ", row) for index, row in enumerate(flowed)]
    return rows


def _result(state: State, width: int, height: int) -> Rows:
    verdict = wrap(plain(state.result or "", "key"), width)
    share = (height - len(verdict) - 2) // 2
    blocks = [verdict]
    for side in state.sides.values():
        total = spread(plain(side.name, side_style(side.letter)), plain(str(side.victory_points), "strong"), width)
        lines = [spread(plain(f" {line.reason}", "quiet"), plain(str(line.points)), width) for line in side.score]
        if len(lines) >= share:
            kept = max(0, share - 2)
            lines[kept:] = [cut(plain(f" +{len(lines) - kept} more: type armies", "faint"), width)]
        blocks.append([total, *lines])
    return _spaced(blocks, height)
