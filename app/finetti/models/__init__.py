"""Families, priors, learners and processes. Nothing here knows of settings or Qt."""
