//! Which number format each cell of an XLS file has. calamine reads the values but keeps the formats to itself.
//! The records are those of [MS-XLS] section 2.4.

use std::{collections::HashMap, io::Read, path::Path};

const FORMULA: u16 = 0x06;
const EOF: u16 = 0x0a;
const BOUND_SHEET: u16 = 0x85;
const MUL_RK: u16 = 0xbd;
const XF: u16 = 0xe0;
const NUMBER: u16 = 0x203;
const RK: u16 = 0x27e;
const FORMAT: u16 = 0x41e;

#[derive(Default)]
pub struct Styles {
    codes: HashMap<u16, String>,
    /// The format id of each style.
    styles: Vec<u16>,
    /// The style of each number, by sheet, row and column.
    cells: HashMap<(usize, u32, u32), u16>,
}

impl Styles {
    pub fn read(path: &Path) -> Option<Self> {
        let mut stream = Vec::new();
        cfb::open(path).ok()?.open_stream("Workbook").ok()?.read_to_end(&mut stream).ok()?;
        let mut found = Self::default();
        let mut sheets = Vec::new();
        for (kind, data) in records(&stream) {
            match kind {
                FORMAT => drop(found.codes.insert(word(data, 0)?, string(data.get(2..)?)?)),
                XF => found.styles.push(word(data, 1)?),
                BOUND_SHEET => sheets.push(usize::from(word(data, 0)?) | usize::from(word(data, 1)?) << 16),
                _ => {}
            }
        }
        for (sheet, start) in sheets.into_iter().enumerate() {
            for (kind, data) in records(stream.get(start..)?) {
                let count = match kind {
                    FORMULA | NUMBER | RK => 1,
                    MUL_RK => data.len().saturating_sub(6) / 6,
                    _ => 0,
                };
                for index in 0..count {
                    let (row, column) = (u32::from(word(data, 0)?), u32::from(word(data, 1)?) + index as u32);
                    found.cells.insert((sheet, row, column), word(data, 2 + index * 3)?);
                }
            }
        }
        Some(found)
    }

    pub fn formats(&self) -> impl Iterator<Item = (u32, Option<&str>)> {
        self.styles.iter().map(|id| (u32::from(*id), self.codes.get(id).map(String::as_str)))
    }

    pub fn of_cell(&self, sheet: usize, (row, column): (u32, u32)) -> usize {
        self.cells.get(&(sheet, row, column)).map_or(0, |&style| usize::from(style))
    }
}

/// The records of one substream.
fn records(mut rest: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    std::iter::from_fn(move || {
        let kind = word(rest, 0).filter(|&kind| kind != EOF)?;
        let data;
        (data, rest) = rest.get(4..)?.split_at_checked(usize::from(word(rest, 1)?))?;
        Some((kind, data))
    })
}

fn word(data: &[u8], index: usize) -> Option<u16> {
    Some(u16::from_le_bytes(data.get(index * 2..index * 2 + 2)?.try_into().ok()?))
}

/// A length, a flag that says whether a character takes two bytes, and the characters.
fn string(data: &[u8]) -> Option<String> {
    let (length, wide, letters) = (usize::from(word(data, 0)?), data.get(2)? & 1 == 1, data.get(3..)?);
    let unit = |index| if wide { word(letters, index) } else { letters.get(index).map(|&byte| u16::from(byte)) };
    Some(String::from_utf16_lossy(&(0..length).map(unit).collect::<Option<Vec<_>>>()?))
}
