from finetti.gui.views.urns.forecast.view import VIEW

__all__ = ["VIEW"]
