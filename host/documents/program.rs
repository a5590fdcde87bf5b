//! Programs and installers, which are never kept.

use super::{extension, kind};
use crate::protocol::{Code, Failure};
use std::{
    fs::File,
    io::{self, BufReader, Read, Seek, SeekFrom},
    path::Path,
};

/// Whatever runs or installs when it is opened, on any of the three systems.
const EXTENSIONS: &str = "aab apk app appimage application appref-ms appx appxbundle bash bat chm cmd com command cpl \
    crx csh deb desktop dll dmg dylib exe flatpak flatpakref gadget hta ipa jar jnlp js jse ksh lnk mpkg msc msi msix \
    msixbundle msp msu pif pkg ps1 psm1 reg rpm run scf scpt scr sh snap so vb vbe vbs workflow wsf wsh xpi zsh";

const SIGNATURES: [&[u8]; 15] = [
    b"\x7fELF",
    // Mach-O in both widths and byte orders; a fat binary shares the last signature with a Java class.
    b"\xfe\xed\xfa\xce",
    b"\xfe\xed\xfa\xcf",
    b"\xce\xfa\xed\xfe",
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
    b"#!/",
    b"#! /",
    b"!<arch>\ndebian",
    // RPM, a macOS package, a browser extension, Android code, a Windows shortcut, a desktop launcher.
    b"\xed\xab\xee\xdb",
    b"xar!\0",
    b"Cr24",
    b"dex\n0",
    b"L\0\0\0\x01\x14\x02\0",
    b"[Desktop Entry]",
];

pub fn refusal() -> Failure {
    let message = "The file is a program or an installer, and those are never downloaded for an agent; nothing was \
                   kept. If it is wanted, ask the person to download it themselves.";
    Failure::new(Code::DownloadRefused, message)
}

/// `name` must have been through `safe_name`, which undoes the tricks that hide an extension.
pub fn by_name(name: &str) -> bool {
    let extension = extension(name);
    EXTENSIONS.split(' ').any(|known| known == extension)
}

/// Opens containers, so it belongs in the child process.
pub(super) fn by_content(path: &Path) -> io::Result<bool> {
    let head = kind::head(path)?;
    let start = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&head);
    // A CSV file may well start with Mozambique's country code.
    let is_windows = head.starts_with(b"MZ") && head.iter().take(64).any(|&byte| byte < b'\t' || byte == 0x90);
    let is_batch = start.get(..9).is_some_and(|start| start.eq_ignore_ascii_case(b"@echo off"));
    Ok(is_windows
        || is_batch
        || SIGNATURES.iter().any(|signature| start.starts_with(signature))
        || (head.starts_with(kind::ZIP) && is_zipped_app(path)?)
        || (head.starts_with(kind::COMPOUND) && is_windows_installer(path))
        || is_disk_image(path)?)
}

fn is_zipped_app(path: &Path) -> io::Result<bool> {
    let Ok(zip) = zip::ZipArchive::new(BufReader::new(File::open(path)?)) else { return Ok(false) };
    let has = |name| zip.index_for_name(name).is_some();
    Ok(["AndroidManifest.xml", "AppxManifest.xml", "AppxMetadata/AppxBundleManifest.xml"].into_iter().any(has)
        || (has("META-INF/MANIFEST.MF") && zip.file_names_raw().any(|name| name.ends_with(b".class")))
        || zip.file_names_raw().any(|name| name.windows(20).any(|part| part == b".app/Contents/MacOS/")))
}

/// The class ids of an installer, a transform and a patch differ only in their first field.
fn is_windows_installer(path: &Path) -> bool {
    cfb::open(path).is_ok_and(|file| (0xc1082..=0xc1086).contains(&file.root_entry().clsid().as_fields().0))
}

/// A macOS disk image has its signature in a trailer.
fn is_disk_image(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let mut trailer = [0; 8];
    Ok(file.seek(SeekFrom::End(-512)).is_ok() && file.read_exact(&mut trailer).is_ok() && &trailer == b"koly\0\0\0\x04")
}
