"""Importing a module of checks adds them to `support.CHECKS`."""
