//! Bytes into text, in whatever encoding and line endings they were saved.

use super::{damaged, limits};
use crate::protocol::Failure;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::{fs, path::Path};

const SAMPLE_BYTES: usize = 64 * 1024;

pub fn decode(path: &Path) -> Result<String, Failure> {
    if fs::metadata(path).is_ok_and(|metadata| metadata.len() > limits::TEXT_BYTES as u64) {
        return Err(limits::too_much_text());
    }
    let text = decode_bytes(&fs::read(path).map_err(|_| damaged("file"))?, true);
    // A doubled CR is what a CSV writer leaves in a file that was opened as text on Windows.
    let text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    Ok(text.trim_start_matches('\u{feff}').trim_end_matches('\x1a').replace('\0', ""))
}

/// `whole` is false for the start of a file, which may end inside a character.
pub fn decode_bytes(bytes: &[u8], whole: bool) -> String {
    let encoding = unmarked_utf16(bytes).or_else(|| std::str::from_utf8(bytes).ok().map(|_| UTF_8));
    let encoding = encoding.or_else(|| declared(bytes)).unwrap_or_else(|| {
        // The detector is slow, and learns nothing from the ASCII that comes before.
        let from = Encoding::ascii_valid_up_to(bytes).saturating_sub(64);
        let sample = &bytes[from..bytes.len().min(from + SAMPLE_BYTES)];
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, whole && sample.len() < SAMPLE_BYTES);
        detector.guess(None, Utf8Detection::Allow)
    });
    // A byte-order mark overrides all of the above.
    encoding.decode(bytes).0.into_owned()
}

/// The digits, separators and line ends of UTF-16 have a zero in every other byte.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = || bytes.chunks_exact(2).take(512);
    let zeros = |side: usize| pairs().filter(|pair| pair[side] == 0).count();
    let wins = |side: usize| zeros(side) * 4 > pairs().count() && zeros(side) > zeros(1 - side) * 8;
    [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|(side, _)| wins(*side)).map(|(_, encoding)| encoding)
}

/// The legacy encoding that HTML or XML names for itself.
fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(1024)]).to_ascii_lowercase();
    let (_, rest) = start
        .trim_start()
        .strip_prefix('<')
        .and_then(|tags| tags.split_once("charset=").or(tags.split_once("encoding=")))?;
    let label = rest.split(['"', '\'', ' ', '>', '/', ';']).find(|label| !label.is_empty())?;
    Encoding::for_label(label.as_bytes()).map(Encoding::output_encoding).filter(|&encoding| encoding != UTF_8)
}
