use super::{assert_fails, fixture, inspect, read, zip};

const LEDGER: &str = "--- Sheet: Ledger ---
Date\tItem\tAmount\tTax
2026-01-05\tCafé & rent\t$1,200.00\t7.5%
11 February 2026\t\t34.56 €\t20.0%
\tTotal\t$1,234.56

--- Sheet: Numbers ---
1,234,567\t(42.50)\t00501\t14:30
0.3\t7\t7\t7\t123456789012

--- Sheet: Notes (hidden, left out) ---
";

#[test]
fn workbooks_show_dates_and_numbers_in_their_formats_whatever_they_are_named() {
    for name in ["ledger.xlsx", "ledger.xls", "ledger.ods"] {
        assert_eq!(read("export.csv", fixture(name)), LEDGER, "{name}");
    }
}

#[test]
fn documents_keep_their_headings_tables_and_lists() {
    for name in ["statement.docx", "statement.odt", "sources/statement.html"] {
        let text = read("download", fixture(name));
        assert_eq!(
            text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>(),
            [
                "# Account statement",
                "Prepared for Café Müller & Søn, for the first financial quarter.",
                "Date\tItem\tAmount",
                "2026-01-05\tOffice rent\t€1,200.00",
                "2026-02-11\t\t€34.56",
                "2026-03-31\tTotal due\t€1,234.56",
                "## Terms",
                "- Pay within 30 days.",
                "- Quote the reference."
            ],
            "{name}"
        );
    }
}

#[test]
fn hidden_and_deleted_words_in_a_document_are_left_out() {
    let body = "<w:document><w:p><w:r><w:t>Pay </w:t></w:r><w:r><w:rPr><w:vanish/></w:rPr><w:t>me </w:t></w:r>\
                <w:del><w:r><w:t>never</w:t></w:r></w:del><w:ins><w:r><w:t>today</w:t></w:r></w:ins></w:p></w:document>";
    assert_eq!(read("a.docx", zip(&[("word/document.xml", body.as_bytes())])), "Pay today\n");
}

#[test]
fn a_password_or_a_cut_off_end_is_named_as_the_cause() {
    for name in ["locked.xlsx", "locked.xls", "locked.ods", "locked.pdf"] {
        assert_fails(read(name, fixture(name)), "FILE_UNREADABLE", "password");
    }
    for name in ["ledger.xlsx", "ledger.xls", "ledger.ods", "statement.docx", "statement.pdf"] {
        let whole = fixture(name);
        assert_fails(read(name, &whole[..whole.len() / 2]), "FILE_UNREADABLE", "truncated");
    }
}

#[test]
fn the_type_comes_from_the_content() {
    for (name, mime) in [
        ("statement.pdf", "application/pdf"),
        ("ledger.xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
        ("ledger.xls", "application/vnd.ms-excel"),
        ("scan.png", "image/png"),
        ("sources/statement.html", "text/html"),
    ] {
        let found = inspect("export.xls", fixture(name));
        assert_eq!((found["mime"].as_str(), found["is_program"].as_bool()), (Some(mime), Some(false)));
    }
}
