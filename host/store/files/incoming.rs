//! A file on its way into the store. Dropped or killed half way, it leaves nothing in the list.

use super::{Limits, cannot_store};
use crate::protocol::{Failure, files::PIECE_BYTES};
use sha2::{Digest, Sha256};
use std::{
    io::{Read, Write},
    path::Path,
};
use tempfile::NamedTempFile;

pub struct Incoming {
    pub(super) draft: NamedTempFile,
    pub(super) limits: Limits,
    /// What the store held when this began.
    used: u64,
    hash: Sha256,
    bytes: u64,
}

impl Incoming {
    pub(super) fn new(draft: NamedTempFile, limits: Limits, used: u64) -> Self {
        Self { draft, limits, used, hash: Sha256::new(), bytes: 0 }
    }

    pub fn write(&mut self, piece: &[u8]) -> Result<(), Failure> {
        self.limits.admit(self.bytes + piece.len() as u64, self.used)?;
        self.draft.as_file_mut().write_all(piece).map_err(cannot_store)?;
        self.hash.update(piece);
        self.bytes += piece.len() as u64;
        Ok(())
    }

    /// Copies all of `source`, asking `go_on` before each piece.
    pub fn copy(&mut self, mut source: impl Read, go_on: impl Fn() -> Result<(), Failure>) -> Result<(), Failure> {
        let mut piece = vec![0; PIECE_BYTES];
        loop {
            go_on()?;
            match source.read(&mut piece).map_err(cannot_store)? {
                0 => return Ok(()),
                count => self.write(&piece[..count])?,
            }
        }
    }

    /// Where the bytes so far can be looked at.
    pub fn path(&self) -> &Path {
        self.draft.path()
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn sha256(&self) -> String {
        self.hash.clone().finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }
}
