import zipfile
from datetime import date, datetime, time, timedelta

import pytest
from docx import Document
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from tests.support.documents import save_docx, save_pdf, save_xlsx
from tests.support.gates import ScratchGate
from wengu.tools.documents.cell_formats import show_moment, show_number

MOMENT = datetime.combine(date(2026, 3, 5), time(14, 7, 9))


@pytest.fixture
def scratch(tmp_path):
    return ScratchGate(tmp_path, auto_approve=True)


@pytest.fixture
def file(scratch):
    """With no extension: a document is known by its content."""
    return scratch.workspace / "document"


@pytest.fixture
def read(scratch):
    return lambda **arguments: scratch.call("read_file", path="document", **arguments)


def rewrite(file, part, change):
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, change(data) if name == part else data)


def test_a_pdf_reads_page_by_page(file, read):
    save_pdf(file, "Rent is 900", "")
    assert read().text == "## Page 1\nRent is 900\n## Page 2\n(No text. This page may be a scan.)\n"
    assert read(offset=2, limit=1).text.startswith("Rent is 900\n[Lines 2-2.")


def test_a_pdf_is_refused_only_if_it_needs_a_password_to_open(file, read):
    save_pdf(file, "Rent", password="")
    assert read().text == "Rent\n"
    save_pdf(file, "Rent", password="hunter2")
    assert "password" in read().text


def test_a_pdf_with_no_text_is_called_a_scan(file, read):
    save_pdf(file, "", "")
    assert (read().is_error, "OCR" in read().text) == (True, True)


def test_a_word_file_reads_in_order_with_tables_and_tracked_changes(file, read):
    document = Document()
    paragraph = document.add_paragraph("租金 ")._p
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>800</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>900</w:t></w:r></w:ins>"))
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Name"
    for place, text in {(0, 2): "Sum", (1, 0): "张", (1, 1): "三", (1, 2): "5"}.items():
        table.cell(*place).text = text
    document.add_paragraph("End")
    document.sections[0].header.paragraphs[0].text = "Draft"
    document.save(file)
    assert read().text == "租金 900\nName\t\tSum\n张\t三\t5\nEnd\n## Header\nDraft\n"


def test_every_sheet_of_a_workbook_is_read(file, read):
    book = Workbook()
    book.active.append(["姓名", None, "two\nlines", True])
    book.create_sheet("合计").append([0.1 + 0.2, "=A1*2"])
    book.save(file)
    rewrite(file, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b'ref="A1:D1"', b'ref="A1"'))
    assert read().text == '## Sheet\n姓名\t\t"two\nlines"\tTRUE\n## 合计\n0.3\t=A1*2\n'
    rewrite(file, "xl/worksheets/sheet2.xml", lambda xml: xml.replace(b"</f><v></v>", b"</f><v>0.6</v>"))
    assert read().text.endswith("0.3\t0.6\n")


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (13800138000, "General", "13800138000"),
        (1234.5, "#,##0.00", "1,234.50"),
        (2.675, "0.00", "2.68"),
        (0.125, "0.0%", "12.5%"),
        (42, "00000", "00042"),
        (-1234, '"¥"#,##0;[Red]("¥"#,##0)', "(¥1,234)"),
        (-5, "0;[Red]0", "-5"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (1500, '_(* #,##0_);_(* \\(#,##0\\);_(* "-"_);_(@_)', "1,500"),
        (1_250_000, '0.0,,"M"', "1.3M"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.5, "# ?/?", "1.5"),
        (MOMENT, "mm-dd-yy", "2026-03-05"),
        (MOMENT, 'yyyy"年"m"月"d"日" aaaa', "2026年3月5日 星期四"),
        (MOMENT, "d-mmm-yy h:mm AM/PM", "5-Mar-26 2:07 PM"),
        (time(9, 5), "hh:mm:ss", "09:05:00"),
        (timedelta(hours=30, minutes=5), "[h]:mm", "30:05"),
    ],
)
def test_a_cell_reads_as_it_is_shown(file, read, value, code, shown):
    save_xlsx(file, value, code)
    assert read().text == f"## Sheet\n{shown}\n"


def test_a_date_in_a_built_in_chinese_format_is_no_serial_number(file, read):
    save_xlsx(file, MOMENT, "mm-dd-yy")
    rewrite(file, "xl/styles.xml", lambda xml: xml.replace(b'numFmtId="14"', b'numFmtId="31"'))
    assert read().text == "## Sheet\n2026年3月5日\n"


@given(st.floats(allow_nan=False, allow_infinity=False), st.text('#0?,.%E+-;"[]$\\_*@ymdhs/ ', max_size=12))
def test_no_format_code_is_a_crash(value, code):
    assert isinstance(show_number(value, code) + show_moment(MOMENT, code), str)


@pytest.mark.parametrize("save", [save_pdf, save_docx, save_xlsx])
def test_a_cut_off_document_is_called_damaged(file, read, save):
    save(file, "Rent")
    file.write_bytes(file.read_bytes()[:200])
    assert "damaged" in read().text


def test_an_encrypted_office_file_is_named(file, read):
    file.write_bytes(bytes.fromhex("d0cf11e0a1b11ae1") + bytes(504))
    assert "password" in read().text


def test_a_zip_bomb_is_refused(file, read):
    save_docx(file, "Rent")
    assert read().text == "Rent\n"
    rewrite(file, "word/document.xml", lambda xml: xml + b" " * 11_000_000)
    assert "over the limit" in read().text


def test_a_document_may_have_ten_thousand_parts_and_no_more(file, read):
    save_docx(file, "Rent")
    with zipfile.ZipFile(file, "a") as archive:
        for number in range(10_000 - len(archive.namelist())):
            archive.writestr(str(number), "")
    assert read().text == "Rent\n"

    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("one more", "")
    assert "more than the limit of 10,000 entries" in read().text


@pytest.mark.parametrize("save", [save_pdf, save_docx, save_xlsx])
def test_a_document_is_never_replaced_with_plain_text(scratch, file, save):
    save(file, "Rent")
    before = file.read_bytes()
    assert "not a text format" in scratch.call("write_file", path="document", content="Fee").text
    assert "not a text format" in scratch.call("patch", path="document", old="Rent", new="Fee").text
    assert file.read_bytes() == before


def test_plain_text_is_not_saved_under_a_documents_name(scratch):
    assert scratch.call("write_file", path="new.DOCX", content="Fee").is_error
    assert not scratch.call("write_file", path="new.md", content="Fee").is_error
