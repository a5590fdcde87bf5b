//! The host's side of every tool and panel request that touches a file.

mod listing;
mod panel;
mod reading;
mod steps;

pub use steps::FileJob;

use super::{browser::Browser, job::Job};
use crate::{
    documents::{
        child::{self, Inspection, Task},
        program,
    },
    protocol::{
        Code, Failure, Fields, Outcome, Reply,
        files::{FileSource, FilesEvent, FilesRequest},
        native::ToWorker,
        panel::PanelEvent,
    },
    site,
    store::{
        Paths,
        config::Config,
        files::{Files, Incoming, Label, Limits, Stored, cannot_store, safe_name, used_bytes},
    },
};
use base64::{Engine, engine::general_purpose::STANDARD as BASE64};
use serde_json::Value;
use std::{path::Path, sync::Arc};
use tokio::sync::mpsc;

/// What every job and the panel share.
#[derive(Clone)]
pub struct Desk {
    paths: Paths,
    files: Files,
    browser: Browser,
    texts: Arc<reading::Texts>,
    /// Bounded by the transfers under way, as each waits for its answer.
    panel: mpsc::UnboundedSender<FilesRequest>,
}

/// Runs a job: here if only files are involved, and otherwise in the browser.
pub async fn run(job: &mut Job) -> Outcome {
    let desk = job.files.desk.clone();
    let args = &job.call.args;
    let reads_on = text(args, "cursor").is_some_and(|cursor| cursor.contains(".f-"));
    match job.call.tool.as_str() {
        "page_extractText" | "page_listFiles" if reads_on => desk.read_on(&job.call).await,
        "page_extractText" if args.contains_key("fileId") => reading::read_stored(job).await,
        "page_listFiles" => desk.list(&job.call).await,
        "page_screenshot" if args.get("save") == Some(&Value::Bool(true)) => {
            desk.save_picture(job.in_browser().await?).await
        }
        _ => job.in_browser().await,
    }
}

impl Desk {
    pub fn open(paths: &Paths, browser: Browser) -> Self {
        let (panel, requests) = mpsc::unbounded_channel();
        let desk = Self { paths: paths.clone(), files: Files::new(paths), browser, texts: Arc::default(), panel };
        tokio::spawn(desk.clone().serve_panel(requests));
        desk
    }

    pub fn job(&self) -> FileJob {
        FileJob::new(self.clone())
    }

    pub fn hear_panel(&self, request: FilesRequest) {
        let _ = self.panel.send(request);
    }

    /// Tells the worker whether a download that an agent's click began is a program: by its name, or by its content
    /// once it has a `path`.
    pub fn vet(&self, download: u64, name: String, path: Option<String>) {
        let desk = self.clone();
        tokio::spawn(async move {
            let mut is_program = program::by_name(&safe_name(&name));
            if let Some(path) = path.filter(|_| !is_program) {
                is_program = desk.inspect(Path::new(&path), &name).await.is_ok_and(|found| found.is_program);
            }
            desk.browser.send(ToWorker::Vetted { download, is_program });
        });
    }

    fn limits(&self) -> Result<Limits, Failure> {
        let config = Config::load(&self.paths)?;
        Ok(Limits { file_bytes: config.max_file_bytes, store_bytes: config.max_store_bytes })
    }

    /// Runs work on the store away from the actor's thread.
    async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let desk = self.clone();
        tokio::task::spawn_blocking(move || work(&desk)).await.map_err(|error| cannot_store(error.into()))?
    }

    /// Adds a piece in base64 to a file, or starts one of `expected` bytes with it.
    async fn append(&self, incoming: Option<Incoming>, expected: u64, data: String) -> Result<Incoming, Failure> {
        self.with(move |desk| {
            let mut incoming = incoming.map_or_else(|| desk.files.begin(expected, desk.limits()?), Ok)?;
            incoming.write(&BASE64.decode(data).map_err(|_| broke_off())?)?;
            Ok(incoming)
        })
        .await
    }

    async fn inspect(&self, path: &Path, name: &str) -> Result<Inspection, Failure> {
        let answer = self.with(|desk| desk.files.draft().map_err(cannot_store)).await?;
        let task = Task::Inspect { path: path.to_owned(), name: name.to_owned() };
        child::run(&task, answer.reopen().map_err(cannot_store)?).await?;
        serde_json::from_reader(answer).map_err(|error| cannot_store(error.into()))
    }

    async fn keep(&self, incoming: Incoming, label: Label) -> Result<Stored, Failure> {
        self.with(|desk| {
            let stored = desk.files.commit(incoming, label)?;
            desk.send_list();
            Ok(stored)
        })
        .await
    }

    async fn save_picture(&self, mut reply: Reply) -> Outcome {
        let Some(image) = reply.image.clone() else { return Ok(reply) };
        let name = format!("screenshot.{}", image.mime.trim_start_matches("image/").replace("jpeg", "jpg"));
        let site = text(&reply.fields, "url").and_then(site::of);
        let incoming = self.append(None, 0, image.data).await?;
        let stored =
            self.keep(incoming, Label { name, mime: image.mime, source: FileSource::Screenshot, site }).await?;
        reply.fields.insert("fileId".into(), stored.info.file_id.into());
        reply.fields.insert("savedTo".into(), stored.path.to_string_lossy().into());
        Ok(reply)
    }

    fn send_list(&self) {
        let stored = self.files.list();
        // A broken config must not keep the person from seeing their files.
        let cap_bytes = Config::load(&self.paths).unwrap_or_default().max_store_bytes;
        let used_bytes = used_bytes(&stored);
        self.tell_panel(FilesEvent::Listed {
            files: stored.into_iter().map(|file| file.info).collect(),
            used_bytes,
            cap_bytes,
        });
    }

    fn tell_panel(&self, event: FilesEvent) {
        self.browser.send(ToWorker::Panel { event: Box::new(PanelEvent::Files { event }) });
    }

    /// A stored file as an agent may have it: a site that is blocked yields nothing, even what it gave before.
    fn for_agent(&self, file_id: &str) -> Result<Stored, Failure> {
        let stored = self.files.get(file_id)?;
        if is_blocked(&Config::load(&self.paths)?, &stored) {
            let message = "That file came from a site that the person has blocked under [sites] in config.toml.";
            return Err(Failure::new(Code::Blocked, message));
        }
        Ok(stored)
    }
}

fn is_blocked(config: &Config, stored: &Stored) -> bool {
    stored.info.site.as_ref().is_some_and(|site| site::within(site, &config.blocked))
}

fn text<'a>(fields: &'a Fields, name: &str) -> Option<&'a str> {
    fields.get(name)?.as_str()
}

fn broke_off() -> Failure {
    Failure::new(Code::DownloadFailed, "The file's transfer broke off, and no part of it was kept. Try again.")
}
