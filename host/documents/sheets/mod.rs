//! Excel workbooks, sheet by sheet, with each number in its cell's format.

mod biff;
mod formats;

use super::{damaged, package::Package, password_protected, text::Text};
use crate::protocol::Failure;
use calamine::{Data, Reader, Sheet, SheetType, SheetVisible, Xls, XlsError, Xlsx};
use formats::Formats;
use std::path::Path;

pub fn marker(name: &str, hidden: bool, text: &mut Text) -> Result<(), Failure> {
    text.marker(&format!("Sheet: {name}{}", if hidden { " (hidden, left out)" } else { "" }))
}

pub fn read_xlsx(path: &Path, text: &mut Text) -> Result<(), Failure> {
    Package::open(path)?;
    let mut workbook: Xlsx<_> = calamine::open_workbook(path).map_err(|_| damaged("workbook"))?;
    let is_1904 = workbook.has_1904_epoch();
    for sheet in workbook.sheets_metadata().to_vec() {
        if !start(&sheet, text)? {
            continue;
        }
        // Cell by cell: a grid would be as large as the sheet's far corner, however few cells are filled.
        let mut cells = workbook.worksheet_cells_reader(&sheet.name).map_err(|_| damaged("workbook"))?;
        let styles = cells.styles().iter().map(|style| match &style.number_format {
            Some(format) => (format.format_id.unwrap_or(0), Some(format.format_code.as_str())),
            None => (0, None),
        });
        let formats = Formats::new(styles, is_1904);
        let mut rows = Rows::default();
        while let Some((cell, style)) = cells.next_cell_with_style_id().map_err(|_| damaged("workbook"))? {
            rows.put(cell.get_position(), &formats.show(&cell.get_value().clone().into(), style), text)?;
        }
        text.end_row();
    }
    Ok(())
}

pub fn read_xls(path: &Path, text: &mut Text) -> Result<(), Failure> {
    let mut workbook: Xls<_> = calamine::open_workbook(path).map_err(|error| match error {
        XlsError::Password => password_protected("workbook"),
        _ => damaged("workbook"),
    })?;
    let styles = biff::Styles::read(path).unwrap_or_default();
    let formats = Formats::new(styles.formats(), workbook.has_1904_epoch());
    for (index, sheet) in workbook.sheets_metadata().to_vec().iter().enumerate() {
        if !start(sheet, text)? {
            continue;
        }
        let range = workbook.worksheet_range(&sheet.name).map_err(|_| damaged("workbook"))?;
        let (top, left) = range.start().unwrap_or_default();
        let mut rows = Rows::default();
        for (row, column, value) in range.used_cells().filter(|(_, _, value)| **value != Data::Empty) {
            let position = (top + row as u32, left + column as u32);
            rows.put(position, &formats.show(value, styles.of_cell(index, position)), text)?;
        }
        text.end_row();
    }
    Ok(())
}

/// Names a sheet, and says whether it has cells to show.
fn start(sheet: &Sheet, text: &mut Text) -> Result<bool, Failure> {
    let hidden = sheet.visible != SheetVisible::Visible;
    marker(&sheet.name, hidden, text)?;
    Ok(!hidden && sheet.typ == SheetType::WorkSheet)
}

/// Writes cells that arrive in reading order, keeping each in its column.
#[derive(Default)]
struct Rows {
    last: Option<(u32, u32)>,
}

impl Rows {
    fn put(&mut self, (row, column): (u32, u32), shown: &str, text: &mut Text) -> Result<(), Failure> {
        let from = match self.last.replace((row, column)) {
            Some((last_row, last_column)) if last_row == row => last_column,
            _ => {
                text.end_row();
                text.start_row();
                0
            }
        };
        text.end_cells(column.saturating_sub(from) as usize);
        text.push(shown)
    }
}
