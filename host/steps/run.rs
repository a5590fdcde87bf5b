//! How far a run has come: which step is next, and what each outcome means for the rest.

use super::{
    plan::{LATEST_FILE, Plan, StepCall},
    report::{Rendered, Report},
    template,
};
use crate::{
    protocol::{Code, Fact, Failure, Fields, Outcome, Reply},
    tools::{Effect, Tool, Use, is_ref},
};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// The fields by which a receipt says that its action did not take effect.
const SETBACKS: [(&str, &str); 4] = [
    ("invalid", "the form was not submitted, as some fields are not valid."),
    ("rejected", "the form was submitted, but the site shows an error, so it was probably not taken. Check first."),
    ("requestFailed", "the action was done, but a request that it began failed, so the site may not have taken it."),
    ("loadFailed", "the action was done, but the page that it led to did not load."),
];
/// The fields by which a receipt casts doubt on its action. A row's line repeats them.
const CAVEATS: [&str; 6] = ["unconfirmed", "reformatted", "invalid", "rejected", "requestFailed", "loadFailed"];
const SECRET_WORDS: [&str; 7] = ["pass", "pwd", "pin", "cvv", "cvc", "otp", "totp"];
const SECRET_PARTS: [&str; 9] =
    ["passw", "passphrase", "passcode", "secret", "token", "apikey", "api_key", "card number", "cardnumber"];

/// The tabs that replies have named, in order, and the one that the next step works in.
#[derive(Default)]
pub struct Tabs {
    seen: Vec<i64>,
    pub current: Option<i64>,
}

impl Tabs {
    pub fn follow(&mut self, reply: &Fields) {
        let named = |key: &str| reply.get(key).and_then(Value::as_i64);
        for tab in [named("tabId"), named("newTabId")].into_iter().flatten() {
            if !self.seen.contains(&tab) {
                self.seen.push(tab);
            }
        }
        self.current = named("tabId").or(self.current).filter(|_| !reply.contains_key("closed"));
    }

    /// From 1.
    pub fn number(&self, tab: i64) -> Option<usize> {
        self.seen.iter().position(|seen| *seen == tab).map(|index| index + 1)
    }
}

pub struct Run {
    plan: Plan,
    row: usize,
    step: usize,
    /// How many of the step's targets have been tried in vain.
    attempt: usize,
    tabs: Tabs,
    done: usize,
    skipped: usize,
    /// The steps that have typed into a secret field.
    secret_steps: BTreeSet<usize>,
    report: Report,
}

impl Run {
    pub fn new(plan: Plan, tab: Option<i64>) -> Self {
        Self {
            row: plan.first_row,
            plan,
            step: 0,
            attempt: 0,
            tabs: Tabs { seen: Vec::new(), current: tab },
            done: 0,
            skipped: 0,
            secret_steps: BTreeSet::new(),
            report: Report::default(),
        }
    }

    /// The index of the step that is next, or under way.
    pub fn step(&self) -> usize {
        self.step
    }

    pub fn tab(&self) -> Option<i64> {
        self.tabs.current
    }

    pub fn place(&self) -> String {
        self.plan.place(Some(self.row), self.step)
    }

    /// Whether the same call, started afresh, would do a row's work a second time.
    pub fn would_repeat_rows(&self) -> bool {
        self.plan.rows.len() > 1 && self.done > 0
    }

    pub fn is_in_last_row(&self) -> bool {
        self.row + 1 == self.plan.rows.len()
    }

    fn rows_done(&self) -> usize {
        self.row - self.plan.first_row
    }

    /// How many results the reply may have to hold.
    pub fn most_results(&self) -> usize {
        self.plan.steps.iter().filter(|(tool, _)| tool.effect == Effect::Read).count() * self.plan.rows.len()
    }

    /// The call to make now, or `None` once all are done. It stays the same until `take` gets its outcome.
    pub fn next_call(&mut self) -> Result<Option<StepCall>, Failure> {
        let failed = |cause: String| Failure::new(Code::ActionFailed, cause);
        while self.row < self.plan.rows.len() {
            let Some(mut call) = self.plan.call(self.row, self.step, self.attempt).map_err(failed)? else {
                self.skip();
                continue;
            };
            if let Some(number) = self.plan.steps[self.step].1.tab {
                let tab = number.checked_sub(1).and_then(|index| self.tabs.seen.get(index));
                let missing =
                    || failed(format!("it works in the run's tab {number}, which no earlier step has opened."));
                self.tabs.current = Some(*tab.ok_or_else(missing)?);
            }
            if let Some(file_id) = call.args.get_mut("fileId").filter(|file_id| *file_id == LATEST_FILE) {
                let missing = || failed("no earlier step has stored a file for it.".into());
                *file_id = self.report.file.as_deref().ok_or_else(missing)?.into();
            }
            // Naming the tab keeps the run there, whatever else the same caller does meanwhile.
            if let Some(tab) = self.tabs.current.filter(|_| !chooses_tab(&call)) {
                call.args.insert("tabId".into(), tab.into());
            }
            call.brief = !self.plan.steps[self.step].1.optional && self.later_actions().any(|optional| !optional);
            return Ok(Some(call));
        }
        Ok(None)
    }

    /// For each action after this step in its row, whether it is optional.
    fn later_actions(&self) -> impl Iterator<Item = bool> {
        let later = self.plan.steps[self.step + 1..].iter();
        later
            .filter(|(tool, _)| tool.effect == Effect::Act && tool.name != "page_closeTab")
            .map(|(_, step)| step.optional)
    }

    /// Takes the outcome of the current step, which has sent input if it `acted`. A failure ends the run.
    pub fn take(&mut self, outcome: Outcome, acted: bool, max_chars: usize) -> Result<(), Failure> {
        let (tool, step) = &self.plan.steps[self.step];
        let tool = *tool;
        let reply = match outcome {
            Ok(reply) => reply,
            Err(failure) => {
                let absent = matches!(failure.code, Code::TargetNotFound | Code::StaleRef)
                    || (failure.code == Code::Timeout && waits_to_appear(tool, &step.args));
                if !acted && (absent || failure.code == Code::AmbiguousTarget) && self.attempt < step.or.len() {
                    self.attempt += 1;
                } else if !acted && absent && step.optional {
                    self.skip();
                } else {
                    return Err(failure);
                }
                return Ok(());
            }
        };
        self.tabs.follow(&reply.fields);
        let setback = setback(&reply.fields);
        // The last action of a single pass keeps its own receipt, which says the same.
        let more_depends_on_it = self.plan.has_rows || self.later_actions().next().is_some();
        if let Some(cause) = setback.filter(|_| more_depends_on_it && !step.optional) {
            self.report.note_url(&reply.fields);
            return Err(Failure { body: reply.body, ..Failure::new(Code::ActionFailed, cause) });
        }
        for caveat in CAVEATS.into_iter().filter(|field| self.plan.has_rows && reply.fields.contains_key(*field)) {
            self.report.remark(format!("step {} {caveat}", self.step + 1));
        }
        self.report.add(self.title(), tool, reply, max_chars, self.plan.has_rows);
        self.done += 1;
        self.advance();
        Ok(())
    }

    pub fn typed_a_secret(&mut self) {
        self.secret_steps.insert(self.step);
    }

    fn title(&self) -> String {
        let row = if self.plan.has_rows { format!("row {}, ", self.row + 1) } else { String::new() };
        format!("{row}step {} {}", self.step + 1, self.plan.steps[self.step].0.name.trim_start_matches("page_"))
    }

    fn skip(&mut self) {
        self.report.skipped(self.step + 1, self.plan.has_rows);
        self.skipped += 1;
        self.advance();
    }

    fn advance(&mut self) {
        (self.step, self.attempt) = (self.step + 1, 0);
        if self.step < self.plan.steps.len() {
            return;
        }
        if self.plan.has_rows {
            self.report.end_row(self.row + 1, &self.plan.rows[self.row]);
        }
        (self.row, self.step) = (self.row + 1, 0);
        if self.row < self.plan.rows.len() && self.plan.steps.iter().any(|(_, step)| step.tab.is_some()) {
            self.tabs.seen.truncate(usize::from(self.plan.steps[0].0.name != "page_openTab"));
            self.tabs.current = self.tabs.seen.first().copied();
        }
    }

    /// Exactly what has been done, as a sentence.
    pub fn done_so_far(&self) -> String {
        let span = |noun: &str, first: usize, last: usize| match last.checked_sub(first)? {
            0 => Some(format!("{noun} {first}")),
            _ => Some(format!("{noun}s {first} to {last}")),
        };
        let of_row = if self.plan.has_rows { format!(" of row {}", self.row + 1) } else { String::new() };
        let steps = span("step", 1, self.step).map(|steps| steps + &of_row);
        let parts: Vec<_> = span("row", self.plan.first_row + 1, self.row).into_iter().chain(steps).collect();
        if parts.is_empty() { "Nothing was done before it.".into() } else { format!("Done: {}.", parts.join(", and ")) }
    }

    /// Where it is and what is done, for a run that is not complete.
    pub fn reached(&self) -> Option<String> {
        (self.row < self.plan.rows.len()).then(|| format!("{}. {}", self.place(), self.done_so_far()))
    }

    /// `failure` as the reason why the whole run has ended here.
    pub fn ended_by(&self, failure: Failure) -> Failure {
        if self.row == self.plan.rows.len() {
            return Failure { message: format!("{} Every step had been done.", failure.message), ..failure };
        }
        let advice = match self.row + 1 {
            // The person has said no, and the reply must not point to a way around that.
            _ if self.plan.rows.len() == 1 || matches!(failure.code, Code::Declined | Code::Cancelled) => String::new(),
            row if row == self.plan.rows.len() => format!(" To redo only this last row, add startRow: {row}."),
            row => format!(" To go on, add startRow: {row} (this row again) or {} to the call.", row + 1),
        };
        let message = format!("stopped at {}: {} {}{advice}", self.place(), failure.message, self.done_so_far());
        Failure { message, ..failure }
    }

    /// The rows from this one on, for a card that can approve them all. `None` unless several are left.
    pub fn rows_left(&self, shown: &[Fact]) -> Option<Fact> {
        let left = self.plan.rows.get(self.row..).filter(|left| left.len() > 1)?;
        let is_on_card = |name: &str| {
            left[0]
                .get(name)
                .is_some_and(|value| !value.is_empty() && shown.iter().any(|fact| fact.value.contains(value)))
        };
        let mut masked = BTreeSet::new();
        for (index, (tool, step)) in self.plan.steps.iter().enumerate() {
            let mut target = String::new();
            for (used, text) in tool.texts(&step.args) {
                let suspect =
                    |name: &&str| self.secret_steps.contains(&index) || sounds_secret(name) || sounds_secret(&target);
                match used {
                    Use::Target => target = text,
                    Use::Typed => masked.extend(template::names(&text).filter(suspect).map(str::to_owned)),
                    _ => {}
                }
            }
        }
        masked.retain(|name| !is_on_card(name));
        let cell = |(name, value): (&String, &String)| match masked.contains(name) {
            true => format!("{name}: ••••••"),
            false => format!("{name}: {}", super::report::one_line(value, 80)),
        };
        let lines = (self.row + 1..).zip(left).map(|(number, row)| {
            format!("{number}. {}", super::report::one_line(&row.iter().map(cell).collect::<Vec<_>>().join(", "), 400))
        });
        Some(Fact { label: format!("Rows left ({})", left.len()), value: lines.collect::<Vec<_>>().join("\n") })
    }

    /// The reply of a run that has ended, within `max_bytes`. `page` is how the page looks after a failure.
    pub fn finish(self, failure: Option<Failure>, page: Option<Reply>, max_bytes: Option<usize>) -> Rendered {
        let failure = failure.map(|failure| self.ended_by(failure));
        let mut fields = Reply::of(json!({"done": self.done})).fields;
        fields.extend(self.plan.has_rows.then(|| ("rowsDone".into(), self.rows_done().into())));
        fields.extend((self.skipped > 0).then(|| ("skipped".into(), self.skipped.into())));
        fields.extend(self.tabs.current.map(|tab| ("tabId".into(), tab.into())));
        self.report.render(fields, failure, page, max_bytes.unwrap_or(usize::MAX))
    }
}

/// Why an action that gave a receipt has still not had its effect.
pub fn setback(receipt: &Fields) -> Option<&'static str> {
    SETBACKS.iter().find(|(field, _)| receipt.get(*field).is_some_and(|value| value != false)).map(|(_, cause)| *cause)
}

fn chooses_tab(call: &StepCall) -> bool {
    matches!(call.tool.name, "page_openTab" | "page_switchTab")
        || ["tabId", "cursor"].iter().any(|name| call.args.get(*name).is_some_and(|value| !value.is_null()))
        || call.tool.texts(&call.args).iter().any(|(used, text)| *used == Use::Target && is_ref(text))
}

fn waits_to_appear(tool: &Tool, args: &Fields) -> bool {
    let state = args.get("state").and_then(Value::as_str).unwrap_or_default();
    tool.name == "page_waitForElement" && !["hidden", "detached"].iter().any(|gone| state.eq_ignore_ascii_case(gone))
}

/// Whether the name of a field, column or URL parameter suggests a secret.
pub fn sounds_secret(text: &str) -> bool {
    let text = text.to_lowercase();
    text.split(|letter: char| !letter.is_alphabetic()).any(|word| SECRET_WORDS.contains(&word))
        || SECRET_PARTS.iter().any(|part| text.contains(part))
}
