"""Reading a TOML file, with a plain reason when that fails."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from referee.model.errors import RefereeError
from referee.model.names import printable

Table = dict[str, Any]

_LONGEST_QUOTE = 120
_ADVICE = 'Write each line as key = value, with text in straight quotes (name = "Spearmen") and each key once.'


def read_table(path: Path) -> Table:
    where = printable(str(path))
    if path.is_dir():
        raise RefereeError(f"{where} is a folder. Give a .toml file.")
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise RefereeError(f"{where} is not UTF-8 text. It should be a TOML file, saved as UTF-8.") from None
    except OSError as error:
        raise RefereeError(f"{where} cannot be read: {error.strerror}.") from None
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        lines = [f"{where} is not valid TOML: {error}.", *_quoted_line(text, str(error)), _ADVICE]
        raise RefereeError("\n".join(map(printable, lines))) from None


def _quoted_line(text: str, complaint: str) -> list[str]:
    # Before Python 3.14 the line number is only in the message.
    place = re.search(r"\(at line (\d+), column (\d+)\)$", complaint)
    if not place:
        return []
    line = text.split("\n")[int(place[1]) - 1]
    culprit = line[int(place[2]) - 1 :][:1]
    # Curly quotes and no-break spaces look right on the page.
    named = [] if culprit.isascii() else [f"That column holds a {unicodedata.name(culprit, 'stray mark').lower()}."]
    return [f"  {line.strip()[:_LONGEST_QUOTE]}", *named]
