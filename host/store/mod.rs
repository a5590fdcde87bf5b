//! What is kept on disk, and where.

pub mod disk;
mod paths;

pub use paths::Paths;
