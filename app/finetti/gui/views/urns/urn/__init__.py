from finetti.gui.views.urns.urn.view import VIEW

__all__ = ["VIEW"]
