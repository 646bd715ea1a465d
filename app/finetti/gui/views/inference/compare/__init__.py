from finetti.gui.views.inference.compare.view import VIEW

__all__ = ["VIEW"]
