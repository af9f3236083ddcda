"""Contract tests. `dcc-skills test` runs them, and so do pytest and unittest."""
