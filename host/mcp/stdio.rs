//! JSON-RPC lines on stdin and stdout. rmcp's own transport drops a request that it cannot parse, which hangs its call.

use crate::{
    link::lines::{self, MAX_CALL},
    protocol::{Code, Failure},
};
use rmcp::{
    ErrorData, RoleServer,
    model::{
        CallToolResult, ClientJsonRpcMessage, ClientRequest, ContentBlock, ErrorCode, RequestId, ServerJsonRpcMessage,
    },
    transport::Transport,
};
use serde::Deserialize;
use std::{
    io::{self, BufRead, Read, Write},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc as sync,
    },
    thread,
};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

/// How much of each end of a line is searched for the id of a request that cannot be read.
const END_BYTES: usize = 256;
/// Past this many bytes that the client has not read, calls are refused. At twice as many, stdin is left to wait.
const MAX_UNREAD: usize = 16 << 20;

/// Each has a thread, since neither can be polled on every system.
pub struct Stdio {
    input: mpsc::Receiver<ClientJsonRpcMessage>,
    output: Output,
}

#[derive(Clone)]
struct Output {
    queue: sync::Sender<(Vec<u8>, oneshot::Sender<io::Result<()>>)>,
    /// The bytes in the queue.
    unread: Arc<AtomicUsize>,
}

impl Output {
    fn open() -> Self {
        let (queue, lines) = sync::channel();
        let output = Self { queue, unread: Arc::default() };
        let unread = output.unread.clone();
        thread::spawn(move || {
            let mut stdout = io::stdout().lock();
            for (line, done) in lines {
                let written = stdout.write_all(&line);
                unread.fetch_sub(line.len(), Relaxed);
                let _ = done.send(written);
            }
        });
        output
    }

    fn write(&self, line: Vec<u8>) -> oneshot::Receiver<io::Result<()>> {
        let (done, written) = oneshot::channel();
        self.unread.fetch_add(line.len(), Relaxed);
        let _ = self.queue.send((line, done));
        written
    }
}

impl Stdio {
    /// `closed` is cancelled as soon as the client has closed stdin.
    pub fn open(closed: CancellationToken) -> Self {
        let ((feed, input), output) = (mpsc::channel(16), Output::open());
        let stdio = Self { input, output: output.clone() };
        thread::spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Some(line) = next_line(&mut stdin) {
                let unread = output.unread.load(Relaxed);
                match understand(&line) {
                    Ok(ClientJsonRpcMessage::Request(call))
                        if unread > MAX_UNREAD && matches!(call.request, ClientRequest::CallToolRequest(_)) =>
                    {
                        output.write(busy(&call.id));
                    }
                    Ok(message) => drop(feed.blocking_send(message)),
                    Err(Some(refusal)) => drop(output.write(lines::encode(&refusal))),
                    Err(None) => {}
                }
                if unread > 2 * MAX_UNREAD {
                    let _ = output.write(Vec::new()).blocking_recv();
                }
            }
            closed.cancel();
        });
        stdio
    }
}

fn busy(id: &RequestId) -> Vec<u8> {
    let cause = format!("{} MiB of replies are unread, so this call did not run. Read them first.", MAX_UNREAD >> 20);
    let result = CallToolResult::error(vec![ContentBlock::text(Failure::new(Code::Busy, cause).to_string())]);
    lines::encode(&serde_json::json!({"jsonrpc": "2.0", "id": id, "result": result}))
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let written = self.output.write(lines::encode(&message));
        async { written.await.map_err(io::Error::other)? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        self.input.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.write(Vec::new()).await.map_err(io::Error::other)?
    }
}

/// The next line. Of one that is too long, only the start and the end are kept.
pub fn next_line(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    while input.take(64 << 10).read_until(b'\n', &mut line).ok()? > 0 && !line.ends_with(b"\n") {
        if line.len() > MAX_CALL + END_BYTES {
            line.drain(MAX_CALL..line.len() - END_BYTES);
        }
    }
    (!line.is_empty()).then_some(line)
}

/// A line's message, or else the error to answer it with, where it has an id.
pub fn understand(line: &[u8]) -> Result<ClientJsonRpcMessage, Option<Box<ServerJsonRpcMessage>>> {
    let refuse = |id, error| Some(Box::new(ServerJsonRpcMessage::error(error, Some(id))));
    let invalid = |cause: String| {
        let failure = Failure::new(Code::InvalidInput, format!("the request {cause}, so nothing was done."));
        refuse(id_of(line)?, ErrorData::invalid_request(failure.to_string(), None))
    };
    if line.len() > MAX_CALL {
        return Err(invalid(format!("is over the limit of {} MiB", MAX_CALL >> 20)));
    }
    let text = String::from_utf8_lossy(line);
    let text = text.trim_start_matches('\u{feff}');
    match serde_json::from_str(text).or_else(|_| serde_json::from_str(&well_formed(text))) {
        Ok(ClientJsonRpcMessage::Request(request)) => match &request.request {
            ClientRequest::CustomRequest(other) if other.method == "tools/call" => {
                Err(invalid("needs a tool's name, and its arguments as an object".into()))
            }
            // Before `initialize`, rmcp would answer with another code, and clients probe by this one.
            ClientRequest::CustomRequest(_) => {
                Err(refuse(request.id, ErrorData::new(ErrorCode::METHOD_NOT_FOUND, "Method not found", None)))
            }
            _ => Ok(ClientJsonRpcMessage::Request(request)),
        },
        Ok(notification @ ClientJsonRpcMessage::Notification(_)) => Ok(notification),
        // We make no requests, so no reply is meant for us.
        Ok(_) => Err(None),
        Err(_) => Err(invalid("is not JSON-RPC, or nests deeper than 127 levels".into())),
    }
}

/// Clients write the id before the params, or last of all.
fn id_of(line: &[u8]) -> Option<RequestId> {
    const KEY: &str = "\"id\":";
    let head = String::from_utf8_lossy(&line[..line.len().min(END_BYTES)]);
    let tail = String::from_utf8_lossy(&line[line.len().saturating_sub(END_BYTES)..]);
    let first = || {
        let (_, rest) = head.split("\"params\"").next()?.split_once(KEY)?;
        RequestId::deserialize(&mut serde_json::Deserializer::from_str(rest)).ok()
    };
    first().or_else(|| serde_json::from_str(tail.rsplit_once(KEY)?.1.trim_end().strip_suffix('}')?).ok())
}

/// Replaces each escaped half of a surrogate pair, which JavaScript writes where a string was cut through an emoji.
fn well_formed(json: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::new(), json);
    while let Some(at) = rest.find('\\') {
        mended += &rest[..at];
        rest = &rest[at..];
        let (length, lone) = match (unit(rest), rest.get(6..).and_then(unit)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, false),
            (Some(0xd800..0xe000), _) => (6, true),
            _ => (if rest.starts_with("\\\\") { 2 } else { 1 }, false),
        };
        mended += if lone { "\u{fffd}" } else { &rest[..length] };
        rest = &rest[length..];
    }
    mended + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_half_of_a_pair_is_replaced() {
        assert_eq!(well_formed(r#""\ud83d\ude00 \ud83d \ude00 \\ud83d \n""#), r#""\ud83d\ude00 � � \\ud83d \n""#);
    }

    #[test]
    fn an_id_among_the_arguments_is_not_the_requests() {
        assert_eq!(id_of(br#"{"id": "a", "params":{"id":1"#), Some(RequestId::String("a".into())));
        assert_eq!(id_of(br#"{"params":{"id":1,,},"id":2}"#), Some(RequestId::Number(2)));
        assert_eq!(id_of(br#"{"params":{,"id":1}}"#), None);
    }
}
