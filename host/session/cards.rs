//! Permits: what the policy says at the moment of acting, and the cards by which the person says the rest.

use super::Session;
use crate::{
    approval::JobId,
    policy::Verdict,
    protocol::{
        Code, Failure, Grant, Need, Rule,
        native::ToWorker,
        panel::{Card, Choice, Remember, RowState},
    },
    store::records::{Grants, Record},
};
use serde_json::json;

pub struct Asked {
    job: JobId,
    card: Card,
    /// False until the ledger has found that no other card asks the same.
    shown: bool,
}

impl Session {
    fn decide(&mut self, id: JobId, need: &Need) -> Result<Verdict, Failure> {
        let gone = || Failure::new(Code::Cancelled, "the call was withdrawn.");
        let job = self.jobs.get(&id).ok_or_else(gone)?;
        let (connection, args) = (job.connection, job.args.clone());
        let mut grants = Grants::load(&self.paths).grants;
        grants.retain(|grant| grant.rule != Rule::RunCode);
        grants.extend_from_slice(&self.connections.get(&connection).ok_or_else(gone)?.grants);
        self.with_policy(connection, |policy| policy.decide(need, &args, &grants))
    }

    pub(super) fn permit(&mut self, job: JobId, seq: u64, need: Need) {
        let remember = match self.decide(job, &need) {
            Ok(Verdict::Ask(remember)) => remember,
            decided => return self.answer_job(job, seq, need.rule, decided.map(|_| false)),
        };
        let Some(entry) = self.jobs.get_mut(&job) else { return };
        entry.asking = Some((seq, need.clone()));
        let connection = entry.connection;
        let (client, run) = self.caller(connection);
        let Need { rule, origin, facts } = need;
        let card = Card { id: crate::unique::id(), row: job, client, run, rule, origin, facts, remember };
        self.cards.push(Asked { job, card, shown: false });
        self.ledger.ask(self.now(), job);
        self.take_steps();
        self.cards.retain(|asked| asked.shown);
    }

    pub(super) fn show_card(&mut self, job: JobId) {
        self.cards.iter_mut().filter(|asked| asked.job == job).for_each(|asked| asked.shown = true);
        self.show_wait(job, RowState::Asking, "the person's approval".into());
        self.send_cards();
    }

    pub(super) fn hide_card(&mut self, job: JobId) {
        self.cards.retain(|asked| asked.job != job);
        self.send_cards();
    }

    fn send_cards(&self) {
        let cards = self.cards.iter().filter(|asked| asked.shown).map(|asked| asked.card.clone()).collect();
        self.browser.send(ToWorker::Cards { cards });
    }

    pub(super) fn answer_card(&mut self, id: &str, choice: Choice) -> anyhow::Result<()> {
        let Some(Asked { job, card, .. }) = self.cards.iter().find(|asked| asked.card.id == id) else { return Ok(()) };
        let (job, remember, grant) = (*job, card.remember, Grant { rule: card.rule, origin: card.origin.clone() });
        self.show_wait(job, RowState::Waiting, "the agent to call again".into());
        self.ledger.answer(self.now(), job, choice != Choice::Deny);
        let connection = self.jobs.get(&job).and_then(|job| self.connections.get_mut(&job.connection));
        match (choice, remember, connection) {
            (Choice::Always, Remember::Connection, Some(connection)) => connection.grants.push(grant),
            (Choice::Always, Remember::Always, _) => Grants::change(&self.paths, |stored| {
                stored.grants.retain(|other| *other != grant);
                stored.grants.push(grant);
                Ok(())
            })?,
            _ => {}
        }
        Ok(())
    }

    /// Hands the person's answer to the job. A rule that was tightened while the card was up outranks a yes.
    pub(super) fn release(&mut self, job: JobId, allowed: bool) {
        let Some(entry) = self.jobs.get_mut(&job) else { return };
        let Some((seq, need)) = entry.asking.take() else { return };
        let connection = entry.connection;
        let declined = "the person declined this. Do not try it another way: ask them what they would like instead.";
        let answer = if allowed { self.decide(job, &need) } else { Err(Failure::new(Code::Declined, declined)) };
        if answer.is_ok() && need.rule == Rule::OffScope {
            self.widen_scope(connection, &need.origin);
        }
        self.timeline.change(job, |row| (row.state, row.message) = (RowState::Running, None));
        self.answer_job(job, seq, need.rule, answer.map(|_| true));
    }

    fn answer_job(&mut self, id: JobId, seq: u64, rule: Rule, asked: Result<bool, Failure>) {
        if let (Some(job), Ok(_)) = (self.jobs.get_mut(&id), &asked) {
            job.unmet.take_if(|unmet| *unmet == rule);
        }
        self.browser.send(ToWorker::Answer { id, seq, answer: asked.map(|asked| json!({"asked": asked})) });
    }
}
