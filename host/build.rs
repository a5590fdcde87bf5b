//! Hashes the sources into `BROWSENTIC_BUILD`, by which each half notices that the other was upgraded.

use sha2::{Digest, Sha256};
use std::{fs, io, path::Path};

const SOURCES: [&str; 3] = ["host", "install", "extension-manifest"];

fn hash_tree(path: &Path, hasher: &mut Sha256) -> io::Result<()> {
    if !path.is_dir() {
        hasher.update(fs::read(path)?);
        return Ok(());
    }
    let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        hasher.update(entry.file_name().as_encoded_bytes());
        hash_tree(&entry.path(), hasher)?;
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut hasher = Sha256::new();
    hasher.update(env!("CARGO_PKG_VERSION"));
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        hash_tree(Path::new(source), &mut hasher)?;
    }
    let hash: String = hasher.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect();
    println!("cargo::rustc-env=BROWSENTIC_BUILD={hash}");
    Ok(())
}
