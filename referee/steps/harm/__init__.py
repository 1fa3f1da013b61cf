"""From hits to casualties, whatever caused them."""
