//! The hosts' log: one file and the one before it, each capped. It never holds page text or arguments.

use super::{Paths, disk};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::PathBuf,
};
use tracing::Level;

const MAX_BYTES: u64 = 1 << 20;

/// Opens the file for each line, because another profile's host may have rotated it.
struct Capped(PathBuf);

impl Write for Capped {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        if fs::metadata(&self.0).is_ok_and(|file| file.len() + line.len() as u64 > MAX_BYTES) {
            fs::rename(&self.0, self.0.with_extension("old"))?;
        }
        File::options().create(true).append(true).open(&self.0)?.write(line)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Sends `tracing` to the log, at the level that `BROWSENTIC_LOG` names.
pub fn start(paths: &Paths) {
    let file = paths.log_file();
    let _ = file.parent().map(disk::create_private_dir);
    let level = std::env::var("BROWSENTIC_LOG").ok().and_then(|level| level.parse().ok()).unwrap_or(Level::INFO);
    let logger = tracing_subscriber::fmt().with_max_level(level).with_target(false).log_internal_errors(false);
    let _ = logger.with_writer(move || Capped(file.clone())).try_init();
    // A panic's message may quote a page.
    std::panic::set_hook(Box::new(|panic| tracing::error!(at = ?panic.location(), "panicked")));
}

/// Everything that is logged, oldest first.
pub fn read(paths: &Paths) -> io::Result<Vec<u8>> {
    let files = [paths.log_file().with_extension("old"), paths.log_file()];
    let parts = files.iter().map(|file| Ok(disk::read_if_present(file)?.unwrap_or_default()));
    Ok(parts.collect::<io::Result<Vec<_>>>()?.concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_stays_under_its_cap_and_keeps_the_latest_lines() {
        let folder = tempfile::tempdir().unwrap();
        let paths = Paths::under(folder.path());
        fs::create_dir(paths.log_file().parent().unwrap()).unwrap();
        for number in 0..500 {
            Capped(paths.log_file()).write_all(format!("{number:>10000}\n").as_bytes()).unwrap();
        }
        let log = read(&paths).unwrap();
        assert!(log.len() as u64 <= 2 * MAX_BYTES && log.ends_with(b" 499\n"));
    }
}
