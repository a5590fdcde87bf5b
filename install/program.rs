//! The copy of this program that browsers and clients start. It outlives `cargo clean` and a moved checkout.

use crate::store::{Paths, disk};
use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

pub fn path(paths: &Paths) -> PathBuf {
    paths.data("bin").join(format!("browsentic{}", env::consts::EXE_SUFFIX))
}

/// Whether `copy` was made from the running program. Copies keep their source's time, so no bytes are read.
pub fn is_current(copy: &Path) -> bool {
    let stamp = |path: &Path| fs::metadata(path).and_then(|file| Ok((file.len(), file.modified()?))).ok();
    let running = env::current_exe().ok().and_then(|running| stamp(&running));
    running.is_some() && running == stamp(copy)
}

pub fn install(paths: &Paths) -> io::Result<()> {
    let (folder, copy) = (paths.data("bin"), path(paths));
    disk::create_private_dir(&folder)?;
    if paths.root.is_some() {
        fs::write(folder.join(Paths::ROOT_MARKER), "The program beside this file takes .. as its BROWSENTIC_HOME.\n")?;
    }
    if is_current(&copy) {
        return Ok(());
    }
    let running = env::current_exe()?;
    let draft = tempfile::NamedTempFile::new_in(&folder)?;
    let mut source = fs::File::open(&running)?;
    io::copy(&mut source, &mut draft.as_file())?;
    draft.as_file().set_permissions(source.metadata()?.permissions())?;
    draft.as_file().set_modified(source.metadata()?.modified()?)?;
    Ok(draft.into_temp_path().persist(&copy)?)
}
