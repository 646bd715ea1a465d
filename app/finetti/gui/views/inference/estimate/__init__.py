from finetti.gui.views.inference.estimate.view import VIEW

__all__ = ["VIEW"]
