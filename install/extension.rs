//! The extension that travels inside the binary, and its copy on disk.

use crate::protocol::BUILD;
use anyhow::Context;
use base64::Engine;
use sha2::{Digest, Sha256};
use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

#[derive(rust_embed::Embed)]
#[folder = "extension-manifest"]
struct Embedded;

pub const MANIFEST: &str = "manifest.json";
/// The running worker compares itself with this file to learn that it is stale.
const BUILD_FILE: &str = "shared/build.js";

/// The extension's files by relative path.
pub struct Files(pub BTreeMap<String, Vec<u8>>);

impl Files {
    /// `welcome` is whether the extension greets the person when it is first loaded.
    pub fn new(welcome: bool) -> Self {
        let mut files: BTreeMap<_, _> = Embedded::iter()
            .filter(|name| !name.ends_with(".d.ts"))
            .filter_map(|name| Some((name.to_string(), Embedded::get(&name)?.data.into_owned())))
            .collect();
        let build = format!("export const BUILD = '{BUILD}';\nexport const WELCOME = {welcome};\n");
        files.insert(BUILD_FILE.into(), build.into_bytes());
        Self(files)
    }

    /// The files that are missing from `folder` or differ there.
    pub fn stale(&self, folder: &Path) -> Vec<&str> {
        let differs = |name: &str, bytes: &[u8]| !fs::read(folder.join(name)).is_ok_and(|found| found == bytes);
        self.0.iter().filter(|(name, bytes)| differs(name, bytes)).map(|(name, _)| name.as_str()).collect()
    }

    /// Makes `folder` hold exactly these files. The folder itself stays, or the browser would drop the extension.
    pub fn unpack(&self, folder: &Path) -> io::Result<()> {
        let mut stale = self.stale(folder);
        // Last, so that a worker never reloads into half an upgrade.
        stale.sort_by_key(|name| *name == BUILD_FILE);
        for name in stale {
            let path = folder.join(name);
            let parent = path.parent().unwrap_or(folder);
            crate::store::disk::create_private_dir(parent)?;
            let draft = tempfile::NamedTempFile::new_in(parent)?;
            fs::write(&draft, &self.0[name])?;
            draft.persist(&path)?;
        }
        let wanted: Vec<PathBuf> = self.0.keys().map(|name| folder.join(name)).collect();
        remove_others(folder, &wanted)
    }
}

fn remove_others(folder: &Path, wanted: &[PathBuf]) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        match (entry.file_type()?.is_dir(), wanted.iter().any(|file| file.starts_with(&path))) {
            (true, true) => remove_others(&path, wanted)?,
            (true, false) => fs::remove_dir_all(&path)?,
            (false, false) => fs::remove_file(&path)?,
            (false, true) => {}
        }
    }
    Ok(())
}

/// The id that a browser derives from the manifest's `key`: half of its SHA-256, in the digits `a` to `p`.
pub fn id() -> anyhow::Result<String> {
    let manifest = Embedded::get(MANIFEST).context("this build holds no extension")?;
    let manifest: serde_json::Value = serde_json::from_slice(&manifest.data)?;
    let key = manifest["key"].as_str().context("the extension's manifest has no key")?;
    let hash = Sha256::digest(base64::engine::general_purpose::STANDARD.decode(key)?);
    Ok(hash[..16].iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|digit| char::from(b'a' + digit)).collect())
}
