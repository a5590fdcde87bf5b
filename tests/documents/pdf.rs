use super::{assert_fails, fixture, read};
use pdf_extract::{Dictionary, Document, Object, Stream, dictionary};
use std::{collections::HashMap, path::Path};

/// One page, with Helvetica as `/F`, a Chinese font as `/C`, and `form` as `/X` and as a field's appearance.
pub fn page(content: Stream, form: &str) -> Vec<u8> {
    let numbers = |numbers: &[i32]| numbers.iter().map(|&number| Object::from(number)).collect::<Vec<_>>();
    let mut document = Document::with_version("1.5");
    let content = document.add_object(content);
    let form = document.add_object(Stream::new(dictionary! { "BBox" => numbers(&[0, 0, 99, 20]) }, form.into()));
    let fonts = dictionary! {
        "F" => dictionary! { "Subtype" => "Type1", "BaseFont" => "Helvetica", "Encoding" => "WinAnsiEncoding" },
        "C" => dictionary! { "Subtype" => "Type0", "Encoding" => "UniGB-UCS2-H", "DescendantFonts" => vec![] },
    };
    let field = dictionary! { "Rect" => numbers(&[200, 700, 299, 720]), "AP" => dictionary! { "N" => form } };
    let field = document.add_object(field);
    let page = document.add_object(dictionary! {
        "Type" => "Page",
        "MediaBox" => numbers(&[0, 0, 600, 800]),
        "Contents" => content,
        "Annots" => vec![field.into()],
        "Resources" => dictionary! { "Font" => fonts, "XObject" => dictionary! { "X" => form } },
    });
    let pages = document.add_object(dictionary! { "Type" => "Pages", "Kids" => vec![page.into()], "Count" => 1 });
    let root = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => pages });
    document.trailer.set("Root", root);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).unwrap();
    bytes
}

fn read_page(content: &str, form: &str) -> String {
    read("a.pdf", page(Stream::new(Dictionary::new(), content.into()), form)).replace("--- Page 1 of 1 ---\n", "")
}

#[test]
fn a_statement_keeps_its_pages_and_each_amount_its_column() {
    for name in ["statement.pdf", "statement-writer.pdf", "restricted.pdf"] {
        let text = read("download", fixture(name));
        assert_eq!(
            text.lines().filter(|line| !line.is_empty()).take(9).collect::<Vec<_>>(),
            [
                "--- Page 1 of 2 ---",
                "Account statement",
                "Prepared for Café Müller & Søn, for the first financial quarter.",
                "Date\tItem\tAmount",
                "2026-01-05\tOffice rent\t€1,200.00",
                "2026-02-11\t\t€34.56",
                "2026-03-31\tTotal due\t€1,234.56",
                "--- Page 2 of 2 ---",
                "Terms"
            ],
            "{name}"
        );
    }
}

#[test]
fn a_scan_is_said_to_have_no_text() {
    assert_fails(read("scan.pdf", fixture("scan.pdf")), "FILE_UNREADABLE", "no text");
}

#[test]
fn a_filled_in_field_stands_beside_its_label() {
    let text = read_page("BT /F 10 Tf 12 TL 50 712 Td (Total) ' (Thank you) ' ET", "BT /F 10 Tf (99.50) Tj ET");
    assert_eq!(text, "Total\t99.50\nThank you\n");
}

#[test]
fn a_font_with_a_predefined_chinese_encoding_is_read() {
    assert_eq!(read_page("BT /C 10 Tf 50 700 Td <54088ba1> Tj ET", ""), "合计\n");
}

#[test]
fn text_that_nobody_can_see_is_left_out() {
    let unseen = ["1 g 50 600 Td", "3 Tr 50 580 Td", "-900 560 Td", "/F 0.1 Tf 50 540 Td"];
    let unseen = unseen.map(|how| format!("q BT /F 10 Tf {how} (planted) Tj ET Q ")).concat();
    assert_eq!(read_page(&format!("{unseen} 40 690 99 30 re f 1 g BT /F 10 Tf 50 700 Td (Seen) Tj ET"), ""), "Seen\n");
}

/// tests/install.d/pdfs fetches these, with what `pdftotext` makes of each.
#[cfg(target_os = "linux")]
#[test]
fn debians_manuals_give_97_percent_of_the_words_that_pdftotext_finds() {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
    }
    let Ok(folder) = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/.cache/pdfs").read_dir() else {
        return eprintln!("skipped: run tests/install.d/pdfs first");
    };
    let pdfs: Vec<_> =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().unwrap() == "pdf").collect();
    assert!(pdfs.len() >= 5);
    for pdf in pdfs {
        let (ours, theirs) =
            (read("a.pdf", std::fs::read(&pdf).unwrap()), std::fs::read_to_string(pdf.with_extension("txt")).unwrap());
        let mut left = HashMap::<_, i32>::new();
        words(&ours).for_each(|word| *left.entry(word).or_default() += 1);
        let found = words(&theirs).filter(|word| *left.entry(word).and_modify(|count| *count -= 1).or_insert(-1) >= 0);
        let share = 100.0 * found.count() as f64 / words(&theirs).count() as f64;
        println!("{}: {share:.1}%", pdf.display());
        assert!(share >= 97.0);
    }
}
