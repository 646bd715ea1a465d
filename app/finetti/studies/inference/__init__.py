"""The views that learn an unknown θ, and what they share."""
