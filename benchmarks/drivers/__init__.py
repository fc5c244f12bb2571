"""The quality of mCGfinder's default preset. The scorecards in ../shared supply the peers, the truth and the null."""

import sys

from scripts.fit_background import DATA

sys.path.append(str(DATA.parent / "scorecards"))
