//! The clients' connections. One that floods or stops reading stalls only its own task.

use super::{Event, Session};
use crate::{
    approval::{CallId, ConnectionId},
    link::{
        Received, lines,
        socket::{Listener, Stream},
    },
    protocol::{
        BUILD, Code, Failure, Grant,
        native::ToWorker,
        socket::{ClientHello, FromClient, HostHello, ToClient},
    },
};
use std::time::Duration;
use tokio::{
    io::{AsyncRead, AsyncWrite, BufReader},
    sync::mpsc,
};

/// Calls of one connection that are running, or whose results it has not yet read.
const MAX_IN_FLIGHT: usize = 64;

/// The place in a connection's queue that is held for one call's result.
pub type ReplySlot = mpsc::OwnedPermit<ToClient>;

pub struct Connection {
    pub hello: ClientHello,
    /// For all but results. A progress message that does not fit is dropped.
    pub notices: mpsc::Sender<ToClient>,
    /// Grants that end with the connection.
    pub grants: Vec<Grant>,
    /// The worker may hold something for it.
    pub has_called: bool,
}

pub async fn accept(mut listener: Listener, events: mpsc::Sender<Event>) {
    for id in 1.. {
        match listener.accept().await {
            Ok(stream) => drop(tokio::spawn(serve(id, stream, events.clone()))),
            Err(error) => {
                tracing::warn!("a client could not be accepted: {error}");
                tokio::time::sleep(Duration::from_millis(200)).await;
            }
        }
    }
}

async fn serve(id: ConnectionId, stream: Stream, events: mpsc::Sender<Event>) {
    let (input, output) = tokio::io::split(stream);
    let (results, result_queue) = mpsc::channel(MAX_IN_FLIGHT);
    let (notices, notice_queue) = mpsc::channel(MAX_IN_FLIGHT);
    tokio::select! {
        _ = read(id, input, &events, results, notices) => {}
        _ = write(output, result_queue, notice_queue) => {}
    }
    let _ = events.send(Event::Disconnected(id)).await;
}

async fn read(
    connection: ConnectionId,
    input: impl AsyncRead + Unpin,
    events: &mpsc::Sender<Event>,
    results: mpsc::Sender<ToClient>,
    notices: mpsc::Sender<ToClient>,
) -> Option<()> {
    let mut input = BufReader::new(input);
    let refuse = |id, code, message| notices.send(ToClient::Result { id, outcome: Err(Failure::new(code, message)) });
    loop {
        let event = match lines::read(&mut input, lines::MAX_CALL).await? {
            Received::Message(FromClient::Hello(hello)) => Event::Connected(connection, hello, notices.clone()),
            Received::Message(FromClient::Call(call)) => match results.clone().try_reserve_owned() {
                Ok(slot) => Event::Call(connection, call, slot),
                Err(_) => {
                    let message =
                        format!("{MAX_IN_FLIGHT} calls are in flight, so this one did not run. Let some end first.");
                    refuse(call.id, Code::Busy, message).await.ok()?;
                    continue;
                }
            },
            Received::Message(FromClient::Cancel { id }) => Event::Cancel(CallId { connection, id }),
            Received::Message(FromClient::Listed) => Event::Listed(connection),
            Received::Bad { id: Some(id), cause } => {
                refuse(id, Code::InvalidInput, format!("the call {cause}. Send smaller arguments.")).await.ok()?;
                continue;
            }
            Received::Message(FromClient::Unknown) | Received::Bad { id: None, .. } => continue,
        };
        events.send(event).await.ok()?;
    }
}

async fn write(
    mut output: impl AsyncWrite + Unpin,
    mut results: mpsc::Receiver<ToClient>,
    mut notices: mpsc::Receiver<ToClient>,
) -> Option<()> {
    loop {
        let message = tokio::select! {
            biased;
            message = notices.recv() => message?,
            message = results.recv() => message?,
        };
        lines::write(&mut output, &message).await.ok()?;
    }
}

impl Session {
    pub(super) fn connect(&mut self, id: ConnectionId, mut hello: ClientHello, notices: mpsc::Sender<ToClient>) {
        let has_run = hello.run.as_ref().is_some_and(|run| self.runs.contains_key(run));
        let _ = notices.try_send(ToClient::Hello(HostHello { has_run, ..self.identity.clone() }));
        if hello.build != BUILD {
            self.browser.send(ToWorker::CheckBuild);
        }
        hello.client = hello.client.chars().filter(|letter| !letter.is_control()).take(60).collect();
        self.connections.entry(id).or_insert(Connection { hello, notices, grants: Vec::new(), has_called: false });
    }

    pub(super) fn disconnect(&mut self, id: ConnectionId) {
        self.slots.retain(|call, _| call.connection != id);
        self.ledger.disconnect(id);
        self.take_steps();
        if let Some(connection) = self.connections.remove(&id).filter(|connection| connection.has_called) {
            self.browser.send(ToWorker::Disconnected { connection: connection.hello.connection });
        }
    }
}
