//! Word documents: headers, the body with its tables, notes and footers. Hidden and deleted text is left out.

use super::{
    package::{Node, Package, Skip},
    text::Text,
};
use crate::protocol::Failure;
use std::path::Path;

pub fn read(path: &Path, text: &mut Text) -> Result<(), Failure> {
    let mut package = Package::open(path)?;
    for start in ["header", "document", "footnotes", "endnotes", "footer"] {
        for part in package.parts(&format!("word/{start}")) {
            text.end_paragraph();
            read_part(&mut package, &part, text)?;
        }
    }
    Ok(())
}

fn read_part(package: &mut Package, part: &str, text: &mut Text) -> Result<(), Failure> {
    let mut skip = Skip::default();
    let (mut in_text, mut hidden) = (false, false);
    let mut spans = Vec::new();
    // Written with the paragraph's first words, so that an empty heading or item leaves nothing.
    let (mut heading, mut listed) = (None, false);
    package.walk(part, |node| {
        match node {
            _ if skip.covers(&node) => {}
            // `Fallback` repeats a text box for older readers, and `tabs` only sets tab stops.
            Node::Open("del" | "moveFrom" | "Fallback" | "tabs" | "pPrChange" | "rPrChange", _) => skip.start(),
            Node::Open("p", _) => (heading, listed) = (None, false),
            Node::Open("pStyle", style) => {
                let style = style.get("val").unwrap_or_default().to_ascii_lowercase().replace("title", "heading1");
                heading = style.strip_prefix("heading").and_then(|level| level.parse().ok());
            }
            Node::Open("numId", list) => listed = list.number("val") != Some(0),
            Node::Open("r", _) => hidden = false,
            Node::Open("vanish", flag) => hidden = !matches!(flag.get("val").as_deref(), Some("0" | "false" | "off")),
            Node::Open("t", _) => in_text = !hidden,
            Node::Close("t") => in_text = false,
            Node::Text(words) if in_text => {
                match (heading.take(), std::mem::take(&mut listed)) {
                    (Some(level), _) => text.heading(level)?,
                    (None, true) => text.push("- ")?,
                    (None, false) => {}
                }
                text.push(words)?;
            }
            Node::Open("tab", _) => text.push("\t")?,
            Node::Open("noBreakHyphen", _) => text.push("-")?,
            Node::Open("br" | "cr", _) | Node::Close("p") => text.end_line(),
            Node::Open("tbl", _) | Node::Close("tbl") => text.end_paragraph(),
            Node::Open("tr", _) => text.start_row(),
            Node::Close("tr") => text.end_row(),
            Node::Open("tc", _) => spans.push(1),
            Node::Open("gridSpan", span) => {
                spans.pop();
                spans.push(span.number("val").unwrap_or(1));
            }
            Node::Close("tc") => text.end_cells(spans.pop().unwrap_or(1)),
            _ => {}
        }
        Ok(())
    })
}
