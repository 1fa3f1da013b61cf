"""From the words of a question to its answer."""

import re
from collections.abc import Sequence
from typing import Any

from referee.ask.catalogue import TOPICS
from referee.ask.keys import Key
from referee.ask.topic import Answer, Given, Topic
from referee.ask.unit import UNIT, unknown_names
from referee.model.errors import RefereeError
from referee.model.names import listed, name_key, nearest, printable
from referee.model.ruleset import Ruleset

# A quote opens only a word or a value, so that the inch mark in distance=7" is left alone.
_WORD = re.compile(r"""([\w.-]+=)?(?:"([^"]*)"|'([^']*)')(?!\S)|(\S+)""")


def words_of(line: str) -> list[str]:
    return ["".join(parts) for parts in _WORD.findall(line)]


def topic_named(name: str) -> Topic:
    topic = next((topic for topic in TOPICS.values() if name_key(topic.name) == name_key(name)), None)
    if not topic:
        raise RefereeError(printable(f'"{name}" is not a topic. The topics are {listed(TOPICS)}.'))
    return topic


def answer(ruleset: Ruleset, topic: Topic, words: Sequence[str]) -> Answer:
    """`words` are those after the topic, such as `s=4`."""
    typed, faults = _by_key(topic, words)
    values: dict[str, Any] = {}
    for key in topic.keys:
        values[key.name] = key.reader.read(ruleset, typed[key.name]) if key.name in typed else key.default
        faults += _faults(ruleset, key, typed.get(key.name), values[key.name])
    if faults:
        raise RefereeError(printable(f"{topic.name}: {' '.join(faults)}"))
    try:
        found = topic.answer(Given(ruleset, values))
    except RefereeError as error:
        raise RefereeError(printable(f"{topic.name}: {error}")) from None
    notes = (f"{key.name} has no effect in {ruleset.name}" for key in topic.keys if key.idle and key.name in typed)
    return Answer(found.outputs, (*found.reasons, *notes))


def _by_key(topic: Topic, words: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The text of each key. A word with no `=` continues the value before it, as in `equipment=heavy armour`."""
    pairs: list[list[str]] = []
    faults = []
    for word in words:
        if "=" in word:
            pairs.append(word.split("=", 1))
        elif pairs:
            pairs[-1][1] += f" {word}"
        else:
            faults.append(f'"{word}" should be key=value, with no space around the =.')
    names = {name_key(key.name): key.name for key in topic.keys}
    typed: dict[str, str] = {}
    for written, text in pairs:
        name = names.get(name_key(written))
        if name is None:
            near = nearest(written, names.values())
            faults.append(f'"{written}" is not a key. The nearest is {near}; "{topic.name} help" lists them all.')
        elif name in typed:
            faults.append(f"{name} is given twice.")
        else:
            typed[name] = text.strip()
    return typed, faults


def _faults(ruleset: Ruleset, key: Key, text: str | None, value: Any) -> list[str]:
    if text is None:
        return [f"{key.name} is missing ({key.meaning}): give {key.reader.accepts(ruleset)}."] if key.required else []
    if value is None:
        return [f"{key.name}={text} should be {key.reader.accepts(ruleset)}."]
    describes_unit = any(key.name.rpartition(".")[2] == each.name for each in UNIT)
    return unknown_names(ruleset, key.name, value) if describes_unit else []
