from finetti.gui.views.exchangeability.shuffle.view import VIEW

__all__ = ["VIEW"]
