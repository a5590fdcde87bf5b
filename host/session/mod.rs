//! The host: one actor that owns calls, cards and runs. Everything reaches it as an `Event`.

mod browser;
mod calls;
mod cards;
mod chat;
mod clients;
mod files;
mod job;
mod panel;
mod runs;
mod timeline;
mod upgrade;

use crate::{
    approval::{CallId, ConnectionId, JobId, Ledger, Ms},
    link::{Received, socket::Listener},
    protocol::{
        BUILD, Code, Failure, Need, Outcome, PROTOCOL, VERSION,
        native::{FromWorker, ToWorker},
        socket::{ClientCall, ClientHello, HostHello, ToClient},
    },
    store::{Paths, config::ConfigCache, log, records::Profiles},
};
use browser::Browser;
use calls::JobEntry;
use clients::{Connection, ReplySlot};
use std::{collections::HashMap, time::Duration};
use timeline::Timeline;
use tokio::{sync::mpsc, time::Instant};
use upgrade::Upgrade;

/// Senders wait beyond this, so no reader can outrun the actor.
const EVENT_QUEUE: usize = 32;

enum Event {
    Browser(Received<FromWorker>),
    BrowserGone,
    Connected(ConnectionId, ClientHello, mpsc::Sender<ToClient>),
    Call(ConnectionId, ClientCall, ReplySlot),
    Cancel(CallId),
    Listed(ConnectionId),
    Disconnected(ConnectionId),
    Permit { job: JobId, seq: u64, need: Need },
    Finished(JobId, Outcome),
    Chat(chat::Signal),
}

struct Session {
    paths: Paths,
    started: Instant,
    events: mpsc::Sender<Event>,
    browser: Browser,
    /// What clients are told of this host. Empty until the worker's hello.
    identity: HostHello,
    /// Set where the extension speaks another protocol.
    mismatch: Option<Failure>,
    listener: Option<tokio::task::JoinHandle<()>>,
    config: ConfigCache,
    /// The blocked sites and the download ban, as the worker last heard them.
    enforced: Option<(Vec<String>, bool)>,
    /// The person has paused, and the disk would not take it.
    unsaved_pause: bool,
    connections: HashMap<ConnectionId, Connection>,
    ledger: Ledger,
    slots: HashMap<CallId, ReplySlot>,
    jobs: HashMap<JobId, JobEntry>,
    cards: Vec<cards::Asked>,
    runs: HashMap<String, runs::Access>,
    timeline: Timeline,
    chat: chat::Chat,
    files: files::Desk,
    upgrade: Upgrade,
}

/// Serves the browser on stdin and stdout until it goes away.
pub async fn serve(paths: Paths) {
    log::start(&paths);
    tracing::info!(pid = std::process::id(), version = VERSION, build = BUILD, "host started");
    let (events, mut inbox) = mpsc::channel(EVENT_QUEUE);
    let browser = Browser::open(events.clone());
    let mut session = Session {
        files: files::Desk::open(&paths, browser.clone()),
        paths,
        started: Instant::now(),
        events,
        timeline: Timeline::new(browser.clone()),
        browser,
        identity: HostHello::default(),
        mismatch: None,
        listener: None,
        config: ConfigCache::default(),
        enforced: None,
        unsaved_pause: false,
        connections: HashMap::new(),
        ledger: Ledger::default(),
        slots: HashMap::new(),
        jobs: HashMap::new(),
        cards: Vec::new(),
        runs: HashMap::new(),
        chat: chat::Chat::default(),
        upgrade: Upgrade::None,
    };
    loop {
        let event = match session.ledger.next_tick() {
            Some(at) => tokio::time::timeout_at(session.started + Duration::from_millis(at), inbox.recv()).await,
            None => Ok(inbox.recv().await),
        };
        match event {
            Ok(None | Some(Event::BrowserGone)) => break,
            Ok(Some(event)) => session.handle(event),
            Err(_) => {}
        }
        session.ledger.tick(session.now());
        session.take_steps();
        session.upgrade_if_idle();
    }
    session.close().await;
}

impl Session {
    fn now(&self) -> Ms {
        self.started.elapsed().as_millis() as Ms
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Browser(Received::Message(message)) => self.hear_worker(message),
            Event::Browser(Received::Bad { id, cause, too_long }) => {
                tracing::warn!(id, "a frame {cause}");
                let message = format!("the call itself went through, but the browser's reply {cause}. Ask for less.");
                let code = if too_long { Code::ResultTooLarge } else { Code::OutcomeUnknown };
                if let Some(id) = id {
                    self.tell_job(id, job::Input::Done(Err(Failure::new(code, message))));
                }
            }
            Event::BrowserGone => {}
            Event::Connected(..) | Event::Call(..) if self.upgrade == Upgrade::Leaving => {}
            Event::Connected(id, hello, notices) => self.connect(id, hello, notices),
            Event::Call(connection, call, slot) => self.call(connection, call, slot),
            Event::Cancel(call) => {
                self.slots.remove(&call);
                self.ledger.cancel(call);
            }
            Event::Listed(connection) => self.listed(connection),
            Event::Disconnected(connection) => self.disconnect(connection),
            Event::Permit { job, seq, need } => self.permit(job, seq, need),
            Event::Finished(job, outcome) => self.finish(job, outcome),
            Event::Chat(signal) => self.hear_turn(signal),
        }
    }

    fn hear_worker(&mut self, message: FromWorker) {
        match message {
            FromWorker::Hello { protocol, build, profile_id, browser, focused_at } => {
                self.identity = HostHello { profile_id, browser, focused_at, ..HostHello::default() };
                self.greet_worker(protocol, &build);
            }
            FromWorker::Focused { at } => self.identity.focused_at = at,
            FromWorker::Result { id, outcome, note } => {
                self.note(id, note);
                self.tell_job(id, job::Input::Done(outcome));
            }
            FromWorker::Request { id, seq, request } => self.tell_job(id, job::Input::Request { seq, request }),
            FromWorker::Waiting { id, what } => self.wait(id, what),
            FromWorker::Note { id, note } => self.note(id, note),
            FromWorker::Panel { request } => self.hear_panel(request),
            FromWorker::Watched { watched } => self.timeline.watched = watched,
            FromWorker::Vet { download, name, path } => self.files.vet(download, name, path),
            FromWorker::Unknown => {}
        }
    }

    fn greet_worker(&mut self, protocol: u32, build: &str) {
        self.browser.send(ToWorker::Hello { protocol: PROTOCOL, build: BUILD.into(), version: VERSION.into() });
        self.mismatch = (protocol != PROTOCOL).then(|| {
            let advice = if protocol < PROTOCOL {
                "The extension is the older half: run `browsentic install`, then reload it at chrome://extensions."
            } else {
                "The host is the older half: update browsentic, then run `browsentic install`."
            };
            let cause = format!("the extension speaks protocol {protocol} and the host {PROTOCOL}.");
            Failure::new(Code::VersionMismatch, format!("{cause} {advice}"))
        });
        let HostHello { profile_id, browser, .. } = &self.identity;
        let profile = Profiles::name(&self.paths, profile_id, browser).unwrap_or_else(|error| {
            tracing::warn!("the profile has no stored name: {error:#}");
            profile_id.clone()
        });
        tracing::info!(profile, protocol, build, "extension connected");
        let (build, version) = (BUILD.into(), VERSION.into());
        self.identity = HostHello { protocol: PROTOCOL, build, version, profile, ..self.identity.clone() };
        if self.listener.is_none() {
            match Listener::bind(&self.paths) {
                Ok(listener) => self.listener = Some(tokio::spawn(clients::accept(listener, self.events.clone()))),
                Err(error) => tracing::error!("no client can connect, as the socket could not be opened: {error}"),
            }
        }
        let _ = self.current_config();
    }

    async fn close(mut self) {
        tracing::info!(pid = std::process::id(), "the browser has gone");
        if let Some(listener) = self.listener.take() {
            listener.abort();
            let _ = listener.await;
        }
        self.browser.flush().await;
    }
}
