"""What the workers' server imports first. Nothing else may import it."""

import atexit
import gc
import signal

from genesift.core.process import dedicate

# Ctrl-C is for the command, which ends the workers.
signal.signal(signal.SIGINT, signal.SIG_IGN)
dedicate()
# Or its last sweep for garbage would hold the command's output open.
atexit.register(gc.freeze)
