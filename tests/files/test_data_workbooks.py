import struct
import zipfile

import pytest

from finetti.core.errors import BadInput
from finetti.files.data import attach, workbook, workbook_survey
from finetti.files.data.options import Ambiguity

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


def save(folder, sheets, shared="", after=""):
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
            archive.writestr(
                f"xl/worksheets/{i}.xml", f"<worksheet {MAIN}><sheetData>{rows}</sheetData>{after}</worksheet>"
            )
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


def test_an_error_cell_has_no_value_and_is_told(tmp_path):
    dataset = read(save(tmp_path, {"S": grid([["x"], [1], [('t="e"', "#DIV/0!")], [2]])}))
    assert (dataset.values.tolist(), dataset.note) == ([1, 2], "Left out: row 3 (no value).")


@pytest.mark.parametrize("formula", ["<f>A2+1</f><v />", "<f>A2+1</f>", '<f t="shared" si="0"/><v></v>'])
def test_a_formula_with_no_saved_result_is_named(tmp_path, formula):
    path = save(tmp_path, {"S": grid([["x"], [1], [5], [2]]) + f'<row r="5"><c r="A5">{formula}</c></row>'})
    with pytest.raises(Ambiguity, match="formula with no saved result in row 5"):
        read(path)
    assert read(path, skip=5).values.tolist() == [1, 5, 2]


def test_two_sheets_with_the_column_are_asked_about(tmp_path):
    path = save(tmp_path, {"One": grid([["x"], [1]]), "Two": grid([["x"], [2]])})
    with pytest.raises(Ambiguity, match="sheet=One or sheet=Two"):
        read(path, column="x")
    assert read(path, sheet="two").values.tolist() == [2]
    with pytest.raises(BadInput, match="no sheet “Three”"):
        read(path, sheet="Three")


@pytest.fixture
def never_loaded(monkeypatch):
    monkeypatch.setattr(workbook, "CalamineWorkbook", None)
    monkeypatch.setattr(workbook_survey, "MAX_UNPACKED_BYTES", 5_000_000)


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


def test_hidden_rows_are_asked_about_on_their_own_sheet(tmp_path):
    rows = grid([["x"], [1.5], [7], [2.5]])
    path = save(tmp_path, {"Plain": rows, "Filtered": rows.replace('<row r="3"', '<row hidden="1" r="3"')})
    assert read(path, sheet="Plain").size == 3
    with pytest.raises(Ambiguity, match=r"row 3.*hidden=skip or hidden=keep"):
        read(path, sheet="Filtered")
    assert [read(path, sheet="Filtered", hidden=each).size for each in ("skip", "keep")] == [2, 3]


def test_merged_cells_name_each_row_of_their_group_but_never_repeat_a_value(tmp_path):
    rows = grid([["site", "x"], ["east", 1.5], [None, 7], ["west", 2.5], [None, None]])
    merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in ("A2:A3", "A4:A5", "B4:B5"))
    dataset = read(save(tmp_path, {"S": rows}, after=f"<mergeCells>{merges}</mergeCells>"), column="x", group="site")
    assert (dataset.values.tolist(), dataset.groups.codes.tolist()) == ([1.5, 7, 2.5], [0, 0, 1])


def zipped(path, parts):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def test_workbooks_that_are_zipped_oddly_or_formatted_far_out(tmp_path):
    far = '<row r="1048576"><c r="XFD1048576" s="1"></c></row>'
    path = save(tmp_path, {"S": grid([["x"], [1.5], [7]]) + far})
    with zipfile.ZipFile(path) as archive:
        parts = {name.replace("/", "\\"): archive.read(name) for name in archive.namelist()}
    content = bytearray(path.read_bytes())
    # The first part's time, which the zip's directory also holds.
    content[10] ^= 1
    path.write_bytes(content)
    for each in (path, zipped(tmp_path / "slanted.xlsx", parts)):
        assert read(each).values.tolist() == [1.5, 7]


def open_document(folder, rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    row = '<table:table-row {1}><table:table-cell office:value-type="float" office:value="{0}"/></table:table-row>'
    cells = "".join(row.format(*each) for each in rows)
    body = f'<office:spreadsheet><table:table table:name="S">{cells}</table:table></office:spreadsheet>'
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}><office:body>{body}</office:body></office:document-content>",
    }
    return zipped(folder / "book.ods", parts)


def test_an_open_document(tmp_path):
    rows = [(1.5, 'table:number-rows-repeated="2"'), (7, 'table:visibility="collapse"'), (2.5, "")]
    assert read(open_document(tmp_path, rows), hidden="skip").values.tolist() == [1.5, 1.5, 2.5]
    with pytest.raises(BadInput, match="spans more than"):
        read(open_document(tmp_path, [(1, 'table:number-rows-repeated="90000000"')]))


def binary_workbook(folder, cells):
    def record(kind, body=b""):
        return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(body)]) + body

    def wide(text):
        return struct.pack("<I", len(text)) + text.encode("utf-16-le")

    rows = b"".join(
        record(0, struct.pack("<IIHBBBI", row, 0, 300, 0, 0x10 * hidden, 0, 0))
        + record(5, struct.pack("<IId", column, 0, value))
        for row, column, value, hidden in cells
    )
    package = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'
    link = f'<Relationship Id="s" Type="{LINKS}/worksheet" Target="worksheets/sheet1.bin"/>'
    sheets = record(156, bytes(8) + wide("s") + wide("S"))
    parts = {
        "xl/workbook.bin": record(131) + record(143) + sheets + record(144) + record(157, bytes(26)) + record(132),
        "xl/_rels/workbook.bin.rels": f"<Relationships {package}>{link}</Relationships>",
        "xl/worksheets/sheet1.bin": record(129)
        + record(147, bytes(23))
        + record(148, bytes(16))
        + record(145)
        + rows
        + record(146)
        + record(130),
    }
    return zipped(folder / "book.xlsb", parts)


def test_a_binary_workbook(tmp_path):
    cells = [(0, 0, 1.5, False), (1, 0, 7, True), (2, 0, 2.5, False)]
    assert read(binary_workbook(tmp_path, cells), hidden="skip").values.tolist() == [1.5, 2.5]
    with pytest.raises(BadInput, match="spans more than"):
        read(binary_workbook(tmp_path, [*cells, (1_000_000, 16_000, 1, False)]))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"\xef\xbb\xbf\r\n<html><table><tr><td>1</td></tr></table>", "web page"),
        ("<table><tr><td>1</td></tr></table>".encode("utf-16"), "web page"),
    ],
    ids=["locked", "page", "wide page"],
)
def test_what_only_passes_for_a_workbook_is_named(tmp_path, content, words):
    (tmp_path / "book.xls").write_bytes(content)
    with pytest.raises(BadInput, match=words):
        read(tmp_path / "book.xls")


def test_a_cut_off_workbook_is_called_damaged(tmp_path):
    path = save(tmp_path, {"S": grid([["x"], [1]])})
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(BadInput, match="damaged"):
        read(path)
