//! Another program's config file as text, written back in the encoding and line endings that it came in.

use anyhow::Context;
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// A byte that is not UTF-8 is carried through the edit as this private-use character plus its value.
const STRAY: u32 = 0x10_FF00;

pub struct Text {
    /// The encoding that the byte order mark named, if there was one.
    mark: Option<&'static Encoding>,
    original: String,
}

fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

fn bare(line: &str) -> &str {
    line.trim_end_matches(['\r', '\n'])
}

impl Text {
    pub fn decode(bytes: &[u8]) -> anyhow::Result<Self> {
        let (mark, skip) = Encoding::for_bom(bytes).unzip();
        let bytes = &bytes[skip.unwrap_or(0)..];
        let mut original = String::new();
        if let Some(wide) = mark.filter(|encoding| *encoding != UTF_8) {
            original += &wide.decode_without_bom_handling_and_without_replacement(bytes).context("it is not text")?;
        } else {
            for chunk in bytes.utf8_chunks() {
                original += chunk.valid();
                original.extend(chunk.invalid().iter().filter_map(|byte| char::from_u32(STRAY + u32::from(*byte))));
            }
        }
        Ok(Self { mark, original })
    }

    /// The text to edit, with plain line feeds.
    pub fn plain(&self) -> String {
        self.original.replace("\r\n", "\n")
    }

    pub fn encode(&self, edited: &str) -> Vec<u8> {
        let text = self.mark.map(|_| "\u{feff}").unwrap_or_default().to_owned() + &self.with_line_endings(edited);
        match self.mark {
            Some(mark) if mark == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(mark) if mark == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => (text.chars())
                .flat_map(|c| match u32::from(c).checked_sub(STRAY).and_then(|byte| u8::try_from(byte).ok()) {
                    Some(byte) => vec![byte],
                    None => c.to_string().into_bytes(),
                })
                .collect(),
        }
    }

    /// Lines before and after the edit keep their own endings, even if mixed; new ones get the commoner kind.
    fn with_line_endings(&self, edited: &str) -> String {
        let (old, new) = (lines(&self.original), lines(edited));
        let crlf = self.original.matches("\r\n").count() * 2 > self.original.matches('\n').count();
        let same = |(old, new): &(&&str, &&str)| bare(old) == bare(new);
        let head = old.iter().zip(&new).take_while(same).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
        let mut text = String::new();
        for (index, line) in new.iter().enumerate() {
            let source = match index {
                _ if index < head || old.len() == new.len() => old[index],
                _ if index >= new.len() - tail => old[index + old.len() - new.len()],
                _ => "",
            };
            text += bare(line);
            text += if source.ends_with("\r\n") || (crlf && !source.ends_with('\n')) { "\r\n" } else { "\n" };
        }
        let ends_open = !self.original.is_empty() && !self.original.ends_with('\n');
        if ends_open { bare(&text).to_owned() + &self.original[bare(&self.original).len()..] } else { text }
    }
}
