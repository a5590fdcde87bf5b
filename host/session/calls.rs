//! A call's way through the gate and the ledger, to a job and back.

use super::{
    Session,
    clients::ReplySlot,
    job::{Input, Job},
};
use crate::{
    approval::{CallId, ConnectionId, Cut, Ending, JobId, Step},
    budget,
    policy::Policy,
    protocol::{
        Code, Decision, Failure, Fields, Outcome, PROTOCOL, Rule,
        native::{Call, Note, ToWorker},
        panel::RowState,
        socket::{ClientCall, ToClient},
    },
    store::config::Config,
    tools::{Effect, STATUS, Tool},
};
use serde_json::Value;
use std::sync::Arc;
use tokio::{sync::mpsc, task::AbortHandle};

pub struct JobEntry {
    pub tool: &'static Tool,
    pub args: Fields,
    pub connection: ConnectionId,
    /// The declared rule, until the job has got its permit.
    pub unmet: Option<Rule>,
    /// The permit that it is asking for, by the worker's number for the request.
    pub asking: Option<(u64, crate::protocol::Need)>,
    /// What it is waiting for, in our words.
    pub waiting_for: Option<String>,
    inbox: mpsc::UnboundedSender<Input>,
    task: AbortHandle,
    outcome: Option<Outcome>,
}

pub fn paused() -> Failure {
    Failure::new(Code::Paused, "the person has paused Browsentic. Ask them to resume it in the side panel.")
}

impl Session {
    /// The config as it is on disk now. The worker hears at once of a change in what it enforces.
    pub(super) fn current_config(&mut self) -> Result<Arc<Config>, Failure> {
        let config = self.config.current(&self.paths)?;
        let downloads_denied = config.decision(Rule::FileDownload) == Decision::Deny;
        if self
            .enforced
            .as_ref()
            .is_none_or(|(blocked, denied)| (blocked, *denied) != (&config.blocked, downloads_denied))
        {
            self.enforced = Some((config.blocked.clone(), downloads_denied));
            self.browser.send(ToWorker::Policy { blocked: config.blocked.clone(), downloads_denied });
        }
        Ok(config)
    }

    /// Asks the policy as it stands for a connection at this moment.
    pub(super) fn with_policy<T>(
        &mut self,
        connection: ConnectionId,
        ask: impl FnOnce(&Policy) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        self.run_of(connection)?;
        if self.is_paused() {
            return Err(paused());
        }
        let config = self.current_config()?;
        let scope = self.run_of(connection)?.map(|run| run.scope.as_slice());
        ask(&Policy { config: &config, config_file: &self.paths.config_file(), scope })
    }

    pub(super) fn call(&mut self, connection: ConnectionId, call: ClientCall, slot: ReplySlot) {
        let id = CallId { connection, id: call.id };
        self.slots.insert(id, slot);
        if let Err(failure) = self.admit(id, &call) {
            self.ledger.move_on(connection);
            if let Ok(tool) = Tool::named(&call.tool) {
                let row = self.ledger.spare_id();
                self.open_row(row, connection, tool, &tool.check(&call.args).unwrap_or_default());
                self.timeline.end(row, RowState::Failed, Some(&failure));
            }
            self.reply(id, Err(failure));
        }
    }

    fn admit(&mut self, id: CallId, call: &ClientCall) -> Result<(), Failure> {
        let client = self.connections.get_mut(&id.connection).filter(|client| client.hello.protocol == PROTOCOL);
        let Some(client) = client else {
            let message = "this client and the browser's host speak different protocols. Run `browsentic install` with \
                           the newer one, and restart the MCP client.";
            return Err(Failure::new(Code::VersionMismatch, message));
        };
        client.has_called = true;
        let connection = client.hello.connection.clone();
        // A CLI may call from a list that it kept from an earlier turn.
        self.listed(id.connection);
        self.mismatch.clone().map_or(Ok(()), Err)?;
        let tool = Tool::named(&call.tool)?;
        let args = tool.check(&call.args)?;
        if tool.name != STATUS {
            self.with_policy(id.connection, |policy| policy.admit(tool, &args))?;
        }
        let run = self.run_of(id.connection)?.map(|run| run.tab.clone());

        let key = format!("{}{}", tool.name, Value::from(args.clone()));
        let job = self.ledger.call(self.now(), id, key, tool.wait, call.timing);
        if self.jobs.contains_key(&job) {
            self.browser.send(ToWorker::Rejoined { id: job, timing: call.timing });
            return Ok(());
        }
        // What this call withdraws must end before it starts.
        self.take_steps();
        self.open_row(job, id.connection, tool, &args);
        let call = Call {
            tool: tool.name.to_owned(),
            connection,
            run,
            acts: tool.effect == Effect::Act,
            rule: tool.rule(&args),
            max_chars: budget::group_chars(&args, call.max_chars),
            timing: call.timing,
            args,
        };
        self.start(job, id.connection, tool, call);
        Ok(())
    }

    fn start(&mut self, id: JobId, connection: ConnectionId, tool: &'static Tool, call: Call) {
        let (inbox, inputs) = mpsc::unbounded_channel();
        let (args, unmet) = (call.args.clone(), call.rule);
        let job = Job {
            id,
            call,
            browser: self.browser.clone(),
            events: self.events.clone(),
            inbox: inputs,
            files: self.files.job(),
            scans: self.run_of(connection).ok().flatten().and_then(|run| run.scans.clone()),
        };
        let task = tokio::spawn(job.run()).abort_handle();
        let entry =
            JobEntry { tool, args, connection, unmet, asking: None, waiting_for: None, inbox, task, outcome: None };
        self.jobs.insert(id, entry);
    }

    pub(super) fn tell_job(&self, id: JobId, input: Input) {
        if let Some(job) = self.jobs.get(&id) {
            let _ = job.inbox.send(input);
        }
    }

    pub(super) fn wait(&mut self, id: JobId, what: String) {
        self.ledger.wait(self.now(), id);
        self.show_wait(id, RowState::Waiting, what);
    }

    /// Tells the timeline and the job's calls what it is waiting for.
    pub(super) fn show_wait(&mut self, id: JobId, state: RowState, what: String) {
        let Some(job) = self.jobs.get_mut(&id) else { return };
        self.timeline.change(id, |row| (row.state, row.message) = (state, Some(format!("Waiting for {what}"))));
        job.waiting_for = Some(what);
        self.ledger.calls(id).for_each(|call| self.send_progress(id, call));
    }

    fn send_progress(&self, job: JobId, call: CallId) {
        let what = self.jobs.get(&job).and_then(|job| job.waiting_for.as_ref());
        if let (Some(what), Some(client)) = (what, self.connections.get(&call.connection)) {
            let _ = client.notices.try_send(ToClient::Progress { id: call.id, message: format!("Waiting for {what}") });
        }
    }

    pub(super) fn note(&mut self, id: JobId, note: Note) {
        if let Some(job) = self.jobs.get(&id) {
            self.timeline.note(id, note, &job.args);
        }
    }

    pub(super) fn finish(&mut self, id: JobId, mut outcome: Outcome) {
        let Some((tool, connection, unmet)) = self.jobs.get(&id).map(|job| (job.tool, job.connection, job.unmet))
        else {
            return;
        };
        if let (Some(rule), Ok(_)) = (unmet, &outcome) {
            let message = format!("{} did not meet the rule {rule}, so its result is withheld.", tool.name);
            outcome = Err(Failure::new(Code::Blocked, message));
        }
        if tool.name == STATUS
            && let (Ok(reply), Err(failure)) = (&mut outcome, self.with_policy(connection, |_| Ok(())))
        {
            reply.fields.insert("hint".into(), failure.to_string().into());
        }
        let failure = outcome.as_ref().err();
        self.timeline.end(id, if failure.is_some() { RowState::Failed } else { RowState::Done }, failure);
        self.jobs.entry(id).and_modify(|job| job.outcome = Some(outcome));
        self.ledger.finish(self.now(), id);
    }

    /// Ends every job, or those of one connection, and answers their calls with `failure`.
    pub(super) fn stop_calls(&mut self, connection: Option<ConnectionId>, failure: &Failure) {
        self.take_steps();
        self.ledger.stop(connection);
        for step in self.ledger.take_steps() {
            match step {
                Step::Cut(_, call, _) => self.reply(call, Err(failure.clone())),
                Step::End(job, _) => self.end(job, RowState::Failed, Some(failure)),
                step => self.take(step),
            }
        }
    }

    pub(super) fn take_steps(&mut self) {
        let mut steps = self.ledger.take_steps().into_iter().peekable();
        while let Some(step) = steps.next() {
            match (step, steps.peek()) {
                // The last call gets the outcome itself, so that a long text is not copied.
                (Step::Deliver(job, call), Some(Step::End(..))) => {
                    if let Some(outcome) = self.jobs.remove(&job).and_then(|job| job.outcome) {
                        self.reply(call, outcome);
                    }
                }
                _ => self.take(step),
            }
        }
    }

    fn take(&mut self, step: Step) {
        match step {
            Step::Start(_) => {}
            Step::Join(job, call) => self.send_progress(job, call),
            Step::ShowCard(job) => self.show_card(job),
            Step::HideCard(job) => self.hide_card(job),
            Step::Release { job, allowed } => self.release(job, allowed),
            Step::Deliver(job, call) => {
                if let Some(outcome) = self.jobs.get(&job).and_then(|job| job.outcome.clone()) {
                    self.reply(call, outcome);
                }
            }
            Step::Cut(job, call, cut) => {
                if let Some(failure) = self.jobs.get(&job).map(|job| job.cut(cut)) {
                    self.reply(call, Err(failure));
                }
            }
            Step::End(job, Ending::Merged) => {
                self.timeline.remove(job);
                self.end(job, RowState::Withdrawn, None);
            }
            Step::End(job, Ending::Overdue) => {
                let failure = self.jobs.get(&job).map(|job| job.cut(Cut::Overdue));
                self.end(job, RowState::Failed, failure.as_ref());
            }
            Step::End(job, _) => self.end(job, RowState::Withdrawn, None),
        }
    }

    fn end(&mut self, id: JobId, state: RowState, failure: Option<&Failure>) {
        if let Some(job) = self.jobs.remove(&id).filter(|job| job.outcome.is_none()) {
            job.task.abort();
            self.browser.send(ToWorker::Cancel { id });
            self.timeline.end(id, state, failure);
        }
    }

    fn reply(&mut self, call: CallId, outcome: Outcome) {
        if let Some(slot) = self.slots.remove(&call) {
            slot.send(ToClient::Result { id: call.id, outcome });
        }
    }
}

impl JobEntry {
    fn cut(&self, cut: Cut) -> Failure {
        let what = self.waiting_for.as_deref().unwrap_or("the browser");
        match cut {
            Cut::ApprovalPending => Failure::new(
                Code::ApprovalPending,
                "the person has not answered yet, and the request is still on their screen. Make the same call again, \
                 with the same arguments, to keep waiting. Any other call withdraws it.",
            ),
            Cut::StillWaiting => Failure::new(
                Code::StillWaiting,
                format!("still waiting for {what}. Make the same call again, with the same arguments, to carry on."),
            ),
            Cut::Overdue | Cut::Stopped if self.tool.effect == Effect::Read => Failure::new(
                Code::TabUnreachable,
                "the tab did not answer within the call's limit. It may be busy or frozen: try again, or reload it.",
            ),
            Cut::Overdue | Cut::Stopped => Failure::new(
                Code::OutcomeUnknown,
                "the browser did not finish within the call's limit, so the call was ended. Read the page to see how \
                 far it got before you try again.",
            ),
        }
    }
}
