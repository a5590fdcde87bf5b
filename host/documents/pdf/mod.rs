//! PDFs, page by page. lopdf parses the file and pdf-extract decodes its fonts.
//!
//! The text is placed here, because pdf-extract's own interpreter skips the `'` and `"` operators and filled-in form
//! fields, misplaces nested forms, reads every font again on every page, and gives up on a document at its first panic.

mod content;
mod fonts;
mod layout;

use super::{damaged, limits, password_protected, text::Text, unreadable};
use crate::protocol::Failure;
use pdf_extract::{Dictionary, Document, Object, Stream};
use std::{
    io::{self, Read},
    path::Path,
};

pub const NO_TEXT: &str = "The PDF has no text: its pages are pictures or drawings, as in a scanned document. To see a \
                           page, open the PDF in a tab and use page_screenshot.";

pub fn read(path: &Path, text: &mut Text) -> Result<(), Failure> {
    let bytes = std::fs::read(path).map_err(|error| match error.kind() {
        io::ErrorKind::OutOfMemory => limits::too_much_memory(),
        _ => damaged("PDF"),
    })?;
    let document = Document::load_mem(&bytes);
    let page_ids: Vec<_> = document.iter().flat_map(Document::page_iter).collect();
    let mut document = match document {
        // A file that only restricts printing or copying has an empty password, and was decrypted as it loaded.
        Ok(document) if !page_ids.is_empty() && !document.is_encrypted() => document,
        _ if bytes.windows(8).any(|name| name == b"/Encrypt") => return Err(password_protected("PDF")),
        _ => return Err(damaged("PDF")),
    };
    drop(bytes);
    let mut fonts = fonts::Fonts::default();
    let pages = page_ids.iter().map(|&id| content::read_page(&document, id, &mut fonts));
    let pages = pages.collect::<Result<Vec<_>, _>>()?;
    fonts.decode(&mut document);
    let mut has_words = false;
    for (index, page) in pages.iter().enumerate() {
        let lines = layout::lines(page, &fonts);
        has_words |= lines.chars().any(char::is_alphanumeric);
        text.marker(&format!("Page {} of {}", index + 1, pages.len()))?;
        text.push(match () {
            () if !lines.is_empty() => &lines,
            () if page.is_damaged => "[This page is damaged.]\n",
            () => "[This page has no text.]\n",
        })?;
    }
    match () {
        () if has_words => Ok(()),
        () if pages.iter().any(|page| page.is_damaged) => Err(damaged("PDF")),
        () => Err(unreadable(NO_TEXT)),
    }
}

fn get<'a>(document: &'a Document, dictionary: &'a Dictionary, key: &str) -> Option<&'a Object> {
    dictionary.get_deref(key.as_bytes(), document).ok()
}

fn resolve<'a>(document: &'a Document, object: &'a Object) -> &'a Object {
    document.dereference(object).map_or(object, |(_, object)| object)
}

fn numbers(document: &Document, objects: &[Object]) -> Vec<f32> {
    objects.iter().filter_map(|object| resolve(document, object).as_float().ok()).collect()
}

/// lopdf unpacks without a limit, so a stream that could pass ours is measured first.
fn unpack(stream: &Stream) -> Result<Vec<u8>, Failure> {
    const BEST_DEFLATE_RATIO: u64 = 1032;
    if stream.content.len() as u64 * BEST_DEFLATE_RATIO > limits::UNPACKED_BYTES {
        let mut unpacked = flate2::read::ZlibDecoder::new(stream.content.as_slice()).take(limits::UNPACKED_BYTES);
        if io::copy(&mut unpacked, &mut io::sink()).is_ok_and(|bytes| bytes == limits::UNPACKED_BYTES) {
            return Err(limits::too_much_unpacked());
        }
    }
    match stream.get_plain_content().unwrap_or_default() {
        bytes if bytes.len() as u64 > limits::UNPACKED_BYTES => Err(limits::too_much_unpacked()),
        bytes => Ok(bytes),
    }
}
