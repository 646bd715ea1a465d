"""Scenes and data in; scenes and tables out."""
