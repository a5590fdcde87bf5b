//! What the side panel and the host say to each other, by way of the worker. Every event goes to every open panel.

use super::{
    Code, Decision, Fact, Failure, Grant, Rule,
    chat::{ChatEvent, ChatRequest},
    files::{FilesEvent, FilesRequest},
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PanelRequest {
    /// Asks for `rows` and `settings`. Sent when a panel opens or regains focus, and when the link comes back.
    Refresh,
    Answer {
        card: String,
        choice: Choice,
    },
    /// Fails every call in flight and ends every run.
    Stop,
    Pause {
        paused: bool,
    },
    SetRule {
        rule: Rule,
        decision: Decision,
    },
    Block {
        site: String,
    },
    Unblock {
        site: String,
    },
    Revoke {
        grant: Grant,
    },
    /// Changes the name that `--profile` takes.
    Rename {
        name: String,
    },
    Chat {
        request: ChatRequest,
    },
    Files {
        request: FilesRequest,
    },
    #[serde(other)]
    #[cfg_attr(test, ts(skip))]
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Choice {
    Allow,
    Always,
    Deny,
}

#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PanelEvent {
    /// The whole timeline, oldest first.
    Rows {
        rows: Vec<Row>,
    },
    /// A new row, or the new state of one.
    Row {
        row: Row,
    },
    Settings {
        settings: Settings,
    },
    /// A change of settings was not made.
    Problem {
        message: String,
    },
    Chat {
        event: ChatEvent,
    },
    Files {
        event: FilesEvent,
    },
}

/// A question to the person.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Card {
    /// Random, so that an answer meant for an earlier host's card cannot match.
    pub id: String,
    /// The row of the call that asks.
    pub row: u64,
    /// As the client names itself.
    pub client: String,
    pub run: Option<String>,
    pub rule: Rule,
    pub origin: String,
    pub facts: Vec<Fact>,
    /// How long "Always allow on this site" would last. With `never` it is not offered.
    pub remember: Remember,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Remember {
    Never,
    Connection,
    Always,
}

/// One job on the timeline, read as "VERB SUBJECT on SITE". Calls that rejoin a job share its row.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Row {
    /// Unique while this host lives.
    pub id: u64,
    pub client: String,
    pub run: Option<String>,
    pub tool: String,
    /// Our words, such as "Read" or "Click".
    pub verb: String,
    /// A page's words.
    pub subject: Option<String>,
    pub site: Option<String>,
    /// The arguments as JSON text, shortened, with typed secrets masked.
    pub args: String,
    /// In ms since 1970.
    pub started_at: u64,
    /// How long it took, once it has ended.
    pub ms: Option<u64>,
    pub state: RowState,
    pub code: Option<Code>,
    /// Why it failed, or what it is waiting for.
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum RowState {
    Running,
    /// Its card is up.
    Asking,
    Waiting,
    Done,
    Failed,
    /// The client cancelled it, moved on or went away.
    Withdrawn,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Settings {
    pub profile: String,
    pub paused: bool,
    pub rules: Vec<(Rule, Decision)>,
    pub blocked: Vec<String>,
    pub grants: Vec<Grant>,
    pub config_file: String,
    /// Set while config.toml is broken. `rules` and `blocked` are then empty.
    pub broken: Option<Failure>,
}
