use super::{assert_fails, inspect, pdf, read, zip};
use flate2::{Compress, Compression, FlushCompress};
use pdf_extract::{Dictionary, Stream, dictionary};

/// A zlib stream of a gigabyte of spaces. After a full flush a block stands alone, so one can be repeated.
fn bomb() -> Vec<u8> {
    let mut block = Vec::with_capacity(1 << 16);
    Compress::new(Compression::best(), false).compress_vec(&[b' '; 1 << 20], &mut block, FlushCompress::Full).unwrap();
    [&[0x78, 0xda][..], &block.repeat(1024)].concat()
}

#[test]
fn a_file_that_unpacks_past_the_limit_is_refused() {
    let page = pdf::page(Stream::new(dictionary! { "Filter" => "FlateDecode" }, bomb()), "");
    assert_fails(read("a.pdf", page), "FILE_TOO_LARGE", "200 MB");
    for part in ["word/document.xml", "xl/workbook.xml"] {
        let mut bytes = zip(&[(part, b"<a/>")]);
        let entry = bytes.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
        bytes[entry + 24..entry + 28].copy_from_slice(&(1_u32 << 30).to_le_bytes());
        assert_fails(read("a", bytes), "FILE_TOO_LARGE", "200 MB");
    }
}

#[test]
fn a_cell_repeated_a_billion_times_is_refused() {
    let content = "<a><table-row number-rows-repeated='1000000'><table-cell number-columns-repeated='1000'><p>x</p>\
                   </table-cell></table-row></a>";
    let book =
        zip(&[("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"), ("content.xml", content.as_bytes())]);
    assert_fails(read("a.ods", book), "FILE_TOO_LARGE", "64 MB");
}

#[test]
fn a_file_that_nests_past_the_limit_is_refused() {
    let deep = "<div>".repeat(100_000);
    assert_fails(read("a.html", &deep), "FILE_TOO_LARGE", "nest");
    assert_fails(read("a.docx", zip(&[("word/document.xml", deep.as_bytes())])), "FILE_TOO_LARGE", "nest");
    assert_fails(
        read("a.pdf", pdf::page(Stream::new(Dictionary::new(), "/X Do".into()), "/X Do")),
        "FILE_TOO_LARGE",
        "nest",
    );
}

#[test]
fn programs_are_known_by_their_content_whatever_they_are_named() {
    let disk_image = [&[7; 600][..], b"koly\0\0\0\x04", &[0; 504]].concat();
    let jar = zip(&[("META-INF/MANIFEST.MF", b""), ("a/Main.class", b"")]);
    let programs: [&[u8]; 7] = [
        b"MZ\x90\0\x03",
        b"\x7fELF\x02",
        b"\xcf\xfa\xed\xfe",
        b"#!/bin/sh\n",
        b"!<arch>\ndebian-binary",
        &jar,
        &disk_image,
    ];
    for program in programs {
        assert_eq!(inspect("invoice.pdf", program)["is_program"], true, "{:?}", &program[..4]);
    }
    for harmless in [&b"MZ,Mozambique\n"[..], b"# Notes\n", b"", &zip(&[("a.csv", b"1")])] {
        assert_eq!(inspect("a", harmless)["is_program"], false);
    }
}
