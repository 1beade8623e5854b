"""A script that ends a bot's process group if the bot's parent dies, since a killed parent cannot do so itself.

The parent writes a line whenever the bot starts or stops thinking: the seconds that the bot would have to leave.
"""

import os
import signal
import sys
import time
from contextlib import suppress

if __name__ == "__main__" and sys.platform != "win32":
    group, grace = int(sys.argv[1]), 0.0
    while lines := os.read(0, 1 << 20):
        grace = float(lines.split()[-1])
        time.sleep(0.05)  # Waking for each line would slow a quick bot.
    deadline = time.monotonic() + grace
    with suppress(ProcessLookupError, PermissionError):
        while time.monotonic() < deadline:
            os.killpg(group, 0)
            time.sleep(0.05)
        os.killpg(group, signal.SIGKILL)
