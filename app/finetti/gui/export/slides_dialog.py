"""Asks how the slides should look."""

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QLabel, QVBoxLayout, QWidget

from finetti.core.wording import counted
from finetti.gui.export.formats import Options


class SlidesDialog(QDialog):
    def __init__(self, parent: QWidget, scenes: int, options: Options) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export slides")
        self.dark_box, self.settings_box = QCheckBox("&Dark background"), QCheckBox("Sett&ings under each figure")
        self.dark_box.setChecked(options.dark)
        self.settings_box.setChecked(options.show_settings)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("&Export…", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        about = QLabel(f"{counted(scenes, 'scene')} as one 16:9 PDF.\nPrivate notes and answers are left out.")
        layout = QVBoxLayout(self)
        for widget in (about, self.dark_box, self.settings_box, buttons):
            layout.addWidget(widget)
        layout.setSpacing(12)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)

    @property
    def options(self) -> Options:
        return Options(dark=self.dark_box.isChecked(), show_settings=self.settings_box.isChecked())
