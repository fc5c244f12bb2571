"""mCGfinder: cancer driver genes from a cohort's mutations."""
