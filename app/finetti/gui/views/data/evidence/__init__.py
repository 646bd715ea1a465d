from finetti.gui.views.data.evidence.view import VIEW

__all__ = ["VIEW"]
