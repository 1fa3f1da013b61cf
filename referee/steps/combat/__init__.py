"""Close combat, from the line-up to the pursuit."""
