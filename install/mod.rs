//! Setting the product up on a machine, checking it, and taking it off again.

mod browsers;
mod clients;
mod extension;
mod installer;
mod machine;
mod program;
mod record;
mod registration;
mod survey;
mod uninstaller;

use crate::store::Paths;
use machine::Machine;
use std::{io::Write, path::PathBuf, process::ExitCode};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Unpack the extension and register the host with your browsers; run it again to repair or upgrade
    Install(installer::Options),
    /// Remove what `install` wrote
    Uninstall(uninstaller::Options),
    /// Write the extension as a zip for the Chrome Web Store and Edge Add-ons
    Pack {
        #[arg(default_value = concat!("browsentic-extension-", env!("CARGO_PKG_VERSION"), ".zip"))]
        file: PathBuf,
    },
}

impl Command {
    /// Call this outside any async runtime: a command that needs one starts its own.
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let paths = Paths::from_env()?;
        let machine = Machine::current(&paths);
        let succeeded = match self {
            Self::Install(options) => installer::run(&options, &paths, &machine)?,
            Self::Uninstall(options) => uninstaller::run(&options, &paths, &machine)?,
            Self::Pack { file } => {
                extension::pack(&file)?;
                say(file.display());
                true
            }
        };
        Ok(if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

/// Prints a line. Unlike `println!`, it does not end a half-done install because its reader has gone.
fn say(line: impl std::fmt::Display) {
    writeln!(std::io::stdout(), "{line}").ok();
}

/// One line of a report: what was done to what, and where.
fn say_step(verb: &str, what: &str, path: &std::path::Path) {
    say(format_args!("{verb:<12} {what:<20} {}", path.display()));
}
