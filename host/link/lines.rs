//! One JSON object a line.

use super::{HEAD_BYTES, Received};
use serde::{Serialize, de::DeserializeOwned};
use tokio::io::{self, AsyncBufRead, AsyncBufReadExt, AsyncWrite, AsyncWriteExt};

/// The longest call that a host takes.
pub const MAX_CALL: usize = 8 << 20;
/// The longest result that a client takes: above any frame.
pub const MAX_RESULT: usize = 64 << 20;

/// The next line. `None` at the end of input, also in the middle of a line. Not safe to cancel.
pub async fn read<T: DeserializeOwned>(input: &mut (impl AsyncBufRead + Unpin), limit: usize) -> Option<Received<T>> {
    let (mut line, mut length) = (Vec::new(), 0usize);
    loop {
        let available = input.fill_buf().await.ok().filter(|bytes| !bytes.is_empty())?;
        let taken = std::io::BufRead::read_until(&mut &*available, b'\n', &mut line).ok()?;
        let ended = line.ends_with(b"\n");
        input.consume(taken);
        length = length.saturating_add(taken);
        if length > limit {
            line.truncate(HEAD_BYTES);
        }
        if ended {
            return Some(if length > limit { Received::too_long(&line, limit) } else { Received::parse(&line) });
        }
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    // Our messages have only string keys, so this cannot fail; an empty line would be skipped.
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}

pub async fn write(output: &mut (impl AsyncWrite + Unpin), message: &impl Serialize) -> io::Result<()> {
    output.write_all(&encode(message)).await
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::{Value, json};

    proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn any_split_gives_each_line_and_a_long_one_fails_alone(lengths in prop::collection::vec(0..600usize, 0..8), size in 1..700usize) {
            let messages: Vec<_> = lengths.iter().enumerate().map(|(id, n)| json!({"id": id, "text": "é".repeat(*n)})).collect();
            let mut stream: Vec<u8> = messages.iter().flat_map(encode).collect();
            stream.extend_from_slice(b"{\"cut");
            let mut input = io::BufReader::with_capacity(size, &stream[..]);
            let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
            for message in messages {
                let received = runtime.block_on(read::<Value>(&mut input, 500)).unwrap();
                if encode(&message).len() <= 500 {
                    assert_eq!(received, Received::Message(message));
                } else {
                    assert!(matches!(received, Received::Bad { id, .. } if id == message["id"].as_u64()));
                }
            }
            assert_eq!(runtime.block_on(read::<Value>(&mut input, 500)), None);
        }
    }
}
