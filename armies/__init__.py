"""The bundled sample armies."""
