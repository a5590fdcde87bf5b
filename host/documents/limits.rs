//! How much one file may cost to read. docs/files.md states each of these.

use crate::protocol::{Code, Failure};

pub const SECONDS: u64 = 120;
pub const MEMORY_BYTES: usize = 1 << 30;
/// All the parts of a package that are parsed, or one stream of a PDF.
pub const UNPACKED_BYTES: u64 = 200 << 20;
pub const TEXT_BYTES: usize = 64 << 20;
pub const NESTING: usize = 256;

fn too_large(cause: String) -> Failure {
    let message =
        format!("The file was not read: {cause}. Ask the site for a smaller export, such as a shorter period.");
    Failure::new(Code::FileTooLarge, message)
}

pub fn too_slow() -> Failure {
    too_large(format!("reading it takes longer than the limit of {SECONDS} s"))
}

pub fn too_much_memory() -> Failure {
    too_large(format!("it unpacks or nests past the limit of {} MB of memory", MEMORY_BYTES >> 20))
}

pub fn too_much_unpacked() -> Failure {
    too_large(format!("it unpacks to more than the limit of {} MB", UNPACKED_BYTES >> 20))
}

pub fn too_much_text() -> Failure {
    too_large(format!("it holds more than the limit of {} MB of text", TEXT_BYTES >> 20))
}

pub fn too_deep() -> Failure {
    too_large(format!("its parts nest deeper than the limit of {NESTING}"))
}
