//! A cursor: an offset and the snapshot that it reads on in, as `9980.p-7-0-3fa1`.

use crate::protocol::{Code, Failure};
use std::{fmt, str::FromStr};

#[derive(Debug, PartialEq, Eq)]
pub struct Cursor {
    pub offset: usize,
    pub snapshot: String,
}

impl FromStr for Cursor {
    type Err = Failure;

    fn from_str(text: &str) -> Result<Self, Failure> {
        let parsed = text.split_once('.').and_then(|(offset, snapshot)| {
            let named = matches!(snapshot.as_bytes(), [b'a'..=b'z', b'-', _, ..])
                && snapshot.len() <= 100
                && snapshot.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'z' | b'-'));
            let offset = offset.parse::<u32>().ok().filter(|number| named && number.to_string() == offset)?;
            Some(Self { offset: offset as usize, snapshot: snapshot.to_owned() })
        });
        parsed.ok_or_else(|| {
            let advice = "Pass a reply's cursor exactly as it came, or leave it out to start again.";
            Failure::new(Code::InvalidInput, format!("the cursor {} was never issued. {advice}", super::quote(text)))
        })
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}", self.offset, self.snapshot)
    }
}
