//! What tests/fuzz feeds with arbitrary bytes. Each function panics where a parser breaks its promise.

use crate::{
    budget,
    link::{Received, frames, lines},
    mcp::stdio,
    protocol::{
        native::{FromWorker, ToWorker},
        socket::{FromClient, ToClient},
    },
    runners::{self, Reader},
    store::{
        Paths,
        config::{self, Config, Edit},
    },
    tools::{Cursor, TOOLS, Tool},
};
use futures_util::FutureExt;
use serde_json::Value;

/// Any stream ends, and no frame, whatever it holds, takes the next one with it.
pub fn frames(data: &[u8]) {
    let mut input = data;
    while frames::read::<FromWorker>(&mut input).is_some() {}

    let frame = |bytes: &[u8]| [&(bytes.len() as u32).to_ne_bytes(), bytes].concat();
    let stream = [frame(data), frame(br#"{"op":"focused","at":7}"#)].concat();
    let mut input = &stream[..];
    assert!(frames::read::<FromWorker>(&mut input).is_some());
    assert!(matches!(frames::read(&mut input), Some(Received::Message(FromWorker::Focused { at: 7 }))));
}

/// Any message travels in frames that the browser takes, and joins up to itself.
pub fn chunks(data: &[u8]) {
    let message = ToWorker::RunEnded { run: String::from_utf8_lossy(data).into_owned() };
    let mut stream = Vec::new();
    frames::write(&mut stream, &message).unwrap();
    let (mut input, mut left, mut joined) = (&stream[..], stream.len(), String::new());
    while let Some(received) = frames::read::<Value>(&mut input) {
        let Received::Message(frame) = received else { panic!("{received:?}") };
        assert!(left - input.len() <= frames::MAX_OUT + 4);
        left = input.len();
        joined += &frame["data"].as_str().map_or_else(|| frame.to_string(), str::to_owned);
    }
    assert!(joined == serde_json::to_string(&message).unwrap());
}

/// Each line gives one message or one refusal, and checking a call's arguments twice changes nothing.
pub fn lines(data: &[u8]) {
    let [size, stream @ ..] = data else { return };
    let mut input = tokio::io::BufReader::with_capacity(usize::from(*size) + 1, stream);
    let mut count = 0;
    while let Some(received) = lines::read(&mut input, 600).now_or_never().unwrap() {
        count += 1;
        if let Received::Message(FromClient::Call(call)) = received
            && let Ok(tool) = Tool::named(&call.tool)
            && let Ok(checked) = tool.check(&call.args)
        {
            assert_eq!(tool.check(&checked).as_ref(), Ok(&checked));
        }
    }
    assert_eq!(count, stream.iter().filter(|byte| **byte == b'\n').count());
    let _ = lines::read::<ToClient>(&mut &*stream, 600).now_or_never();
    if let Ok(args) = serde_json::from_slice(stream) {
        let _ = TOOLS[usize::from(*size) % TOOLS.len()].check(&args);
    }
}

/// Each line on the MCP server's stdin is read alone, and one that begins as a request is never left unanswered.
pub fn requests(data: &[u8]) {
    let mut input = data;
    while let Some(line) = stdio::next_line(&mut input) {
        let _ = stdio::understand(&line);
    }
    let request = [br#"{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":""#, data, b"\"}}"].concat();
    assert!(!matches!(stdio::understand(&request), Err(None)));
}

/// A cursor has one spelling, and groups fit and always move on.
pub fn cursors(data: &[u8]) {
    let [chars, bytes, text @ ..] = data else { return };
    let text = String::from_utf8_lossy(text);
    if let Ok(cursor) = text.parse::<Cursor>() {
        assert_eq!(cursor.to_string(), text);
    }
    let (chars, bytes, mut rest) = (usize::from(*chars) + 1, usize::from(*bytes) + 4, &*text);
    while !rest.is_empty() {
        let group = budget::first_group(rest, chars, bytes);
        assert!(!group.is_empty() && group.len() <= bytes && group.chars().count() <= chars);
        rest = rest.strip_prefix(group).unwrap();
    }
}

/// A config that reads can be edited and keeps its other settings. One that does not is left as it is.
pub fn config(data: &[u8]) {
    let folder = tempfile::tempdir().unwrap();
    let paths = Paths::under(folder.path());
    std::fs::write(paths.config_file(), data).unwrap();
    let before = Config::load(&paths);
    let edited = config::edit(&paths, Edit::Block("added.example"));
    let Ok(mut expected) = before else {
        return assert!(edited.is_err() && std::fs::read(paths.config_file()).unwrap() == data);
    };
    edited.unwrap();
    if !expected.blocked.iter().any(|site| site == "added.example") {
        expected.blocked.push("added.example".into());
    }
    assert_eq!(Config::load(&paths), Ok(expected));
}

/// Every agent CLI's reader takes any output.
pub fn streams(data: &[u8]) {
    for runner in runners::ALL {
        let mut reader = Reader::new(runner, data.len().is_multiple_of(2));
        data.split(|byte| *byte == b'\n').for_each(|line| drop(reader.line(line)));
    }
}
