//! An attached file in which we find no text, such as a scanned PDF, is read by a task. What the task read becomes a
//! stored file of its own, so that it reaches the run like any other file's words: as a marked tool result.

use super::{
    Context, blocking,
    tasks::{self, Task},
};
use crate::{
    documents::{child, snapshot::Snapshot},
    driver::Cli,
    protocol::{Code, Failure, files::FileSource},
    runners::{FileKind, prompt},
    store::{
        config::Config,
        files::{Files, Label, Stored},
    },
};

/// No model's service takes a larger file.
const MAX_BYTES: u64 = 32 << 20;
/// The real name may be a site's words, so it stays out of the prompt.
const PLAIN_NAME: &str = "attachment.pdf";

pub struct Scan {
    file: Stored,
}

pub async fn needing_a_task(context: &Context, cli: &Cli, file_id: &str) -> Option<Scan> {
    let files = Files::new(&context.paths);
    let file = files.get(file_id).ok().filter(|file| (1..=MAX_BYTES).contains(&file.info.bytes))?;
    // Text is always read here, and a picture goes to the model as it is.
    if file.info.mime != "application/pdf" || !cli.runner.opens.contains(&FileKind::Pdf) {
        return None;
    }
    let draft = files.draft().ok()?;
    let extract = child::Task::Extract { path: file.path.clone(), name: file.info.name.clone(), stamp: String::new() };
    let read = child::run(&extract, draft.reopen().ok()?).await.is_ok();
    let has_text = read && Snapshot::open(draft.path(), "").is_some_and(|text| text.is_ok());
    (!has_text).then_some(Scan { file })
}

impl Scan {
    pub fn name(&self) -> &str {
        &self.file.info.name
    }

    /// The id of a new file with its text.
    pub async fn transcribe(
        &self,
        context: &Context,
        cli: &Cli,
        model: Option<String>,
        config: &Config,
    ) -> Result<String, Failure> {
        let file = Some((self.file.path.clone(), PLAIN_NAME.to_owned()));
        let text = tasks::perform(context, cli, Task { prompt: prompt::transcribe(PLAIN_NAME), model, file }).await?;
        if text.is_empty() || text.contains(prompt::NOTHING_READ) {
            return Err(Failure::new(
                Code::FileUnreadable,
                format!("{} found no text in it either.", cli.runner.label),
            ));
        }
        let (files, limits) = (
            Files::new(&context.paths),
            crate::store::files::Limits { file_bytes: config.max_file_bytes, store_bytes: u64::MAX },
        );
        let label = Label {
            name: format!("{}.txt", self.name()),
            mime: "text/plain".into(),
            source: FileSource::Attached,
            site: None,
        };
        blocking(move || {
            let mut incoming = files.begin(text.len() as u64, limits)?;
            incoming.write(text.as_bytes())?;
            Ok(files.commit(incoming, label)?.info.file_id)
        })
        .await
    }
}
