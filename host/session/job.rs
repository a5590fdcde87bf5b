//! A job's own task. Most tools only go to the browser and back; what the host itself must do for one happens here.

use super::{Event, browser::Browser, chat::ScanReader, files};
use crate::{
    approval::JobId,
    protocol::{
        Code, Failure, Outcome,
        native::{Call, Request, ToWorker},
    },
};
use futures_util::FutureExt;
use std::{panic::AssertUnwindSafe, sync::Arc};
use tokio::sync::mpsc;

/// What the worker says to a job.
pub enum Input {
    Request { seq: u64, request: Request },
    Done(Outcome),
}

pub struct Job {
    pub id: JobId,
    pub call: Call,
    pub browser: Browser,
    pub(super) events: mpsc::Sender<Event>,
    pub inbox: mpsc::UnboundedReceiver<Input>,
    pub files: files::FileJob,
    /// For a side-panel run whose CLI can read a scanned PDF.
    pub scans: Option<Arc<ScanReader>>,
}

impl Job {
    /// Runs until the job has an outcome, or until its task is aborted.
    pub async fn run(mut self) {
        let outcome = AssertUnwindSafe(files::run(&mut self)).catch_unwind().await.unwrap_or_else(|_| {
            let message = "Browsentic itself failed. Check the page, and report this with `browsentic logs`.";
            Err(Failure::new(Code::OutcomeUnknown, message))
        });
        let _ = self.events.send(Event::Finished(self.id, outcome)).await;
    }

    /// Runs the tool's handler in the worker, and serves its requests.
    pub async fn in_browser(&mut self) -> Outcome {
        self.browser.send(ToWorker::Call { id: self.id, call: Box::new(self.call.clone()) });
        while let Some(input) = self.inbox.recv().await {
            match input {
                Input::Done(outcome) => return outcome,
                Input::Request { seq, request: Request::Permit { need } } => {
                    let _ = self.events.send(Event::Permit { job: self.id, seq, need }).await;
                }
                Input::Request { seq, request: Request::File { step } } => {
                    let answer = self.files.step(step, &self.call).await;
                    self.browser.send(ToWorker::Answer { id: self.id, seq, answer });
                }
            }
        }
        Err(Failure::new(Code::Cancelled, "the call was withdrawn."))
    }
}
