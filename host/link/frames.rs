//! Native messaging: a 4-byte length in native byte order, then that much JSON.

use super::{HEAD_BYTES, Received};
use crate::protocol::native::ToWorker;
use byteorder::{NativeEndian, ReadBytesExt, WriteBytesExt};
use serde::de::DeserializeOwned;
use std::io::{self, Read, Write};

/// Small enough for a fuzzer's inputs to reach past the limits.
const FUZZED_FRAME: usize = 256;
/// One byte more, and the browser closes the port.
pub const MAX_OUT: usize = if cfg!(fuzzing) { FUZZED_FRAME } else { 1 << 20 };
/// Above the largest screenshot, and half of what the browser would send.
const MAX_IN: usize = 32 * MAX_OUT;
/// JSON text at most doubles when it is put in a JSON string.
const CHUNK_BYTES: usize = MAX_OUT / 2 - 64;

/// The next frame. `None` at the end of input, also in the middle of a frame.
pub fn read<T: DeserializeOwned>(input: &mut impl Read) -> Option<Received<T>> {
    let length = input.read_u32::<NativeEndian>().ok()? as usize;
    let kept = if length > MAX_IN { HEAD_BYTES } else { length };
    let mut bytes = vec![0; kept];
    input.read_exact(&mut bytes).ok()?;
    if kept == length {
        return Some(Received::parse(&bytes));
    }
    let rest = (length - kept) as u64;
    let skipped = io::copy(&mut input.take(rest), &mut io::sink()).ok()?;
    (skipped == rest).then(|| Received::too_long(&bytes, MAX_IN))
}

/// Writes a message as one frame, or as chunks where it is too long for one.
pub fn write(output: &mut impl Write, message: &ToWorker) -> io::Result<()> {
    let text = serde_json::to_string(message)?;
    if text.len() <= MAX_OUT {
        return write_frame(output, text.as_bytes());
    }
    let mut rest = text.as_str();
    while !rest.is_empty() {
        let end = (0..=CHUNK_BYTES.min(rest.len())).rfind(|&end| rest.is_char_boundary(end)).unwrap_or(rest.len());
        let (data, after) = rest.split_at(end);
        write_frame(output, &serde_json::to_vec(&ToWorker::Chunk { data: data.to_owned(), last: after.is_empty() })?)?;
        rest = after;
    }
    Ok(())
}

fn write_frame(output: &mut impl Write, json: &[u8]) -> io::Result<()> {
    let mut frame = Vec::with_capacity(json.len() + 4);
    frame.write_u32::<NativeEndian>(json.len() as u32)?;
    frame.extend_from_slice(json);
    output.write_all(&frame)?;
    output.flush()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::{Value, json};

    /// Gives out its bytes in pieces of the given sizes.
    struct Split<'a>(&'a [u8], std::iter::Cycle<std::vec::IntoIter<usize>>);

    impl Read for Split<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let size = self.1.next().unwrap().min(buffer.len());
            self.0.read(&mut buffer[..size])
        }
    }

    /// What the worker makes of a stream.
    fn messages(stream: &[u8], sizes: Vec<usize>) -> Vec<Value> {
        let mut input = Split(stream, sizes.into_iter().cycle());
        let (mut messages, mut chunks, mut left) = (Vec::new(), String::new(), stream.len());
        while let Some(Received::Message(message)) = read::<Value>(&mut input) {
            assert!(left - input.0.len() <= MAX_OUT + 4);
            left = input.0.len();
            if message["op"] != "chunk" {
                messages.push(message);
                continue;
            }
            chunks += message["data"].as_str().unwrap();
            if message["last"] == true {
                messages.push(serde_json::from_str(&std::mem::take(&mut chunks)).unwrap());
            }
        }
        messages
    }

    fn round_trip(texts: Vec<String>, sizes: Vec<usize>) {
        let mut stream = Vec::new();
        for run in &texts {
            write(&mut stream, &ToWorker::RunEnded { run: run.clone() }).unwrap();
        }
        let expected: Vec<_> = texts.iter().map(|run| json!({"op": "runEnded", "run": run})).collect();
        assert!(messages(&stream, sizes) == expected);
    }

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn frames_survive_any_split(texts in prop::collection::vec(any::<String>(), 0..6), sizes in prop::collection::vec(1..40usize, 1..9)) {
            round_trip(texts, sizes);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(8))]
        #[test]
        fn a_long_message_arrives_whole_in_chunks_that_fit(
            unit in "[\"\\\\\u{1}a語😀]{1,4}",
            bytes in MAX_OUT - 40..MAX_OUT + 40,
            sizes in prop::collection::vec(1..90_000usize, 1..9),
        ) {
            round_trip(vec!["before".into(), unit.repeat(bytes / unit.len()), "after".into()], sizes);
        }
    }

    #[test]
    fn a_bad_frame_names_its_call_and_spares_the_next() {
        let mut stream = Vec::new();
        let mut long = br#"{"op":"result","id":7,"outcome":""#.to_vec();
        long.resize(MAX_IN + 1, b'x');
        for frame in [&long[..], br#"{"op":"result","id":8,"outcome":"\ud83d"}"#, b"\xff", b"", b"1"] {
            write_frame(&mut stream, frame).unwrap();
        }
        stream.extend_from_slice(&[9, 0, 0, 0, b'{']);
        let mut input = &stream[..];
        let ids: Vec<_> = std::iter::from_fn(|| read::<Value>(&mut input))
            .map(|received| match received {
                Received::Message(value) => Ok(value),
                Received::Bad { id, .. } => Err(id),
            })
            .collect();
        assert_eq!(ids, [Err(Some(7)), Err(Some(8)), Err(None), Err(None), Ok(json!(1))]);
    }
}
