"""What stops a command or the service."""


class CommandError(Exception):
    """Ends the command with this message and status 1."""


class SettingsError(CommandError):
    """Only a change to the config file can mend it."""
