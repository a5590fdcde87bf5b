//! The extension that travels inside the binary, and its copy on disk.

use super::page_scripts;
use crate::{protocol::BUILD, store::disk};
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

const MANIFEST: &str = "manifest.json";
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
        page_scripts::join(&mut files);
        let build = format!("export const BUILD = '{BUILD}';\nexport const WELCOME = {welcome};\n");
        files.insert(BUILD_FILE.into(), build.into_bytes());
        Self(files)
    }

    /// The files that are missing from `folder` or differ there.
    pub fn stale(&self, folder: &Path) -> Vec<&str> {
        let differs = |name: &str, bytes: &[u8]| !fs::read(folder.join(name)).is_ok_and(|found| found == bytes);
        self.0.iter().filter(|(name, bytes)| differs(name, bytes)).map(|(name, _)| name.as_str()).collect()
    }

    /// As `stale`, less the one file that depends on how the extension was installed.
    pub fn damaged(&self, folder: &Path) -> Vec<&str> {
        self.stale(folder).into_iter().filter(|name| *name != BUILD_FILE).collect()
    }

    /// The build of the extension in `folder`.
    pub fn build_in(folder: &Path) -> Option<String> {
        let text = fs::read_to_string(folder.join(BUILD_FILE)).ok()?;
        Some(text.strip_prefix("export const BUILD = '")?.split_once('\'')?.0.to_owned())
    }

    /// Makes `folder` hold exactly these files. The folder itself stays, or the browser would drop the extension.
    pub fn unpack(&self, folder: &Path) -> io::Result<()> {
        let mut stale = self.stale(folder);
        // Last, so that a worker never reloads into half an upgrade.
        stale.sort_by_key(|name| *name == BUILD_FILE);
        for name in stale {
            let path = folder.join(name);
            let parent = path.parent().unwrap_or(folder);
            disk::create_private_dir(parent)?;
            let draft = tempfile::NamedTempFile::new_in(parent)?;
            fs::write(&draft, &self.0[name])?;
            disk::persist(draft.into_temp_path(), &path)?;
        }
        let wanted: Vec<PathBuf> = self.0.keys().map(|name| folder.join(name)).collect();
        remove_others(folder, &wanted)
    }

    /// Takes our extension out of `folder`, and then the folder itself if that leaves it empty.
    pub fn remove(folder: &Path) -> io::Result<()> {
        remove_others(folder, &[])?;
        fs::remove_dir(folder).ok();
        Ok(())
    }
}

/// Ours has a manifest only at its top, so a folder in it that has one is another program's extension.
fn holds_other_extension(folder: &Path) -> bool {
    let mut inner = fs::read_dir(folder).into_iter().flatten().flatten();
    folder.join(MANIFEST).exists()
        || inner.any(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()) && holds_other_extension(&entry.path()))
}

fn remove_others(folder: &Path, wanted: &[PathBuf]) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        match (entry.file_type()?.is_dir(), wanted.iter().any(|file| file.starts_with(&path))) {
            (true, true) => remove_others(&path, wanted)?,
            (true, false) if holds_other_extension(&path) => {}
            (true, false) => fs::remove_dir_all(&path)?,
            (false, false) => disk::retry_in_use(|| fs::remove_file(&path))?,
            (false, true) => {}
        }
    }
    Ok(())
}

fn manifest() -> anyhow::Result<serde_json::Map<String, serde_json::Value>> {
    Ok(serde_json::from_slice(&Embedded::get(MANIFEST).context("this build holds no extension")?.data)?)
}

/// The id that a browser derives from the manifest's `key`: half of its SHA-256, in the digits `a` to `p`.
pub fn id() -> anyhow::Result<String> {
    let manifest = manifest()?;
    let key = manifest.get("key").and_then(|key| key.as_str()).context("the extension's manifest has no key")?;
    let hash = Sha256::digest(base64::engine::general_purpose::STANDARD.decode(key)?);
    Ok(hash[..16].iter().flat_map(|byte| [byte >> 4, byte & 15]).map(|digit| char::from(b'a' + digit)).collect())
}

pub fn parse_id(text: &str) -> Result<String, &'static str> {
    let id = text.trim().trim_start_matches("chrome-extension://").trim_end_matches('/').to_ascii_lowercase();
    let is_id = id.len() == 32 && id.bytes().all(|letter| (b'a'..=b'p').contains(&letter));
    is_id.then_some(id).ok_or("an extension's id is 32 letters from a to p; copy it from the browser's extensions page")
}

/// Whether our extension can be written to `folder`, or removed from it, with no loss to anyone else. A folder that
/// `was_installed` to may be damaged in any way, short of holding another extension's manifest.
pub fn may_replace(folder: &Path, was_installed: bool) -> bool {
    let found = fs::read(folder.join(MANIFEST)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let is_another = |found: serde_json::Value| manifest().is_ok_and(|ours| ours.get("key") != found.get("key"));
    let is_empty = !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some());
    is_empty || Files::build_in(folder).is_some() || (was_installed && !found.is_some_and(is_another))
}

/// Writes the zip that the stores take. The same sources always give the same bytes.
pub fn pack(file: &Path) -> anyhow::Result<()> {
    let mut files = Files::new(true).0;
    let mut manifest = manifest()?;
    // A store gives the extension an id of its own, and refuses a manifest that has a key.
    manifest.shift_remove("key");
    files.insert(MANIFEST.into(), serde_json::to_vec_pretty(&manifest)?);
    write_zip(file, files.into_iter().map(|(name, bytes)| (name, bytes, 0o644)))
}

/// Writes each name, contents and Unix mode, with no dates.
pub fn write_zip(file: &Path, entries: impl IntoIterator<Item = (String, Vec<u8>, u32)>) -> anyhow::Result<()> {
    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (name, bytes, mode) in entries {
        // The default level takes several times as long on a program, and saves little more.
        let level = (bytes.len() > 1 << 20).then_some(1);
        zip.start_file(name, options.unix_permissions(mode).compression_level(level))?;
        io::Write::write_all(&mut zip, &bytes)?;
    }
    fs::write(file, zip.finish()?.into_inner())
        .with_context(|| format!("{} cannot be written; name a file in a folder that exists", file.display()))
}
