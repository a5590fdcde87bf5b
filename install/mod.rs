//! Setting the product up on a machine, checking it, and taking it off again.

mod extension;
mod program;

use crate::{
    protocol::HOST_NAME,
    store::{Paths, disk},
};
use serde_json::json;
use std::{path::PathBuf, process::ExitCode};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Unpack the extension and register the host with your browsers
    Install {
        /// Register only in this browser profile folder
        #[arg(long, value_name = "DIR")]
        user_data_dir: PathBuf,
        /// Print the result as JSON
        #[arg(long)]
        json: bool,
    },
}

impl Command {
    /// Call this outside any async runtime: a command that needs one starts its own.
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let Self::Install { user_data_dir, json } = self;
        let (paths, id) = (Paths::from_env()?, extension::id()?);
        program::install(&paths)?;
        extension::Files::new(false).unpack(&paths.extension_dir())?;
        let file = std::path::absolute(user_data_dir)?.join("NativeMessagingHosts").join(format!("{HOST_NAME}.json"));
        let manifest = json!({
            "name": HOST_NAME,
            "description": "Browsentic",
            "path": program::path(&paths),
            "type": "stdio",
            "allowed_origins": [format!("chrome-extension://{id}/")],
        });
        disk::write_atomically(&file, &serde_json::to_vec_pretty(&manifest)?)?;
        if json {
            println!("{}", json!({"extensionDir": paths.extension_dir(), "extensionId": id, "manifests": [file]}));
        }
        Ok(ExitCode::SUCCESS)
    }
}
