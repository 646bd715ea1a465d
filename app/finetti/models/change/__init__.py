"""Where a series changes: it is cut into exchangeable stretches, each with a θ of its own."""
