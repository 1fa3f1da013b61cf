"""Loading a ruleset, with those that it extends."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from referee.files.faults import Fault, Place, described, refusal, shown, tidy_keys, validate, value_at
from referee.files.places import bundled_files, locate, ruleset_files
from referee.files.toml import Table, read_table
from referee.model.errors import RefereeError
from referee.model.names import name_key, nearest, printable
from referee.model.ruleset import Ruleset

_EXTENDS = "extends"


@dataclass
class _Layer:
    path: Path
    table: Table
    faults: list[Fault]


def load_ruleset(name_or_path: str, steps: Collection[str] | None = None) -> Ruleset:
    """`steps`, if given, holds every step that a phase may name."""
    return read_ruleset(locate(name_or_path, ruleset_files(), "ruleset"), steps)


def read_ruleset(path: Path, steps: Collection[str] | None = None) -> Ruleset:
    layers = _layers(path)
    table: Table = {}
    for layer in reversed(layers):
        layer.table = _respelt(layer.table, table)
        table = _merged(table, layer.table)
    table["name"] = layers[0].table.get("name", path.stem)
    ruleset, faults = validate(table, Ruleset)
    if steps is not None:
        faults += _unknown_steps(table, steps)
    blamed = [(layer, fault) for layer in layers for fault in layer.faults]
    blamed += [(_source(layers, fault.place), fault) for fault in faults]
    if ruleset and not blamed:
        return ruleset
    by_file: dict[str, list[str]] = {}
    for layer, fault in blamed:
        by_file.setdefault(str(layer.path), []).append(described(fault, table))
    raise refusal(by_file)


def is_ruleset(table: Table) -> bool:
    """Whether a file's top level is a ruleset's rather than an army list's."""
    keys = {name_key(key) for key in table}
    return name_key("unit") not in keys and not keys.isdisjoint(map(name_key, (_EXTENDS, "phases", "stats")))


def _layers(path: Path) -> list[_Layer]:
    """This file, then its parent, and so on."""
    layers: list[_Layer] = []
    while True:
        table, faults = tidy_keys(read_table(path), Ruleset)
        parents = [table.pop(key) for key in list(table) if name_key(key) == name_key(_EXTENDS)]
        layers.append(_Layer(path, table, faults))
        if not parents:
            return layers
        path = _parent(path, parents[0] if len(parents) == 1 else parents)
        if any(path.samefile(layer.path) for layer in layers):
            circle = " extends ".join(str(each) for each in (*(layer.path for layer in layers), path))
            raise RefereeError(printable(f"Rulesets cannot extend each other in a circle: {circle}."))


def _parent(child: Path, name: object) -> Path:
    if not isinstance(name, str):
        raise RefereeError(printable(f"{child}: extends is {shown(name)}, but should name one ruleset, in quotes."))
    # A player's whfb6.toml may extend the bundled one that it hides.
    others = {stem: path for stem, path in ruleset_files().items() if path.resolve() != child.resolve()}
    try:
        return locate(name, bundled_files("rulesets") | others, "ruleset", beside=child)
    except RefereeError as error:
        raise RefereeError(f"{printable(str(child))}: extends: {error}") from None


def _respelt(child: Table, parent: Table) -> Table:
    """With the names of rules, equipment and the like spelt as the parent spells them."""
    # Only words are matched loosely: as names, the wound chart's -1 and 1 would be the same.
    spellings = {name_key(key): key for key in parent if key[:1].isalpha()}
    respelt = {}
    for written, value in child.items():
        key = written if written in parent else spellings.get(name_key(written), written)
        respelt[key] = _respelt(value, parent[key]) if _both_tables(value, parent.get(key)) else value
    return respelt


def _merged(parent: Table, child: Table) -> Table:
    """Tables merge and everything else replaces."""
    return parent | {
        key: _merged(parent[key], value) if _both_tables(value, parent.get(key)) else value
        for key, value in child.items()
    }


def _both_tables(one: object, other: object) -> bool:
    return isinstance(one, dict) and isinstance(other, dict)


def _source(layers: list[_Layer], place: Place) -> _Layer:
    """The file that supplied this place or, if none did, the table around it. An array comes whole from one file."""
    keys = tuple(takewhile(lambda step: isinstance(step, str), place))
    nearest_first = (keys[:depth] for depth in range(len(keys), -1, -1))
    return next(layer for part in nearest_first for layer in layers if value_at(layer.table, part) is not None)


def _unknown_steps(table: Table, steps: Collection[str]) -> Iterator[Fault]:
    phases = table.get("phases")
    in_phases = [("phases", index, "steps") for index in range(len(phases) if isinstance(phases, list) else 0)]
    for place in (("setup",), *in_phases, ("ending",)):
        names = value_at(table, place)
        for name in names if isinstance(names, list) else [names]:
            if isinstance(name, str) and name.strip() not in steps:
                yield Fault(place, f'has {shown(name)}, which is not a step. The nearest is "{nearest(name, steps)}".')
