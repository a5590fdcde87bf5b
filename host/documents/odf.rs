//! OpenDocument spreadsheets and texts. Each cell stores the text that it shows, so no number is formatted here.

use super::{
    limits,
    package::{Node, Package, Skip},
    password_protected, sheets,
    text::Text,
};
use crate::protocol::Failure;
use std::{collections::HashSet, path::Path};

pub fn read(path: &Path, text: &mut Text) -> Result<(), Failure> {
    let mut package = Package::open(path)?;
    for manifest in package.parts("META-INF/manifest") {
        package.walk(&manifest, |node| match node {
            Node::Open("encryption-data", _) => Err(password_protected("workbook or document")),
            _ => Ok(()),
        })?;
    }
    let mut skip = Skip::default();
    let (mut style, mut hidden_styles) = (None, HashSet::new());
    let (mut in_workbook, mut paragraphs) = (false, 0_usize);
    // For each open row and cell: where its text starts, and how many times it stands in a row.
    let mut open = Vec::new();
    package.walk("content.xml", |node| {
        match node {
            _ if skip.covers(&node) => {}
            Node::Open("annotation" | "tracked-changes" | "content-validations" | "desc" | "title", _) => skip.start(),
            Node::Open("style", attributes) => style = attributes.get("name"),
            Node::Open("table-properties" | "text-properties", attributes) => {
                if matches!(attributes.get("display").as_deref(), Some("false" | "none")) {
                    hidden_styles.extend(style.clone());
                }
            }
            Node::Open("spreadsheet", _) => in_workbook = true,
            Node::Open(name @ ("table" | "span" | "p"), attributes) => {
                let hidden = attributes.get("style-name").is_some_and(|style| hidden_styles.contains(&style));
                match name {
                    "table" if in_workbook => {
                        sheets::marker(&attributes.get("name").unwrap_or_default(), hidden, text)?
                    }
                    "table" => text.end_paragraph(),
                    "p" if !hidden => paragraphs += 1,
                    _ => {}
                }
                if hidden {
                    skip.start();
                }
            }
            Node::Open("h", attributes) => {
                paragraphs += 1;
                text.heading(attributes.number("outline-level").unwrap_or(1))?;
            }
            Node::Close("p" | "h") => {
                paragraphs = paragraphs.saturating_sub(1);
                text.end_line();
            }
            Node::Text(words) if paragraphs > 0 => text.push(words)?,
            Node::Open("list-item", _) => text.push("- ")?,
            Node::Open("s", _) => text.push(" ")?,
            Node::Open("tab", _) => text.push("\t")?,
            Node::Open("line-break", _) => text.end_line(),
            Node::Close("table") => text.end_paragraph(),
            Node::Open("table-row", attributes) => {
                text.start_row();
                open.push((text.as_str().len(), attributes.number("number-rows-repeated").unwrap_or(1)));
            }
            Node::Open("table-cell" | "covered-table-cell", attributes) => {
                open.push((text.as_str().len(), attributes.number("number-columns-repeated").unwrap_or(1)));
            }
            Node::Close("table-cell" | "covered-table-cell") => {
                let (cell, times) = repeated(open.pop(), text)?;
                let cell = cell.trim_start_matches(super::text::CELL_SEPARATOR);
                for _ in 1..if cell.is_empty() { 0 } else { times } {
                    text.end_cells(1);
                    text.push(cell)?;
                }
                text.end_cells(if cell.is_empty() { times } else { 1 });
            }
            Node::Close("table-row") => {
                text.end_row();
                let (row, times) = repeated(open.pop(), text)?;
                text.push(&row.repeat(times.saturating_sub(1)))?;
            }
            _ => {}
        }
        Ok(())
    })
}

/// The text of a row or cell that has just ended, and how often it stands.
fn repeated(opened: Option<(usize, usize)>, text: &Text) -> Result<(String, usize), Failure> {
    let Some((start, times)) = opened.filter(|(_, times)| *times > 1) else { return Ok((String::new(), 1)) };
    let written = &text.as_str()[start..];
    if written.len().saturating_mul(times) > limits::TEXT_BYTES {
        return Err(limits::too_much_text());
    }
    Ok((written.to_owned(), times))
}
