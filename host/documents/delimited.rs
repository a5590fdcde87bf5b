//! Plain text. A table comes out as comma-separated values, whatever separated them; anything else is left as it is.

use super::{damaged, extension, text::Text};
use crate::protocol::Failure;
use std::collections::BTreeMap;

const SAMPLE_ROWS: usize = 200;

pub fn read(content: &str, name: &str, text: &mut Text) -> Result<(), Failure> {
    // Excel's way for a file to name its separator. It does not show that line.
    let (declared, table) = match content.as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator, b'\n', ..] => (Some(*separator), &content[6..]),
        _ => (None, content),
    };
    let named_table = matches!(extension(name).as_str(), "csv" | "tsv" | "tab" | "xls" | "xlsx");
    let Some(separator) = declared.or_else(|| separator(table, named_table)) else { return text.push(content) };
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows(table, separator) {
        writer.write_record(&row).map_err(|_| damaged("file"))?;
    }
    text.push(&String::from_utf8_lossy(&writer.into_inner().map_err(|_| damaged("file"))?))
}

fn rows(table: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder.delimiter(separator).has_headers(false).flexible(true).from_reader(table.as_bytes());
    reader.into_records().map_while(Result::ok).filter(|row| filled(row) > 0)
}

fn filled(row: &csv::StringRecord) -> usize {
    row.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// The separator that gives most rows the same width. Counting rows lets a title or a total line stand beside them.
fn separator(table: &str, named_table: bool) -> Option<u8> {
    if !named_table && table.trim_start().starts_with(['{', '[', '<']) {
        return None;
    }
    let score = |separator: u8| {
        let sample: Vec<_> = rows(table, separator).take(SAMPLE_ROWS).collect();
        let mut widths = BTreeMap::new();
        for row in sample.iter().filter(|row| filled(row) > 1) {
            *widths.entry(row.len()).or_insert(0) += 1;
        }
        let agreeing = widths.into_values().max().unwrap_or(0);
        let enough = if named_table { agreeing > 0 } else { agreeing >= 3 && agreeing * 10 >= sample.len() * 9 };
        enough.then_some((agreeing, separator))
    };
    // The last of equals wins: with decimal commas, every row of a semicolon file has a comma too.
    let (_, best) = [b',', b';', b'\t'].into_iter().filter_map(score).max_by_key(|(agreeing, _)| *agreeing)?;
    // Prose with a comma on each line would lose its quotation marks.
    (named_table || best != b',').then_some(best)
}
