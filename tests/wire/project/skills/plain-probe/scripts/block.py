import os
import time


def block(*, file):
    while not os.path.exists(file):
        time.sleep(0.002)
    return {"released": True}
