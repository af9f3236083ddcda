import os
import time

import _plain_probe as skill


def wait_for(*, file, reports):
    for step in range(1, reports + 1):
        skill.progress(step / reports, f"step {step}")
    while not os.path.exists(file):
        skill.check_cancelled()
        time.sleep(0.002)
    return {"released": True}
