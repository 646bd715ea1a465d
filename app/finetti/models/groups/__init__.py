"""Many groups, each with its own θ, where the θs are exchangeable."""
