"""Asks how a view should be exported, and shows what that gives."""

from dataclasses import replace
from pathlib import Path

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
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from finetti.core.errors import BadInput
from finetti.core.wording import counted
from finetti.document.scene import Scene
from finetti.gui.export.formats import FORMATS, GIF, PDF, PNG, SVG, Format, Options, Size, read_size
from finetti.gui.export.frames import frame_steps, latex_line
from finetti.gui.export.picture import Picture
from finetti.studies.study import Result

_PREVIEW = (560, 350)
_PLOT_NAME_LETTERS = 24
_TEXT_SCALES = {"Small": 0.8, "Normal": 1.0, "Large": 1.15}
_VECTOR_SIZES = ((720, 450), (720, 540), (960, 540), (1280, 720))
_PIXEL_SIZES = ((1120, 700), (1280, 720), (1920, 1080), (2400, 1500), (2400, 1800), (3840, 2160))


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, scene: Scene, result: Result | None, chosen: Format, options: Options) -> None:
        """With no result yet there is no preview, and the export computes its own."""
        super().__init__(parent)
        self.setWindowTitle("Export this view")
        self._scene, self._result = scene, result
        # The end of the stretch that was changed last, which the preview shows.
        self._step = result.steps if result else 0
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
        self.settings_box = QCheckBox("Sett&ings under the figure")
        self.settings_box.setChecked(options.show_settings)
        self.plot_box = QComboBox(minimumContentsLength=_PLOT_NAME_LETTERS)
        self.plot_box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.plot_box.addItem("All the plots", "")
        self.frames_box = QCheckBox("&Numbered frames, for Beamer")
        self.frames_box.setChecked(options.frames)
        steps = result.steps if result else 0
        self.first_box, self.last_box = _step_box("First step", 0, steps), _step_box("Last step", 0, steps)
        self.last_box.setValue(steps)
        self.every_box = _step_box("Steps from one frame to the next", 1, max(steps, 1))
        self.note = QLabel(textFormat=Qt.TextFormat.PlainText, wordWrap=True, alignment=Qt.AlignmentFlag.AlignTop)
        self.note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.note.setFixedSize(_PREVIEW[0], 4 * self.note.fontMetrics().lineSpacing())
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
            self.settings_box.toggled,
            self.plot_box.currentIndexChanged,
            self.frames_box.toggled,
            self.every_box.valueChanged,
        ):
            changed.connect(self._refresh)
        for box in (self.first_box, self.last_box):
            box.valueChanged.connect(self._show_step)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)

    @property
    def chosen(self) -> Format:
        return self._formats[self.format_box.currentIndex()]

    @property
    def options(self) -> Options:
        size = read_size(self.size_box.currentText()) if self.chosen.size else None
        frames = self.frames_box.isEnabled() and self.frames_box.isChecked()
        options = Options(
            size,
            self.text_box.currentData(),
            self.dark_box.isChecked(),
            self.caption_box.isChecked(),
            self.settings_box.isChecked(),
            plot=self.plot_box.currentData() if size else "",
            steps=(self.first_box.value(), self.last_box.value()) if self.first_box.isEnabled() else None,
            frames=frames,
            every=self.every_box.value() if frames else 1,
        )
        options.check(self.chosen)
        return options

    def _arrange(self, buttons: QDialogButtonBox) -> None:
        form = QFormLayout()
        boxes = {"&Format": self.format_box, "&Plot": self.plot_box, "&Size": self.size_box, "&Text": self.text_box}
        for label, box in boxes.items():
            box.setAccessibleName(label.removeprefix("&"))
            form.addRow(label, box)
        for check_box in (self.dark_box, self.caption_box, self.settings_box, self.frames_box):
            form.addRow("", check_box)
        step_boxes = {"F&rom step": self.first_box, "T&o step": self.last_box, "Steps per fra&me": self.every_box}
        for label, step_box in step_boxes.items():
            form.addRow(label, step_box)
        side, shown = QVBoxLayout(), QVBoxLayout()
        side.addLayout(form)
        side.addStretch()
        side.addWidget(buttons)
        side.setSpacing(10)
        shown.addWidget(self.preview)
        shown.addWidget(self.note, 1, Qt.AlignmentFlag.AlignTop)
        whole = QHBoxLayout(self)
        whole.addLayout(shown)
        whole.addLayout(side)
        whole.setSpacing(16)
        whole.setSizeConstraint(QHBoxLayout.SizeConstraint.SetFixedSize)

    def _offer_sizes(self) -> None:
        chosen = self.chosen
        for widget in (self.size_box, self.text_box, self.dark_box, self.caption_box, self.settings_box):
            widget.setEnabled(chosen.size is not None)
        with QSignalBlocker(self.size_box):
            self.size_box.clear()
            if chosen.size:
                sizes = _VECTOR_SIZES if chosen in (SVG, PDF) else _PIXEL_SIZES
                self.size_box.addItems([_written(size) for size in sizes if max(size) <= chosen.longest_side])
                self.size_box.setCurrentIndex(self.size_box.findText(_written(chosen.size)))

    def _enable(self) -> None:
        chosen, result = self.chosen, self._result
        self.plot_box.setEnabled(chosen.size is not None and self.plot_box.count() > 1)
        self.frames_box.setEnabled(chosen in (PNG, SVG, PDF) and (result is None or result.steps > 0))
        frames = self.frames_box.isEnabled() and self.frames_box.isChecked()
        for box in (self.first_box, self.last_box):
            box.setEnabled(result is not None and (frames or chosen is GIF))
        self.every_box.setEnabled(result is not None and frames)

    def _show_step(self, step: int) -> None:
        self._step = step
        self._refresh()

    def _about_steps(self, options: Options) -> str:
        result = self._result
        if result is None or options.steps is None:
            return ""
        first, last = (result.words.label(result.step_label(step)) for step in options.steps)
        if not options.frames:
            return f" From {first} to {last}."
        count = len(frame_steps(options, result.steps))
        return f"\n{count} frames, from {first} to {last}. In LaTeX:\n{latex_line(Path('NAME'), count)}"

    def _offer_plots(self, picture: Picture) -> None:
        if self.plot_box.count() == 1 and len(picture.figure.plot_names) > 1:
            for name, title in {plot.name: plot.title or plot.name for plot in picture.figure.plots}.items():
                self.plot_box.addItem(picture.figure.words.label(title), name)
            self.plot_box.view().setMinimumWidth(self.plot_box.view().sizeHintForColumn(0))
            self._enable()

    def _refresh(self) -> None:
        self._enable()
        try:
            options = self.options
            about_steps = self._about_steps(options)
            contents = _contents(self._result) if self._result and options.size is None else ""
        except BadInput as error:
            self.note.setText(str(error))
            self.export_button.setEnabled(False)
            return
        self.export_button.setEnabled(True)
        stopped = self._result is not None and self._result.progress < 1
        partial = " The run was stopped, so the export is marked as partial." if stopped else ""
        self.note.setText(_about(self.chosen, options.size) + partial + about_steps)
        if self._result is None:
            self.preview.setText("Still computing. The export will hold the finished result.")
        elif options.size is None:
            self.preview.setText(contents)
        else:
            self._show_picture(self._result, options.size, options)

    def _show_picture(self, result: Result, size: Size, options: Options) -> None:
        ratio = self.devicePixelRatioF()
        shrink = ratio * min(_PREVIEW[0] / size[0], _PREVIEW[1] / size[1])
        scene = replace(self._scene, step=self._step) if options.steps else self._scene
        picture = Picture(scene, result, (round(size[0] * shrink), round(size[1] * shrink)), options)
        self._offer_plots(picture)
        image = picture.image()
        image.setDevicePixelRatio(ratio)
        self.preview.setPixmap(QPixmap.fromImage(image))


def _step_box(name: str, least: int, most: int) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    box.setAccessibleName(name)
    return box


def _written(size: Size) -> str:
    return f"{size[0]} × {size[1]}"


def _about(chosen: Format, size: Size | None) -> str:
    if size is None:
        return "Every digit is kept."
    if chosen in (SVG, PDF):
        return f"{size[0] * 25.4 / 96:.0f} × {size[1] * 25.4 / 96:.0f} mm on paper, and sharp at any size."
    return "It plays in a loop." if chosen is GIF else "Type any width and height, in pixels."


def _contents(result: Result) -> str:
    table = result.table()
    rows = max(map(len, table.values()), default=0)
    return f"{counted(rows, 'row')} of\n\n{', '.join(table)}"
