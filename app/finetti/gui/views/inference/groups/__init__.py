from finetti.gui.views.inference.groups.view import VIEW

__all__ = ["VIEW"]
