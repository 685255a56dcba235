"""`scoreboard camera`: watches the table, beside a running board."""

import argparse
import os

from scoreboard.app.errors import CommandError
from scoreboard.app.layout_files import require_extra
from scoreboard.camera.errors import CameraError
from scoreboard.cli.common import existing_data_of, settings_of
from scoreboard.cli.flags import add_data

NICENESS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data(parser)
    parser.add_argument(
        "--fast", action="store_true", help="read a clip without waiting for its frames' times"
    )


def main(arguments: argparse.Namespace) -> int:
    settings = settings_of(arguments)
    data = existing_data_of(arguments, settings)
    if not settings.camera.enabled:
        raise CommandError("The camera is off. Set enabled = true under [camera] in the config")
    try:
        require_extra()
        # These load numpy and OpenCV, which are an extra.
        from scoreboard.camera.desk import answering
        from scoreboard.camera.process import CameraProcess

        # However busy the table is, the board gets the processor first.
        os.nice(NICENESS)
        camera = CameraProcess(settings.camera, data)
        with answering(data, camera):
            camera.run(is_paced=not arguments.fast)
    except CameraError as error:
        raise CommandError(str(error)) from None
    return 0
