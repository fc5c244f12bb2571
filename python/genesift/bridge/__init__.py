"""R's objects in and out. It converts and presents; the statistics are elsewhere.

    r/extract.R -> wire -> incoming.py -> the engine -> outgoing.py -> wire -> r/restore.R

The R package comes in through job.py. Python reaches R through session.py.
"""
