//! Error codes, which are only ever added, and the failure that carries one.

use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Code {
    ExtensionOffline,
    OutcomeUnknown,
    VersionMismatch,
    Busy,
    ConfigInvalid,
    InvalidInput,
    TargetNotFound,
    AmbiguousTarget,
    StaleRef,
    StaleCursor,
    TabUnreachable,
    TabInUse,
    NavigationFailed,
    TargetCovered,
    ActionFailed,
    DialogOpen,
    Timeout,
    Unsupported,
    PickCancelled,
    DownloadFailed,
    DownloadRefused,
    FileTooLarge,
    FileUnreadable,
    ResultTooLarge,
    StillWaiting,
    ApprovalPending,
    Declined,
    Blocked,
    Paused,
    Cancelled,
    RunInactive,
    RunInProgress,
    AgentMissing,
    AgentSignedOut,
    AgentUnsafe,
    AgentFailed,
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(formatter)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Failure {
    pub code: Code,
    /// Our own words: the cause and the next step.
    pub message: String,
    /// Whatever a page or a file wrote. It reaches the model between markers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
}

impl Failure {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), body: None }
    }

    pub fn run_inactive() -> Self {
        Self::new(Code::RunInactive, "this side-panel run has ended. Stop here; the person can start another turn.")
    }

    pub fn with_body(self, body: impl Into<String>) -> Self {
        Self { body: Some(body.into()), ..self }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for Failure {}
