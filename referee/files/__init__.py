"""Finding and reading TOML files."""
