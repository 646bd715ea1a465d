from finetti.gui.views.exchangeability.pairs.view import VIEW

__all__ = ["VIEW"]
