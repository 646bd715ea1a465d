from finetti.gui.views.exchangeability.mixing.view import VIEW

__all__ = ["VIEW"]
