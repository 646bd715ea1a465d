import struct
import zipfile

import pytest

from finetti.core.errors import BadInput
from finetti.files.data import attach, workbook, workbook_size
from finetti.files.data.options import Question

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def cell(address, value):
    if isinstance(value, tuple):
        return f'<c r="{address}" {value[0]}><v>{value[1]}</v></c>'
    if isinstance(value, str):
        return f'<c r="{address}" t="inlineStr"><is><t>{value}</t></is></c>'
    return "" if value is None else f'<c r="{address}"><v>{value}</v></c>'


def grid(rows, top=1, letters="ABCD"):
    return "".join(
        f'<row r="{row}">{"".join(cell(f"{letter}{row}", value) for letter, value in zip(letters, values))}</row>'  # noqa: B905
        for row, values in enumerate(rows, top)
    )


def save(folder, sheets, shared=""):
    path = folder / "book.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        package = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'
        root = f'<Relationship Id="b" Type="{LINKS}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships {package}>{root}</Relationships>")
        names = "".join(f'<sheet name="{name}" sheetId="{i + 1}" r:id="s{i}"/>' for i, name in enumerate(sheets))
        archive.writestr("xl/workbook.xml", f'<workbook {MAIN} xmlns:r="{LINKS}"><sheets>{names}</sheets></workbook>')
        links = "".join(
            f'<Relationship Id="s{i}" Type="{LINKS}/worksheet" Target="worksheets/{i}.xml"/>'
            for i in range(len(sheets))
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships {package}>{links}</Relationships>")
        formats = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
        archive.writestr("xl/styles.xml", f"<styleSheet {MAIN}>{formats}</styleSheet>")
        archive.writestr("xl/sharedStrings.xml", f"<sst {MAIN}>{shared}</sst>")
        for i, rows in enumerate(sheets.values()):
            archive.writestr(f"xl/worksheets/{i}.xml", f"<worksheet {MAIN}><sheetData>{rows}</sheetData></worksheet>")
    return path


def read(path, **options):
    return attach({"file": path, **options})["data"]


def test_an_offset_table_with_dates_flags_and_gaps(tmp_path):
    rows = [
        ["day", "x", "ok"],
        [('s="1"', 45300), 1.234, ('t="b"', 1)],
        [('s="1"', 45293), 987, ('t="b"', 0)],
        [('s="1"', 45294), ('t="e"', "#N/A"), ('t="b"', 0)],
        [('s="1"', 45295), "0,5", ('t="b"', 1)],
    ]
    path = save(tmp_path, {"Notes": grid([["Read me"], ["first"]]), "Data": grid(rows, 3, "BCD")})
    dataset = read(path, column="x", order="day")
    assert (dataset.values.tolist(), dataset.rows.tolist(), dataset.left_out) == ([987, 0.5, 1.234], [5, 7, 4], 1)
    assert dataset.order.text(0) == "2024-01-02"
    assert read(path, column="ok").values.tolist() == [1, 0, 0, 1]


def test_an_error_cell_stops_the_reading(tmp_path):
    with pytest.raises(BadInput, match=r"Row 3 .*#DIV/0!"):
        read(save(tmp_path, {"S": grid([["x"], [1], [('t="e"', "#DIV/0!")], [2]])}))


def test_two_sheets_with_the_column_are_asked_about(tmp_path):
    path = save(tmp_path, {"One": grid([["x"], [1]]), "Two": grid([["x"], [2]])})
    with pytest.raises(Question, match="sheet=One or sheet=Two"):
        read(path, column="x")
    assert read(path, sheet="two").values.tolist() == [2]
    with pytest.raises(BadInput, match="no sheet “Three”"):
        read(path, sheet="Three")


@pytest.fixture
def never_loaded(monkeypatch):
    monkeypatch.setattr(workbook, "CalamineWorkbook", None)
    monkeypatch.setattr(workbook_size, "MAX_UNPACKED_BYTES", 5_000_000)


@pytest.mark.usefixtures("never_loaded")
class TestHugeWorkbooksAreRefusedUnloaded:
    def test_one_that_unpacks_to_too_much(self, tmp_path):
        with pytest.raises(BadInput, match="unpacks to more than"):
            read(save(tmp_path, {"S": " " * 6_000_000}))

    def test_one_that_understates_its_size(self, tmp_path):
        path = save(tmp_path, {"S": " " * 6_000_000})
        size = zipfile.ZipFile(path).getinfo("xl/worksheets/0.xml").file_size
        path.write_bytes(path.read_bytes().replace(struct.pack("<I", size), struct.pack("<I", 100)))
        with pytest.raises(BadInput, match="damaged"):
            read(path)

    @pytest.mark.parametrize(
        "far",
        [
            grid([[1]], 1_048_576, ["XFD"]),
            '<row r="1048576"><c><v>1</v></c></row><row r="2"><c r="XFD2"><v>1</v></c></row>',
            '<row r="1048576">' + "<c><v>1</v></c>" * 5000 + "</row>",
        ],
        ids=["addressed", "by its row", "counted along"],
    )
    def test_one_with_a_cell_in_the_far_corner(self, tmp_path, far):
        with pytest.raises(BadInput, match="spans more than"):
            read(save(tmp_path, {"S": grid([["x"]]) + far}))

    def test_one_that_repeats_a_long_text(self, tmp_path):
        path = save(tmp_path, {"S": grid([[('t="s"', 0)]] * 500)}, f"<si><t>{'a' * 30_000}</t></si>")
        with pytest.raises(BadInput, match="unpacks to more than"):
            read(path)


def test_a_cut_off_workbook_is_called_damaged(tmp_path):
    path = save(tmp_path, {"S": grid([["x"], [1]])})
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(BadInput, match="damaged"):
        read(path)
