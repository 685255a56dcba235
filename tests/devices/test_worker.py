from contextlib import closing

import pytest

from scoreboard.devices.worker import Worker
from tests.devices.wires import wait_until


@pytest.mark.parametrize("ending", [OSError, SystemExit])
def test_work_that_dies_is_a_fault_until_it_runs_again(ending):
    endings, faults = [ending], []

    def work(worker):
        if endings:
            raise endings.pop()
        worker.is_well()
        worker.stopping.wait()

    with closing(Worker("Keys", work, faults.append)) as worker:
        worker.start()
        wait_until(lambda: len(faults) == 2)
    assert [fault.text for fault in faults] == ["Keys failed", ""]
