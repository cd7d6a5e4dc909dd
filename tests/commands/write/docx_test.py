"""Reads a Word report with Python's own zip and XML readers."""
import html.parser
import os
import posixpath
import re
import subprocess
import tempfile
import unittest
import zipfile
from xml.etree import ElementTree

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
AWKWARD = "</w:t>&amp;'\x01\uffff"
SHOWN = "</w:t>&amp;'\u2401\ufffd"

# The children of each element that we write, in the order of ECMA-376's wml.xsd.
ORDERS = {
    "pPr": "pStyle keepNext keepLines widowControl pBdr shd spacing ind contextualSpacing jc outlineLvl",
    "rPr": "rStyle rFonts b i noProof color sz u lang",
    "tbl": "tblPr tblGrid tr",
    "tblPr": "tblStyle tblW tblBorders tblLayout tblCellMar tblLook tblCaption",
    "tr": "trPr tc",
    "tc": "tcPr p",
    "tcPr": "tcW tcBorders vAlign",
    "sectPr": "headerReference pgSz pgMar",
    "style": "name basedOn next qFormat pPr rPr tblPr tblStylePr",
}


def report(name, **environment):
    commands = (
        f'open data.csv; use x*; correlate; pca n=2; kmeans k=2; verdict; report {name} title="{AWKWARD}"'
    )
    subprocess.run([os.environ["ASTERISM"], "-c", commands], check=True,
                   stdout=subprocess.DEVNULL, env={**os.environ, **environment})
    with open(name, "rb") as file:
        return file.read()


class Page(html.parser.HTMLParser):
    """The words of an HTML report, those in italics, and what stands for each figure."""

    def __init__(self, text):
        super().__init__()
        self.inside, self.text, self.italics, self.labels = set(), "", [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.inside.add(tag)
        if ("role", "img") in attributes and tag == "div":
            self.labels.append(dict(attributes)["aria-label"])

    def handle_endtag(self, tag):
        self.inside.discard(tag)
        self.text += " " if tag in ("td", "th", "p") else ""

    def handle_data(self, data):
        if "main" in self.inside and "svg" not in self.inside:
            self.text += data
            self.italics += [data] if "i" in self.inside else []


def words_of_markdown(text):
    """What a viewer shows, without the pictures, and without the stops after captions' numbers."""
    parts = text.split("```\n")
    for index in range(0, len(parts), 2):
        part = re.sub(r"^(!\[.*|\|[-:|]+$|#+ |> )| \u00b7$", "", parts[index], flags=re.M)
        part = re.sub(r"\[(.*)\]\(#.*\)", r"\1", part)
        part = re.sub(r"^\*\*((Table|Figure) \d+)\.", r"\1", part, flags=re.M)
        parts[index] = html.unescape(re.sub(r"\\(.)|[*|]", lambda mark: mark[1] or "", part))
    return " ".join(parts).split()


def text_of(element):
    return "".join(
        " " if node.tag == W + "br" else node.text or ""
        for node in element.iter() if node.tag in (W + "t", W + "br")).replace("\u2212", "-")


def value(element, path):
    found = element.find("/".join(W + step for step in path.split("/")))
    return None if found is None else found.get(W + "val", "on")


class WordReport(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        os.chdir(folder.name)
        with open("data.csv", "w", encoding="utf-8") as file:
            print(f"x{AWKWARD}", *(f"x_with_a_long_name{n}" for n in range(11)), sep=",", file=file)
            for row in range(60):
                print(*((row * row * (n + 3) + row * n) % 61 + 90 * (row % 2) for n in range(12)),
                      sep=",", file=file)
        cls.page = Page(report("r.html").decode().replace("report r.html", "report r.docx"))
        cls.markdown = report("r.md").decode().replace("report r.md", "report r.docx")
        cls.bytes = report("r.docx")
        cls.archive = zipfile.ZipFile("r.docx")
        cls.parts = {name: ElementTree.fromstring(cls.archive.read(name))
                     for name in cls.archive.namelist() if not name.endswith(".png")}
        cls.body = cls.parts["word/document.xml"][0]
        cls.styles = {style.get(W + "styleId"): style
                      for style in cls.parts["word/styles.xml"].iter(W + "style")}

    def styled(self, style):
        return [text_of(p) for p in self.body.iter(W + "p") if value(p, "pPr/pStyle") == style]

    def test_its_text_and_italics_are_those_of_the_page(self):
        words = " ".join(map(text_of, self.body.iter(W + "p"))).split()
        self.assertGreater(len(words), 1000)
        self.assertEqual(words, self.page.text.split())
        italics = [text_of(run).strip() for run in self.body.iter(W + "r")
                   if value(run, "rPr/rStyle") == "Emphasis"]
        self.assertEqual(italics, self.page.italics)

    def test_its_text_is_that_of_the_markdown(self):
        self.assertEqual(" ".join(map(text_of, self.body.iter(W + "p"))).split(),
                         words_of_markdown(self.markdown.replace("\uffff", "\ufffd")))

    def test_a_negative_number_has_a_sign_after_which_no_line_breaks(self):
        text = "".join(node.text or "" for p in self.body.iter(W + "p")
                       if value(p, "pPr/pStyle") == "BodyText" for node in p.iter(W + "t"))
        self.assertRegex(text, r" \u2212\.\d")
        self.assertNotRegex(text, r"[ (]-\.?\d")
        self.assertIn("-means", text)

    def test_a_document_that_somebody_edited_is_kept(self):
        with open("edited.docx", "wb") as file:
            file.write(self.bytes + b"a supervisor's comment")
        report("edited.docx")
        with open("edited.docx~", "rb") as file:
            self.assertEqual(file.read(), self.bytes + b"a supervisor's comment")

    def test_users_text_stays_text(self):
        self.assertEqual(self.styled("Title"), [SHOWN])
        self.assertIn("x" + SHOWN, self.styled("TableText"))

    def test_it_has_no_clock_and_no_author(self):
        self.assertEqual(report("r.docx", TZ="XXX-13", USER="someone"), self.bytes)
        self.assertEqual({part.date_time for part in self.archive.infolist()}, {(1980, 1, 1, 12, 0, 0)})
        self.assertEqual([node.text for node in self.parts["docProps/core.xml"]], [SHOWN])
        self.assertEqual([name for name in os.listdir() if name.startswith("r.docx")], ["r.docx"])

    def test_every_part_is_typed_and_reached(self):
        reached = {posixpath.join(folder, link.get("Target"))
                   for folder, name in (("", "_rels/.rels"), ("word", "word/_rels/document.xml.rels"))
                   for link in self.parts[name]}
        self.assertEqual(reached, {name for name in self.archive.namelist() if not re.search(r"rels|\[", name)})
        typed = {kind.get("PartName") for kind in self.parts["[Content_Types].xml"]}
        self.assertEqual({"/" + name for name in reached if name.endswith(".xml")}, typed - {None})

    def test_elements_keep_the_schemas_order_and_name_real_styles(self):
        for node in (node for part in self.parts.values() for node in part.iter()):
            tag = node.tag.replace(W, "")
            if tag in ORDERS:
                places = [ORDERS[tag].split().index(child.tag.replace(W, "")) for child in node]
                self.assertEqual(places, sorted(places), tag)
            if tag in ("pStyle", "rStyle", "tblStyle", "basedOn", "next"):
                self.assertIn(node.get(W + "val"), self.styles)
        self.assertEqual(self.body[-1].tag, W + "sectPr")

    def test_headings_script_and_references_have_their_styles(self):
        self.assertEqual(self.styled("Heading1")[:3], ["Summary", "Data", "Analyses"])
        self.assertIn("k-means clustering", self.styled("Heading2"))
        self.assertEqual(value(self.styles["Heading2"], "pPr/outlineLvl"), "1")
        self.assertEqual([link.get(W + "anchor") for link in self.body.iter(W + "hyperlink")],
                         [mark.get(W + "name") for mark in self.body.iter(W + "bookmarkStart")])
        self.assertTrue(any(line.startswith("open data.csv") for line in self.styled("Code")))
        self.assertEqual(self.styles["Code"].find(f".//{W}rFonts").get(W + "ascii"), "Courier New")
        self.assertRegex(self.styled("Bibliography")[0], r"\(\d{4}\)\. ")
        self.assertEqual(self.styles["Bibliography"].find(f".//{W}ind").get(W + "hanging"), "720")

    def test_tables_follow_a_caption_repeat_their_header_and_fit_the_page(self):
        pairs = [pair for pair in zip(self.body, self.body[1:]) if pair[1].tag == W + "tbl"]
        self.assertGreater(len(pairs), 4)
        for number, (caption, table) in enumerate(pairs, 1):
            self.assertEqual(value(caption, "pPr/pStyle"), "Caption")
            self.assertTrue(text_of(caption).startswith(f"Table {number} "))
            rows = table.findall(W + "tr")
            self.assertEqual([value(row, "trPr/tblHeader") for row in rows], ["on"] + [None] * (len(rows) - 1))
            widths = [int(column.get(W + "w")) for column in table.iter(W + "gridCol")]
            self.assertLessEqual(sum(widths), 6.5 * 1440)
            self.assertEqual({len(row.findall(W + "tc")) for row in rows}, {len(widths)})

    def test_figures_are_embedded_and_described(self):
        self.assertGreater(len(self.page.labels), 3)
        self.assertEqual([node.get("descr") for node in self.body.iterfind(".//{*}docPr")], self.page.labels)
        targets = {link.get("Id"): link.get("Target") for link in self.parts["word/_rels/document.xml.rels"]}
        pictures = {self.archive.read("word/" + targets[blip.get(R + "embed")])
                    for blip in self.body.iterfind(".//{*}blip")}
        self.assertEqual([picture[:4] for picture in pictures], [b"\x89PNG"] * len(self.page.labels))


unittest.main()
