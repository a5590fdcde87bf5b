//! Setting the product up on a machine, checking it, and taking it off again.

mod browsers;
mod bundle;
mod clients;
mod demo;
mod doctor;
mod extension;
mod installer;
mod machine;
mod names;
mod ownership;
mod page_scripts;
mod program;
mod record;
mod registration;
mod survey;
mod uninstaller;

pub use bundle::steps_left;

use crate::{protocol::VERSION, store::Paths};
use machine::Machine;
use std::{io::Write, path::PathBuf, process::ExitCode};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Unpack the extension and register the host with your browsers; run it again to repair or upgrade
    Install(installer::Options),
    /// Remove what `install` wrote
    Uninstall(uninstaller::Options),
    /// Check each link from an agent to the browser, and name the fix for any fault
    Doctor(doctor::Options),
    /// Start a browser on a throwaway profile, and read a page through MCP, the host and the extension
    Demo(demo::Options),
    /// Write the extension as a zip for the Chrome Web Store and Edge Add-ons
    Pack {
        /// Write this program as an MCP bundle instead, which a client installs on a double click
        #[arg(long)]
        mcpb: bool,
        /// [default: browsentic-extension-VERSION.zip, or browsentic-VERSION.mcpb]
        file: Option<PathBuf>,
    },
}

impl Command {
    pub async fn run(self) -> anyhow::Result<ExitCode> {
        let paths = Paths::from_env()?;
        let machine = Machine::current(&paths);
        let succeeded = match self {
            Self::Install(options) => installer::run(&options, &paths, &machine).await?,
            Self::Uninstall(options) => uninstaller::run(&options, &paths, &machine)?,
            Self::Doctor(options) => doctor::run(&options, &paths, &machine).await?,
            Self::Demo(options) => demo::run(&options, &paths, &machine).await.map(|()| true)?,
            Self::Pack { mcpb, file } => {
                let usual = if mcpb {
                    format!("browsentic-{VERSION}.mcpb")
                } else {
                    format!("browsentic-extension-{VERSION}.zip")
                };
                let file = file.unwrap_or_else(|| usual.into());
                if mcpb { bundle::pack(&file, &machine) } else { extension::pack(&file) }?;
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
