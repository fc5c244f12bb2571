"""Colours that colour-blind readers can tell apart: Okabe and Ito's, and Paul Tol's schemes."""

import pandas as pd

from genesift.results.palette import palette

_INKS = palette("ink")
BLUE, ORANGE, SKY, VERMILION = (_INKS[name] for name in ("blue", "orange", "sky", "vermilion"))
INK, GREY, PALE, WHITE = (_INKS[name] for name in ("black", "grey", "pale", "white"))

VIVID = tuple(colour for colour in _INKS.values() if colour not in (GREY, PALE, WHITE))
MUTED = tuple(palette("subgroup").values())
LIGHT = tuple(palette("light").values())
# For neighbouring strips of annotation. Each starts with two colours that differ in more than red against green.
PALETTES = (VIVID, LIGHT, VIVID[::-1], MUTED)
RAMPS = ("Purples", "Oranges", "Greens", "Blues")


def subgroup_colour(component: int) -> str:
    """The same in every figure. A gene that marks no subgroup is grey."""
    return GREY if pd.isna(component) else MUTED[(component - 1) % len(MUTED)]
