"""Reads the TOML config file into frozen settings."""
