"""What every other folder shares: errors, options, the account of inputs, progress and parallel work."""
