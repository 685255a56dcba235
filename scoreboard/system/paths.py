"""Where an installed board keeps things, and what they are called."""

from pathlib import Path

USER = "scoreboard"
"""The service's user, and its group."""
DEVICE_GROUPS = ("gpio", "spi", "i2c", "video", "input", "dialout")

SERVICE = "scoreboard.service"
WEB_SERVICE = "scoreboard-web.service"
CAMERA_SERVICE = "scoreboard-camera.service"
STICK_JOB = "scoreboard-stick@.service"
PLAYING = "Playing"
"""The service's status once every part is open. A board that cannot play stays up too, to show why."""

CONFIG = Path("/etc/scoreboard/config.toml")
PROGRAM = Path("/opt/scoreboard")
CURRENT = PROGRAM / "current"
"""A link to the virtual environment in use."""
PROVEN = PROGRAM / "proven"
"""A link to the last one that was seen to start. It differs from `CURRENT` only in mid-upgrade."""
UPKEEP = Path("/var/lib/scoreboard-upkeep")
"""Root's own notes and its copy of the PIN's hash. The board's user cannot write here."""
OUTCOME = UPKEEP / "outcome.txt"
"""What the last job of upkeep had to say."""
COMMAND = Path("/usr/local/bin/scoreboard")
UNITS = Path("/etc/systemd/system")
UDEV_RULES = Path("/etc/udev/rules.d/70-scoreboard.rules")

GPIO_CHIPS = (Path("/dev/gpiochip0"), Path("/dev/gpiochip4"))
"""Where gpiozero looks for the header. The second is for a Pi 5, and the udev rules see that it exists."""
PI_MODEL = Path("/proc/device-tree/model")
BOOT = Path("/boot/firmware")
BOOT_CONFIG = BOOT / "config.txt"
