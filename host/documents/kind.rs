//! What a file is, from its content: banks send HTML and CSV named `.xls`.

use super::{extension, plain};
use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

const HEAD_BYTES: u64 = 8192;
pub(super) const ZIP: &[u8] = b"PK\x03\x04";
pub(super) const COMPOUND: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pdf,
    Xlsx,
    Xls,
    Ods,
    Docx,
    Odt,
    Html,
    Text,
    /// One of the types that models take as an image.
    Picture(&'static str),
    /// An Office file that has a password.
    Encrypted,
    /// A container whose index is missing.
    Truncated,
    Empty,
    Other(&'static str),
}

impl Kind {
    /// Opens containers, so it belongs in the child process.
    pub(super) fn of(path: &Path) -> io::Result<Self> {
        let head = head(path)?;
        Ok(match &head {
            head if head.starts_with(ZIP) => Self::of_zip(path).unwrap_or(Self::Truncated),
            head if head.starts_with(COMPOUND) => Self::of_compound(path).unwrap_or(Self::Truncated),
            head => Self::of_head(head),
        })
    }

    /// From the first bytes alone, which cannot tell one container from another.
    pub fn of_head(head: &[u8]) -> Self {
        let start = plain::decode_bytes(head, false);
        let start = start.trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n']);
        let header = head[..head.len().min(1024)].windows(5).position(|bytes| bytes == b"%PDF-");
        let found = infer::get(head).map(|found| found.mime_type());
        let controls = start.chars().filter(|&letter| letter < ' ' && !"\0\t\n\x0b\x0c\r\x1a\x1b".contains(letter));
        // Fixed-width exports pad with NULs.
        let nuls = start.matches('\0').count();
        let is_text =
            controls.count() * 100 <= start.len() && (nuls == 0 || (found.is_none() && nuls * 4 < start.len()));
        // Viewers allow junk before a PDF's header, but a text that mentions one has no object after it.
        let has_object = || head.windows(6).any(|bytes| bytes == b" 0 obj");
        match found {
            _ if head.is_empty() => Self::Empty,
            _ if header == Some(0) || (header.is_some() && has_object() && !head.starts_with(ZIP)) => Self::Pdf,
            _ if is_text && is_html(start) => Self::Html,
            _ if is_text => Self::Text,
            Some(mime @ ("image/png" | "image/jpeg" | "image/gif" | "image/webp")) => Self::Picture(mime),
            mime => Self::Other(mime.unwrap_or("application/octet-stream")),
        }
    }

    fn of_zip(path: &Path) -> Option<Self> {
        let mut zip = zip::ZipArchive::new(BufReader::new(File::open(path).ok()?)).ok()?;
        let mut declared = String::new();
        if let Ok(part) = zip.by_name("mimetype") {
            part.take(100).read_to_string(&mut declared).ok()?;
        }
        let has = |start: &[u8]| zip.file_names_raw().any(|name| name.starts_with(start) && name.ends_with(b".xml"));
        Some(match declared.strip_prefix("application/vnd.oasis.opendocument.") {
            Some(rest) if rest.starts_with("spreadsheet") => Self::Ods,
            Some(rest) if rest.starts_with("text") => Self::Odt,
            _ if has(b"xl/workbook") || has(b"xl\\workbook") => Self::Xlsx,
            _ if has(b"word/document") => Self::Docx,
            _ if has(b"ppt/") => {
                Self::Other("application/vnd.openxmlformats-officedocument.presentationml.presentation")
            }
            _ => Self::Other("application/zip"),
        })
    }

    fn of_compound(path: &Path) -> Option<Self> {
        let file = cfb::open(path).ok()?;
        Some(match () {
            () if file.is_stream("EncryptedPackage") => Self::Encrypted,
            () if file.is_stream("Workbook") || file.is_stream("Book") => Self::Xls,
            () if file.is_stream("WordDocument") => Self::Other("application/msword"),
            () => Self::Other("application/x-ole-storage"),
        })
    }

    /// Text has no signature, so there the name says which text it is.
    pub fn mime(self, name: &str) -> &'static str {
        match self {
            Self::Pdf => "application/pdf",
            Self::Xlsx => "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
            Self::Xls => "application/vnd.ms-excel",
            Self::Ods => "application/vnd.oasis.opendocument.spreadsheet",
            Self::Docx => "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
            Self::Odt => "application/vnd.oasis.opendocument.text",
            Self::Html => "text/html",
            Self::Picture(mime) | Self::Other(mime) => mime,
            Self::Encrypted | Self::Truncated => "application/octet-stream",
            Self::Text | Self::Empty => match extension(name).as_str() {
                "csv" => "text/csv",
                "tsv" => "text/tab-separated-values",
                "json" => "application/json",
                "xml" => "application/xml",
                "svg" => "image/svg+xml",
                "md" => "text/markdown",
                "ics" => "text/calendar",
                _ => "text/plain",
            },
        }
    }
}

pub fn head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

fn is_html(start: &str) -> bool {
    let lower = start.to_ascii_lowercase();
    let mut rest = lower.as_str();
    while let Some(after) = [("<?", ">"), ("<!--", "-->")]
        .iter()
        .find_map(|(open, close)| Some(rest.strip_prefix(open)?.split_once(close)?.1))
    {
        rest = after.trim_start();
    }
    let tag = rest.strip_prefix("<!doctype ").or(rest.strip_prefix('<')).unwrap_or("");
    let tag = tag.split(|letter: char| letter.is_whitespace() || letter == '>' || letter == '/').next().unwrap_or("");
    "html head body meta title style script link table div span form p h1 h2 h3 br b center font ul pre main"
        .split(' ')
        .any(|known| known == tag)
}
