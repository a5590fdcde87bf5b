//! config.toml. A broken file is an error, never a looser rule.

mod edit;
mod parse;

pub use edit::{Edit, edit};

use super::{Paths, disk, text};
use crate::protocol::{Code, Decision, Failure, Rule};
use std::{collections::BTreeMap, path::Path, sync::Arc};

#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    pub agent: Option<String>,
    rules: BTreeMap<Rule, Decision>,
    /// Hosts, as `site::of` spells them.
    pub blocked: Vec<String>,
    pub max_file_bytes: u64,
    pub max_store_bytes: u64,
    /// By lower-case name.
    pub agents: BTreeMap<String, AgentConfig>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AgentConfig {
    pub bin: Option<String>,
    pub model: Option<String>,
}

impl Default for Config {
    fn default() -> Self {
        let (rules, agents) = Default::default();
        Self { agent: None, rules, blocked: Vec::new(), max_file_bytes: 500 << 20, max_store_bytes: 5000 << 20, agents }
    }
}

impl Config {
    pub fn load(paths: &Paths) -> Result<Self, Failure> {
        let file = paths.config_file();
        Self::from_bytes(&file, &read(&file)?)
    }

    fn from_bytes(file: &Path, bytes: &[u8]) -> Result<Self, Failure> {
        parse::parse(&text::decode(bytes).0)
            .map_err(|fault| invalid(file, &format!(", line {}: {}", fault.line, fault.cause)))
    }

    pub fn decision(&self, rule: Rule) -> Decision {
        self.rules.get(&rule).copied().unwrap_or(rule.default_decision())
    }
}

fn invalid(file: &Path, cause: &str) -> Failure {
    Failure::new(Code::ConfigInvalid, format!("{}{cause}. Mend the file; no restart is needed.", file.display()))
}

fn read(file: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = disk::read_if_present(file).map_err(|error| invalid(file, &format!(" cannot be read: {error}")))?;
    Ok(bytes.unwrap_or_default())
}

/// Reads the file at every use, so that an edit applies at once with no watcher, and parses it only when it changed.
#[derive(Default)]
pub struct ConfigCache {
    bytes: Vec<u8>,
    config: Arc<Config>,
}

impl ConfigCache {
    pub fn current(&mut self, paths: &Paths) -> Result<Arc<Config>, Failure> {
        let file = paths.config_file();
        let bytes = read(&file)?;
        if bytes != self.bytes {
            *self = Self { config: Arc::new(Config::from_bytes(&file, &bytes)?), bytes };
        }
        Ok(self.config.clone())
    }
}
