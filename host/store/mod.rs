//! What is kept on disk, and where.

pub mod conversations;
pub mod disk;
pub mod files;
mod paths;

pub use paths::Paths;
