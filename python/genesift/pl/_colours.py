"""Colours that colour-blind readers can tell apart: Okabe and Ito's, and Paul Tol's schemes."""

ORANGE, SKY, GREEN, YELLOW = "#E69F00", "#56B4E9", "#009E73", "#F0E442"
BLUE, VERMILION, PINK, INK = "#0072B2", "#D55E00", "#CC79A7", "#222222"
GREY, PALE, WHITE = "#999999", "#EBEBEB", "#FFFFFF"

VIVID = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, YELLOW, INK)
MUTED = ("#332288", "#88CCEE", "#DDCC77", "#CC6677", "#44AA99", "#882255", "#999933", "#AA4499", "#117733")
LIGHT = ("#77AADD", "#EE8866", "#EEDD88", "#44BB99", "#FFAABB", "#99DDFF", "#AAAA00", "#DDDDDD")
# For neighbouring strips of annotation. Each starts with two colours that differ in more than red against green.
PALETTES = (VIVID, LIGHT, VIVID[::-1], MUTED)
RAMPS = ("Purples", "Oranges", "Greens", "Blues")


def subgroup_colour(component: int) -> str:
    """The same in every figure."""
    return MUTED[(component - 1) % len(MUTED)]
