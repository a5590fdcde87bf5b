//! The side panel's conversations. The session keeps only a handle on each turn; a turn is a task of its own.

mod agents;
mod begin;
mod scans;
mod scope;
mod tasks;
mod transcript;
mod turn;

pub use scans::ScanReader;

use super::{Event, Session, browser::Browser, calls::paused, files::Desk, runs::Access};
use crate::{
    protocol::{
        Code, Failure,
        chat::{ChatContent, ChatEvent, ChatItem, ChatRequest, ChatTab},
        native::ToWorker,
        panel::{PanelEvent, Row},
    },
    runners,
    store::{Paths, conversations::Conversations},
    unique,
};
use begin::{Ask, Start};
use std::{collections::HashMap, path::PathBuf};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

#[derive(Default)]
pub struct Chat {
    /// By conversation.
    turns: HashMap<String, Handle>,
    sign_ins: agents::SignIns,
    /// Ends the tasks that go on after their turn.
    stop_tasks: CancellationToken,
}

impl Chat {
    pub fn is_busy(&self) -> bool {
        self.turns.values().any(|turn| !turn.inbox.is_closed())
    }
}

#[derive(Clone)]
struct Handle {
    run: String,
    /// Closed once the turn has ended.
    inbox: mpsc::UnboundedSender<Input>,
    stop: CancellationToken,
}

/// What a turn hears from the session.
pub enum Input {
    Row(Box<Row>),
    /// A panel's request to open its conversation.
    Open(String),
}

/// What a turn asks of the session.
pub enum Signal {
    /// Lets a run call, counting afresh whether its server has listed the tools.
    Grant(Access),
    HasListed(String, oneshot::Sender<bool>),
    /// Ends a run's access, and answers once the last of its rows has been sent.
    Release(String, oneshot::Sender<()>),
}

/// What the tasks of this module work with.
#[derive(Clone)]
struct Context {
    paths: Paths,
    store: Conversations,
    browser: Browser,
    files: Desk,
    events: mpsc::Sender<Event>,
    stop_tasks: CancellationToken,
    sign_ins: agents::SignIns,
}

impl Context {
    fn tell(&self, event: ChatEvent) {
        self.browser.send(ToWorker::Panel { event: Box::new(PanelEvent::Chat { event }) });
    }

    fn answer(&self, request_id: String, answer: impl FnOnce(String) -> Result<ChatEvent, Failure>) {
        self.tell(answer(request_id.clone()).unwrap_or_else(|failure| ChatEvent::Refused { request_id, failure }));
    }

    /// Answers a request from a thread that may wait for the disk.
    fn answer_slowly(
        self,
        request_id: String,
        answer: impl FnOnce(&Self, String) -> Result<ChatEvent, Failure> + Send + 'static,
    ) {
        tokio::task::spawn_blocking(move || self.answer(request_id, |request_id| answer(&self, request_id)));
    }

    async fn signal(&self, signal: Signal) {
        let _ = self.events.send(Event::Chat(signal)).await;
    }

    async fn ask<T: Default>(&self, signal: impl FnOnce(oneshot::Sender<T>) -> Signal) -> T {
        let (reply, answer) = oneshot::channel();
        self.signal(signal(reply)).await;
        answer.await.unwrap_or_default()
    }

    /// Where an agent runs for a conversation. CLIs find a session by its folder, so it stays the same.
    fn folder(&self, agent: &str, conversation: &str) -> PathBuf {
        self.paths.data("agents").join(agent).join(conversation)
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T, Failure> + Send + 'static) -> Result<T, Failure> {
    let crashed =
        |_| Failure::new(Code::AgentFailed, "Browsentic met a fault of its own. `browsentic logs` may say more.");
    tokio::task::spawn_blocking(work).await.map_err(crashed)?
}

impl Session {
    fn chat_context(&self) -> Context {
        Context {
            paths: self.paths.clone(),
            store: Conversations::new(&self.paths),
            browser: self.browser.clone(),
            files: self.files.clone(),
            events: self.events.clone(),
            stop_tasks: self.chat.stop_tasks.clone(),
            sign_ins: self.chat.sign_ins.clone(),
        }
    }

    pub(super) fn hear_chat(&mut self, request: ChatRequest) {
        self.chat.turns.retain(|_, turn| !turn.inbox.is_closed());
        let context = self.chat_context();
        match request {
            ChatRequest::Open { request_id, conversation_id } => {
                let turns = self.chat.turns.clone();
                tokio::task::spawn_blocking(move || open(&context, &turns, request_id, conversation_id));
            }
            ChatRequest::Send { request_id, conversation_id, text, tab, pick, file_ids } => {
                self.start_turn(request_id, conversation_id, tab, Ask::Message { text, pick, file_ids });
            }
            ChatRequest::Continue { request_id, conversation_id, tab } => {
                self.start_turn(request_id, Some(conversation_id), tab, Ask::Continue);
            }
            ChatRequest::Stop { conversation_id } => drop(self.stop_turn(&conversation_id)),
            ChatRequest::History { request_id, query } => {
                context.answer_slowly(request_id, move |context, request_id| {
                    Ok(ChatEvent::History { request_id, conversations: context.store.search(&query) })
                })
            }
            ChatRequest::Delete { request_id, conversation_id } => {
                let turn = self.stop_turn(&conversation_id);
                tokio::spawn(delete(context, turn, request_id, conversation_id));
            }
            ChatRequest::Agents => drop(tokio::spawn(agents::report(context))),
            ChatRequest::Choose { request_id, agent, model } => {
                // Written here, so that a message sent just after the choice is sure to see it.
                match agents::choose(&self.paths, &agent, model.as_deref()) {
                    Ok(()) => drop(tokio::spawn(agents::report(context))),
                    Err(failure) => context.tell(ChatEvent::Refused { request_id, failure }),
                }
            }
        }
    }

    fn start_turn(&mut self, request_id: String, conversation: Option<String>, tab: ChatTab, ask: Ask) {
        let context = self.chat_context();
        let config = if conversation.as_ref().is_some_and(|id| self.chat.turns.contains_key(id)) {
            let message = "The agent is still working on your last message. Wait for it, or press Stop.";
            Err(Failure::new(Code::RunInProgress, message))
        } else if self.is_paused() {
            Err(Failure { message: "Agents are paused. Turn off Pause, then send it again.".into(), ..paused() })
        } else {
            self.current_config()
        };
        let config = match config {
            Ok(config) => config,
            Err(failure) => return context.tell(ChatEvent::Refused { request_id, failure }),
        };
        let (sender, inbox) = mpsc::unbounded_channel();
        let handle = Handle { run: unique::id(), inbox: sender, stop: CancellationToken::new() };
        let (is_new, conversation) = (conversation.is_none(), conversation.unwrap_or_else(unique::id));
        let (run, stop) = (handle.run.clone(), handle.stop.clone());
        self.timeline.followers.insert(run.clone(), handle.inbox.clone());
        self.chat.turns.insert(conversation.clone(), handle);
        let start = Start { conversation, is_new, run: run.clone(), tab, ask, config };
        let turn = tokio::spawn(turn::take(context.clone(), request_id, start, inbox, stop));
        // However the task ends, even by a panic, its run does too.
        tokio::spawn(async move {
            let _ = turn.await;
            context.ask(|reply| Signal::Release(run, reply)).await;
        });
    }

    fn stop_turn(&mut self, conversation: &str) -> Option<Handle> {
        let turn = self.chat.turns.get(conversation)?.clone();
        turn.stop.cancel();
        self.end_access(&turn.run);
        Some(turn)
    }

    pub(super) fn stop_turns(&mut self) {
        std::mem::take(&mut self.chat.stop_tasks).cancel();
        self.chat.turns.values().for_each(|turn| turn.stop.cancel());
    }

    pub(super) fn hear_turn(&mut self, signal: Signal) {
        match signal {
            Signal::Grant(access) => {
                // Stop may have been pressed while this was on its way.
                if self.chat.turns.values().any(|turn| turn.run == access.tab.id && !turn.stop.is_cancelled()) {
                    self.browser.send(ToWorker::RunBegan { run: access.tab.clone() });
                    self.runs.insert(access.tab.id.clone(), access);
                }
            }
            Signal::HasListed(run, reply) => drop(reply.send(self.runs.get(&run).is_some_and(|run| run.listed))),
            Signal::Release(run, reply) => {
                if self.runs.contains_key(&run) {
                    self.end_access(&run);
                    self.take_steps();
                }
                self.timeline.followers.remove(&run);
                let _ = reply.send(());
            }
        }
    }
}

fn open(context: &Context, turns: &HashMap<String, Handle>, request_id: String, id: Option<String>) {
    let Some(id) = id.or_else(|| context.store.latest()) else {
        return context.tell(ChatEvent::Opened { request_id, conversation: None });
    };
    // A turn answers for its own conversation, so that the answer and its items reach the panel in order.
    if turns.get(&id).is_some_and(|turn| turn.inbox.send(Input::Open(request_id.clone())).is_ok()) {
        return;
    }
    let conversation = match context.store.open(&id) {
        Ok(conversation) => conversation,
        Err(failure) => return context.tell(ChatEvent::Refused { request_id, failure }),
    };
    context.tell(transcript::opened(request_id, &id, &conversation));
    if let Some(run) = conversation.unfinished() {
        // The next item that the other host has written will take this one's place.
        let text = "This turn is going on in another browser profile. The rest appears here when it ends.".to_owned();
        let tell = |item| context.tell(ChatEvent::Item { conversation_id: id.clone(), item });
        tell(ChatItem { id: conversation.next_id(), run: run.to_owned(), content: ChatContent::Notice { text } });
        let ended = context.store.wait_for(&id).unwrap_or_default();
        ended.items.iter().filter(|item| item.run == run).map(transcript::shown).for_each(tell);
    }
}

async fn delete(context: Context, turn: Option<Handle>, request_id: String, conversation_id: String) {
    if let Some(turn) = turn {
        turn.inbox.closed().await;
    }
    context.answer_slowly(request_id, |context, request_id| {
        context.store.delete(&conversation_id)?;
        for runner in runners::ALL {
            let _ = std::fs::remove_dir_all(context.folder(runner.name, &conversation_id));
        }
        Ok(ChatEvent::Deleted { request_id, conversation_id })
    });
}
