//! What the gate knows of side-panel runs: which are going on, where each starts, and the sites that it may visit.

use super::{Session, chat::ScanReader};
use crate::{
    approval::ConnectionId,
    protocol::{
        Code, Failure,
        native::{RunTab, ToWorker},
    },
    site,
};
use std::sync::Arc;

/// A run may call while it has an entry in `Session::runs`.
pub struct Access {
    pub tab: RunTab,
    /// The agent's name, for rows and cards.
    pub agent: String,
    /// Hosts, each with its subdomains.
    pub scope: Vec<String>,
    /// The run's MCP server has listed its tools.
    pub listed: bool,
    pub scans: Option<Arc<ScanReader>>,
}

impl Session {
    fn run_id(&self, connection: ConnectionId) -> Option<&String> {
        self.connections.get(&connection)?.hello.run.as_ref()
    }

    fn run_mut(&mut self, connection: ConnectionId) -> Option<&mut Access> {
        let id = self.run_id(connection)?.clone();
        self.runs.get_mut(&id)
    }

    /// The run that a connection serves, if it says that it serves one.
    pub(super) fn run_of(&self, connection: ConnectionId) -> Result<Option<&Access>, Failure> {
        self.run_id(connection).map(|id| self.runs.get(id).ok_or_else(Failure::run_inactive)).transpose()
    }

    /// Who is calling, and for which run.
    pub(super) fn caller(&self, connection: ConnectionId) -> (String, Option<String>) {
        match self.run_of(connection) {
            Ok(Some(run)) => (run.agent.clone(), Some(run.tab.id.clone())),
            _ => {
                (self.connections.get(&connection).map(|client| client.hello.client.clone()).unwrap_or_default(), None)
            }
        }
    }

    pub(super) fn listed(&mut self, connection: ConnectionId) {
        if let Some(run) = self.run_mut(connection) {
            run.listed = true;
        }
    }

    /// A site that the person has let a run visit stays open to it.
    pub(super) fn widen_scope(&mut self, connection: ConnectionId, origin: &str) {
        if let Some(run) = self.run_mut(connection) {
            run.scope.extend(site::of(origin));
        }
    }

    /// Ends a run's access: its calls fail, its cards are withdrawn and its tabs are free again.
    pub(super) fn end_access(&mut self, run: &str) -> Option<Access> {
        let serving = self.connections.iter().filter(|(_, client)| client.hello.run.as_deref() == Some(run));
        for connection in serving.map(|(id, _)| *id).collect::<Vec<_>>() {
            self.stop_calls(Some(connection), &Failure::run_inactive());
        }
        self.browser.send(ToWorker::RunEnded { run: run.to_owned() });
        self.runs.remove(run)
    }

    /// The person's Stop, or the pause switch.
    pub(super) fn stop_everything(&mut self, failure: Option<Failure>) {
        let stopped =
            || Failure::new(Code::Cancelled, "the person pressed Stop. Do not carry on unless they ask you to.");
        self.stop_calls(None, &failure.unwrap_or_else(stopped));
        self.browser.send(ToWorker::Stopped);
        self.stop_turns();
        for run in self.runs.keys().cloned().collect::<Vec<_>>() {
            self.end_access(&run);
        }
    }
}
