//! Text out of files. The parsers meet whatever a site sent, so they run only in a child process (`child`), and the
//! host reads their result from disk (`snapshot`).

pub mod child;
mod delimited;
mod docx;
mod find;
mod html;
pub mod kind;
mod limits;
mod odf;
mod package;
mod pdf;
mod plain;
pub mod program;
mod sheets;
pub mod snapshot;
mod text;

pub use pdf::NO_TEXT as PDF_HAS_NO_TEXT;

use crate::protocol::{Code, Failure};
use kind::Kind;
use std::path::Path;
use text::Text;

/// What the person would see in the file at `path`. Its `name` only settles what the content leaves open.
fn extract(path: &Path, name: &str) -> Result<Text, Failure> {
    let mut text = Text::default();
    match Kind::of(path).map_err(|_| unreadable("The file could not be opened; it may have just been deleted."))? {
        Kind::Pdf => pdf::read(path, &mut text)?,
        Kind::Xlsx => sheets::read_xlsx(path, &mut text)?,
        Kind::Xls => sheets::read_xls(path, &mut text)?,
        Kind::Ods | Kind::Odt => odf::read(path, &mut text)?,
        Kind::Docx => docx::read(path, &mut text)?,
        Kind::Html => html::read(&plain::decode(path)?, name, &mut text)?,
        Kind::Text => delimited::read(&plain::decode(path)?, name, &mut text)?,
        Kind::Empty => return Err(unreadable("The file is empty (0 bytes). Download it again.")),
        Kind::Encrypted => return Err(password_protected("workbook or document")),
        Kind::Truncated => return Err(damaged("file")),
        Kind::Picture(mime) | Kind::Other(mime) => {
            return Err(unreadable(format!(
                "The file is of an unknown or unsupported kind ({mime}). PDF, XLSX, XLS, ODS, DOCX, ODT, CSV, JSON, \
                 HTML, text and pictures can be read; see whether the site offers one of those. page_attachFile can \
                 still upload this one."
            )));
        }
    }
    if text.as_str().trim().is_empty() {
        return Err(unreadable("The file is empty: it holds no text. Check what the site was asked to export."));
    }
    Ok(text)
}

fn unreadable(message: impl Into<String>) -> Failure {
    Failure::new(Code::FileUnreadable, message)
}

fn damaged(what: &str) -> Failure {
    unreadable(format!("The {what} is truncated or damaged. Download it again."))
}

fn password_protected(what: &str) -> Failure {
    unreadable(format!("The {what} is encrypted with a password. Ask the person for a copy that has none."))
}

/// In lower case, without the dot.
fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_ascii_lowercase())
}
