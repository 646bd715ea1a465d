from finetti.gui.views.inference.predict.view import VIEW

__all__ = ["VIEW"]
