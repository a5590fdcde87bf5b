//! The text that a parser builds, with one shape for tables whatever the format.

use super::limits;
use crate::protocol::Failure;

pub const CELL_SEPARATOR: &str = "\t";

#[derive(Default)]
pub struct Text {
    content: String,
    /// How many tables are open. Inside one, lines run together so that a row stays on one line.
    tables: usize,
    /// Separators that are written only if something follows them in the row.
    cells_owed: usize,
    space_owed: bool,
}

impl Text {
    pub fn as_str(&self) -> &str {
        &self.content
    }

    pub fn push(&mut self, piece: &str) -> Result<(), Failure> {
        if self.tables == 0 {
            return self.append(piece);
        }
        self.push_words(piece)
    }

    /// Adds text in which any run of white space counts as one space.
    pub fn push_words(&mut self, piece: &str) -> Result<(), Failure> {
        for (index, word) in piece.split(|letter: char| letter.is_ascii_whitespace()).enumerate() {
            self.space_owed |= index > 0;
            self.append(word)?;
        }
        Ok(())
    }

    fn append(&mut self, piece: &str) -> Result<(), Failure> {
        if piece.is_empty() {
            return Ok(());
        }
        let separators = self.cells_owed.saturating_mul(CELL_SEPARATOR.len());
        if separators.saturating_add(self.content.len() + piece.len()) > limits::TEXT_BYTES {
            return Err(limits::too_much_text());
        }
        if self.cells_owed > 0 {
            self.content.push_str(&CELL_SEPARATOR.repeat(self.cells_owed));
        } else if self.space_owed && !self.content.is_empty() && !self.content.ends_with(['\n', ' ']) {
            self.content.push(' ');
        }
        (self.cells_owed, self.space_owed) = (0, false);
        self.content.push_str(piece);
        Ok(())
    }

    pub fn end_line(&mut self) {
        self.end_with("\n");
    }

    pub fn end_paragraph(&mut self) {
        self.end_with("\n\n");
    }

    fn end_with(&mut self, ending: &str) {
        self.space_owed = true;
        while self.tables == 0 && !self.content.is_empty() && !self.content.ends_with(ending) {
            self.content.push('\n');
        }
    }

    /// A line that says which page or sheet follows.
    pub fn marker(&mut self, label: &str) -> Result<(), Failure> {
        self.end_paragraph();
        self.push(&format!("--- {label} ---\n"))
    }

    pub fn heading(&mut self, level: usize) -> Result<(), Failure> {
        self.end_paragraph();
        if self.tables > 0 { Ok(()) } else { self.push(&format!("{} ", "#".repeat(level.clamp(1, 6)))) }
    }

    pub fn start_row(&mut self) {
        self.end_line();
        self.tables += 1;
    }

    pub fn end_cells(&mut self, count: usize) {
        self.cells_owed = self.cells_owed.saturating_add(count);
    }

    pub fn end_row(&mut self) {
        self.tables = self.tables.saturating_sub(1);
        if self.tables == 0 {
            self.cells_owed = 0;
        }
        self.end_line();
    }
}
