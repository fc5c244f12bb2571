"""mCGfinder on arrays: decomposition, nulls and evidence."""
