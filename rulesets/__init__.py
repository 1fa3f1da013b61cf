"""The bundled rulesets."""
