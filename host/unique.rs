//! Ids that nobody can guess.

use std::hash::{BuildHasher, RandomState};

/// 16 random hex digits.
pub fn id() -> String {
    format!("{:016x}", getrandom::u64().unwrap_or_else(|_| RandomState::new().hash_one(std::time::Instant::now())))
}
