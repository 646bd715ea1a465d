"""Makes what the fields show count, before the picture is saved, exported, copied or left."""

from PySide6.QtWidgets import QWidget

from finetti.core.wording import quoted
from finetti.gui.controls.message_box import ask, declining, destroying
from finetti.gui.shell.open_document import OpenDocument, Then
from finetti.gui.shell.sidebar import Sidebar


class TypedFields:
    """Titles, notes and answers need none of this: each key goes straight to the document."""

    def __init__(self, window: QWidget, document: OpenDocument, sidebar: Sidebar) -> None:
        self._window, self._document, self._sidebar = window, document, sidebar

    def enter(self) -> bool:
        """As if Enter were pressed in each. False if one shows text that cannot be used."""
        return self._sidebar.panel.enter_typing() is None

    def then(self, proceed: Then) -> None:
        """Goes on only once every field shows what is in force."""
        panel = self._sidebar.panel
        field = panel.enter_typing()
        if field is None:
            proceed()
            return

        def correct() -> None:
            field.setFocus()
            field.selectAll()

        def give_up() -> None:
            panel.give_up_typing()
            proceed()

        # A tab or a row of the list may have been clicked, and must go back.
        self._document.changed.emit()
        ask(
            self._window,
            "An entry cannot be used",
            f"What you typed in {quoted(field.accessibleName())} cannot be used: {panel.message.text()}\n\n"
            f"The picture still uses {field.in_force}.",
            declining("&Correct it", correct),
            destroying("&Go on without it", give_up),
        )
