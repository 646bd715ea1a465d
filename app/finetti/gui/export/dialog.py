"""Asks how a view should be exported, and shows what that gives."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QVBoxLayout,
    QWidget,
)

from finetti.core.errors import BadInput
from finetti.core.wording import counted
from finetti.document.scene import Scene
from finetti.gui.export.formats import FORMATS, GIF, PDF, SVG, Format, Options, Size, read_size
from finetti.gui.export.picture import Picture
from finetti.studies.study import Result

_PREVIEW = (560, 350)
_TEXT_SCALES = {"Small": 0.8, "Normal": 1.0, "Large": 1.15}
_VECTOR_SIZES = ((720, 450), (720, 540), (960, 540), (1280, 720))
_PIXEL_SIZES = ((1120, 700), (1280, 720), (1920, 1080), (2400, 1500), (2400, 1800), (3840, 2160))


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, scene: Scene, result: Result | None, chosen: Format, options: Options) -> None:
        """With no result yet there is no preview, and the export computes its own."""
        super().__init__(parent)
        self.setWindowTitle("Export this view")
        self._scene, self._result = scene, result
        self._formats = [known for known in FORMATS if known is not GIF or result is None or result.steps]
        self.format_box = QComboBox()
        self.format_box.addItems([known.title for known in self._formats])
        self.format_box.setCurrentText(chosen.title)
        self.size_box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.text_box = QComboBox()
        for name, scale in _TEXT_SCALES.items():
            self.text_box.addItem(name, scale)
        self.text_box.setCurrentIndex(self.text_box.findData(options.text_scale))
        self.dark_box = QCheckBox("&Dark background")
        self.dark_box.setChecked(options.dark)
        self.caption_box = QCheckBox("Sentence &under the figure")
        self.caption_box.setChecked(options.caption)
        self.note = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignTop)
        self.preview = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.preview.setAccessibleName("Preview")
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFrameShape(QFrame.Shape.StyledPanel)
        self.preview.setFixedSize(_PREVIEW[0] + 2, _PREVIEW[1] + 2)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.export_button = buttons.addButton("&Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.export_button.setDefault(True)
        self._arrange(buttons)

        self._offer_sizes()
        if options.size and self.chosen is chosen:
            self.size_box.setCurrentText(_written(options.size))
        self._refresh()
        self.format_box.currentIndexChanged.connect(self._offer_sizes)
        for changed in (
            self.format_box.currentIndexChanged,
            self.size_box.currentTextChanged,
            self.text_box.currentIndexChanged,
            self.dark_box.toggled,
            self.caption_box.toggled,
        ):
            changed.connect(self._refresh)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

    @property
    def chosen(self) -> Format:
        return self._formats[self.format_box.currentIndex()]

    @property
    def options(self) -> Options:
        size = read_size(self.size_box.currentText()) if self.chosen.size else None
        if size:
            self.chosen.check(size)
        return Options(size, self.text_box.currentData(), self.dark_box.isChecked(), self.caption_box.isChecked())

    def _arrange(self, buttons: QDialogButtonBox) -> None:
        form = QFormLayout()
        for label, box in {"&Format": self.format_box, "&Size": self.size_box, "&Text": self.text_box}.items():
            box.setAccessibleName(label.removeprefix("&"))
            form.addRow(label, box)
        form.addRow("", self.dark_box)
        form.addRow("", self.caption_box)
        side = QVBoxLayout()
        side.addLayout(form)
        side.addWidget(self.note, 1)
        side.addWidget(buttons)
        side.setSpacing(10)
        whole = QHBoxLayout(self)
        whole.addWidget(self.preview)
        whole.addLayout(side)
        whole.setSpacing(16)
        whole.setSizeConstraint(QHBoxLayout.SizeConstraint.SetFixedSize)

    def _offer_sizes(self) -> None:
        chosen = self.chosen
        for widget in (self.size_box, self.text_box, self.dark_box, self.caption_box):
            widget.setEnabled(chosen.size is not None)
        with QSignalBlocker(self.size_box):
            self.size_box.clear()
            if chosen.size:
                sizes = _VECTOR_SIZES if chosen in (SVG, PDF) else _PIXEL_SIZES
                self.size_box.addItems([_written(size) for size in sizes if max(size) <= chosen.longest_side])
                self.size_box.setCurrentIndex(self.size_box.findText(_written(chosen.size)))

    def _refresh(self) -> None:
        try:
            options = self.options
        except BadInput as error:
            self.note.setText(str(error))
            self.export_button.setEnabled(False)
            return
        self.export_button.setEnabled(True)
        stopped = self._result is not None and self._result.progress < 1
        partial = " The run was stopped, so the export is marked as partial." if stopped else ""
        self.note.setText(_about(self.chosen, options.size) + partial)
        if self._result is None:
            self.preview.setText("Still computing. The export will hold the finished result.")
        elif options.size is None:
            self.preview.setText(_contents(self._result))
        else:
            self._show_picture(self._result, options.size, options)

    def _show_picture(self, result: Result, size: Size, options: Options) -> None:
        ratio = self.devicePixelRatioF()
        shrink = ratio * min(_PREVIEW[0] / size[0], _PREVIEW[1] / size[1])
        image = Picture(self._scene, result, (round(size[0] * shrink), round(size[1] * shrink)), options).image()
        image.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(image))


def _written(size: Size) -> str:
    return f"{size[0]} × {size[1]}"


def _about(chosen: Format, size: Size | None) -> str:
    if size is None:
        return "Every digit is kept."
    if chosen in (SVG, PDF):
        return f"{size[0] * 25.4 / 96:.0f} × {size[1] * 25.4 / 96:.0f} mm on paper, and sharp at any size."
    return "The whole run, in a loop." if chosen is GIF else "Type any width and height, in pixels."


def _contents(result: Result) -> str:
    table = result.table()
    rows = max(map(len, table.values()), default=0)
    return f"{counted(rows, 'row')} of\n\n{', '.join(table)}"
