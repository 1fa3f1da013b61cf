"""An offline, keyboard-driven referee for tabletop wargames."""
