"""Bayesian learning and exchangeability, live."""
