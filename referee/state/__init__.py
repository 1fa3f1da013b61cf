"""The game so far, and the events that change it. No rule is decided here."""
