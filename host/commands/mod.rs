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
    if std::env::args_os().nth(1).is_some_and(|command| command == crate::documents::child::COMMAND) {
        return crate::documents::child::main();
    }
    Arguments::parse().command.run().unwrap_or_else(|error| {
        eprintln!("browsentic: {error:#}");
        ExitCode::FAILURE
    })
}
