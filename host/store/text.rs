//! A settings file as an editor saved it: with or without a BOM, in UTF-16, with any line ending.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// How a file was saved, so that it can be written back the same way.
#[derive(Clone, Copy)]
pub struct Saved {
    encoding: &'static Encoding,
    bom: bool,
    crlf: bool,
}

/// The text with `\n` line endings.
pub fn decode(bytes: &[u8]) -> (String, Saved) {
    let bom = Encoding::for_bom(bytes);
    let encoding = match (bom, bytes) {
        (Some((encoding, _)), _) => encoding,
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    };
    let text = encoding.decode_with_bom_removal(bytes).0;
    let saved = Saved { encoding, bom: bom.is_some(), crlf: text.contains("\r\n") };
    (text.replace("\r\n", "\n").replace('\r', "\n"), saved)
}

pub fn encode(text: &str, saved: Saved) -> Vec<u8> {
    let text = if saved.crlf { text.replace('\n', "\r\n") } else { text.to_owned() };
    let text = if saved.bom { format!("\u{feff}{text}") } else { text };
    match saved.encoding {
        encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        encoding => match encoding.encode(&text) {
            (bytes, _, false) => bytes.into_owned(),
            _ => text.into_bytes(),
        },
    }
}
