"""Single rulings, without a game."""
