//! The command line.

use clap::Parser;
use std::process::ExitCode;

#[derive(Parser)]
#[command(version, about)]
struct Arguments {
    #[command(subcommand)]
    command: crate::install::Command,
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    Arguments::parse().command.run().unwrap_or_else(|error| {
        eprintln!("browsentic: {error:#}");
        ExitCode::FAILURE
    })
}
