"""Small files of each format, built from their parts, for tests and benchmarks."""

import io
import json
import struct
import zipfile
import zlib
from contextlib import closing
from xml.sax.saxutils import escape

from bot.documents.readers import RawFile, read_file
from bot.documents.sources.source import Failed, Found
from bot.settings.reading import ReadingSettings

OFFICE = "http://schemas.openxmlformats.org"
RELATION = f"{OFFICE}/officeDocument/2006/relationships"
PROPERTIES = f"""<cp:coreProperties xmlns:cp="{OFFICE}/package/2006/metadata/core-properties"
xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/">
<dc:creator>Ana</dc:creator><cp:keywords>hr; leave</cp:keywords>
<dcterms:modified>2024-02-01T09:00:00Z</dcterms:modified></cp:coreProperties>"""


def items_of(name, data, media_type=None, **settings):
    data = data.encode() if isinstance(data, str) else data
    return read_file(RawFile(name, data, media_type), ReadingSettings(**settings))


def content_of(name, data, media_type=None, **settings):
    (item,) = items_of(name, data, media_type, **settings)
    assert isinstance(item, Found), item
    return item.content


def refusal_of(name, data, media_type=None, **settings):
    (item,) = items_of(name, data, media_type, **settings)
    assert isinstance(item, Failed), item
    return item.error


def texts(content):
    return [block.text for block in content.blocks]


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, json.dumps(data) if isinstance(data, list) else data)
    return buffer.getvalue()


def at(x, y, text, size=10, bold=False):
    """A PDF's instruction to draw text, `y` points from the top of the page."""
    shown = text.encode("cp1252").hex()
    return f"BT /{'Bold' if bold else 'Plain'} {size} Tf {x} {792 - y} Td <{shown}> Tj ET\n"


def lines(x, y, rows, **style):
    return "".join(at(x, y + 12 * index, row, **style) for index, row in enumerate(rows))


def grid(y, rows):
    return "".join(
        at(72 + 110 * column, y + 16 * index, cell)
        for index, row in enumerate(rows)
        for column, cell in enumerate(row)
        if cell
    )


def pdf(*pages, info=""):
    """Each page is a string of drawing instructions."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica{}/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{6 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        font.format(""),
        font.format("-Bold"),
        f"<<{info}>>",
    ]
    for page in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</Plain 3 0 R/Bold 4 0 R>>>>>>",
            f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
        ]
    out, offsets = io.StringIO(), []
    out.write("%PDF-1.4\n")
    for number, body in enumerate(objects, 1):
        offsets.append(out.tell())
        out.write(f"{number} 0 obj\n{body}\nendobj\n")
    start = out.tell()
    out.write(f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n")
    out.writelines(f"{offset:010} 00000 n \n" for offset in offsets)
    out.write(f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R/Info 5 0 R>>\n")
    out.write(f"startxref\n{start}\n%%EOF\n")
    return out.getvalue().encode("latin-1")


def _rendered(page):
    """Rows of grey pixels."""
    import pypdfium2

    with closing(pypdfium2.PdfDocument(pdf(page))) as document:
        bitmap = document[0].render(scale=2, grayscale=True)
        pixels = bytes(bitmap.buffer)
        return [pixels[at : at + bitmap.stride] for at in range(0, len(pixels), bitmap.stride)]


def png_of(page):
    def part(body):
        return struct.pack("!I", len(body) - 4) + body + struct.pack("!I", zlib.crc32(body))

    rows = _rendered(page)
    header = b"IHDR" + struct.pack("!II5B", len(rows[0]), len(rows), 8, 0, 0, 0, 0)
    pixels = b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows))
    return b"\x89PNG\r\n\x1a\n" + part(header) + part(pixels) + part(b"IEND")


def scan_of(page):
    """A page that shows a picture of `page`, and has no text."""
    rows = _rendered(page)
    pixels = zlib.compress(b"".join(rows)).hex()
    size = f"/W {len(rows[0])} /H {len(rows)}"
    return f"612 0 0 792 0 0 cm BI {size} /BPC 8 /CS /G /F [/AHx /Fl] ID {pixels}> EI"


def _links(links):
    items = "".join(
        f'<Relationship Id="r{index}" Type="{RELATION}/{kind}" Target="{target}"/>'
        for index, (kind, target) in enumerate(links)
    )
    return f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{items}</Relationships>'


def _package(main, main_type, links, parts):
    folder, _, name = main.partition("/")
    kind = f"application/vnd.openxmlformats-officedocument.{main_type}.main+xml"
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/>'
            f'<Override PartName="/{main}" ContentType="{kind}"/></Types>',
            "_rels/.rels": _links([("officeDocument", main)]),
            f"{folder}/_rels/{name}.rels": _links(links),
            "docProps/core.xml": PROPERTIES,
            **parts,
        }
    )


def paragraph(text, style="", run=""):
    named = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{named}<w:r><w:rPr>{run}</w:rPr><w:t>{escape(text)}</w:t></w:r></w:p>"


def docx(body, footnotes=""):
    space = f'xmlns:w="{OFFICE}/wordprocessingml/2006/main"'
    styles = "".join(
        f'<w:style w:type="paragraph" w:styleId="Heading{n}"><w:name w:val="heading {n}"/>'
        f'<w:pPr><w:outlineLvl w:val="{n - 1}"/></w:pPr></w:style>'
        for n in (1, 2)
    )
    return _package(
        "word/document.xml",
        "wordprocessingml.document",
        [("styles", "styles.xml"), ("footnotes", "footnotes.xml")],
        {
            "word/document.xml": f"<w:document {space}><w:body>{body}</w:body></w:document>",
            "word/styles.xml": f"<w:styles {space}>{styles}</w:styles>",
            "word/footnotes.xml": f"<w:footnotes {space}>{footnotes}</w:footnotes>",
        },
    )


def pptx(*slides, hidden=()):
    """Each slide is a title, a text and notes."""
    space = (
        f'xmlns:p="{OFFICE}/presentationml/2006/main" xmlns:r="{RELATION}" '
        f'xmlns:a="{OFFICE}/drawingml/2006/main"'
    )

    def shapes(**by_role):
        drawn = "".join(
            f'<p:sp><p:nvSpPr><p:cNvPr id="2" name=""/><p:cNvSpPr/><p:nvPr><p:ph type="{role}"/>'
            f"</p:nvPr></p:nvSpPr><p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"
            for role, text in by_role.items()
        )
        return f"<p:cSld><p:spTree>{drawn}</p:spTree></p:cSld>"

    ids = "".join(f'<p:sldId id="{256 + n}" r:id="r{n}"/>' for n in range(len(slides)))
    main = "ppt/presentation.xml"
    parts = {main: f"<p:presentation {space}><p:sldIdLst>{ids}</p:sldIdLst></p:presentation>"}
    for n, (title, text, notes) in enumerate(slides, 1):
        slide = shapes(title=title, body=text, sldNum=n)
        parts |= {
            f"ppt/slides/s{n}.xml": f'<p:sld {space} show="{int(n not in hidden)}">{slide}</p:sld>',
            f"ppt/slides/_rels/s{n}.xml.rels": _links([("notesSlide", f"../notesSlides/n{n}.xml")]),
            f"ppt/notesSlides/n{n}.xml": f"<p:notes {space}>{shapes(body=notes)}</p:notes>",
        }
    links = [("slide", f"slides/s{n + 1}.xml") for n in range(len(slides))]
    return _package(main, "presentationml.presentation", links, parts)


def xlsx(sheets, merged=(), hidden=()):
    """A cell is text, a number, a `(number, format)` pair, `=` for an unsaved formula, or None."""
    space = f'xmlns="{OFFICE}/spreadsheetml/2006/main" xmlns:r="{RELATION}"'
    formats, strings = {"General": 0}, {}

    def cell(place, value):
        if value == "=":
            return f'<c r="{place}"><f>1+1</f></c>'
        if isinstance(value, str):
            return f'<c r="{place}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>'
        number, code = value if isinstance(value, tuple) else (value, "General")
        return f'<c r="{place}" s="{formats.setdefault(code, len(formats))}"><v>{number}</v></c>'

    def row(number, values):
        cells = (cell(f"{chr(65 + i)}{number}", v) for i, v in enumerate(values) if v is not None)
        return f'<row r="{number}">{"".join(cells)}</row>'

    merges = "".join(f'<mergeCell ref="{area}"/>' for area in merged)
    parts, listed = {}, ""
    for index, (name, rows) in enumerate(sheets.items()):
        data = "".join(row(number, values) for number, values in enumerate(rows, 1))
        parts[f"xl/worksheets/{index}.xml"] = (
            f"<worksheet {space}><sheetData>{data}</sheetData><mergeCells>{merges}</mergeCells>"
            "</worksheet>"
        )
        state = "hidden" if name in hidden else "visible"
        listed += f'<sheet name="{name}" state="{state}" r:id="r{index}"/>'
    codes = "".join(
        f'<numFmt numFmtId="{164 + index}" formatCode="{escape(code, {chr(34): "&quot;"})}"/>'
        for code, index in formats.items()
    )
    styles = "".join(f'<xf numFmtId="{164 + index}"/>' for index in formats.values())
    shared = "".join(f"<si><t>{escape(text)}</t></si>" for text in strings)
    parts |= {
        "xl/workbook.xml": f"<workbook {space}><sheets>{listed}</sheets></workbook>",
        "xl/styles.xml": f"<styleSheet {space}><numFmts>{codes}</numFmts>"
        f"<cellXfs>{styles}</cellXfs></styleSheet>",
        "xl/strings.xml": f"<sst {space}>{shared}</sst>",
    }
    links = [("worksheet", f"worksheets/{index}.xml") for index in range(len(sheets))]
    links += [("styles", "styles.xml"), ("sharedStrings", "/xl/strings.xml")]
    return _package("xl/workbook.xml", "spreadsheetml.sheet", links, parts)
