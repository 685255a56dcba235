"""The errors that stop a command or the service."""


class CommandError(Exception):
    """Ends the command with this message and status 1."""


class SettingsError(CommandError):
    """Reports a mistake that only a change to the config file can mend."""
