//! How bytes travel: frames on the browser's link, lines on the clients' sockets, and finding hosts.

pub mod frames;
pub mod hosts;
pub mod lines;
#[cfg_attr(windows, path = "pipe/mod.rs")]
pub mod socket;

/// What a reader makes of the next frame or line.
#[derive(Debug, PartialEq)]
pub enum Received<T> {
    Message(T),
    /// Too long or not understood. Its `id`, where one could be made out, says which call must fail.
    Bad {
        id: Option<u64>,
        cause: String,
        too_long: bool,
    },
}

/// How much of a message that is too long is kept to find its id in.
const HEAD_BYTES: usize = 128;

impl<T: serde::de::DeserializeOwned> Received<T> {
    fn parse(bytes: &[u8]) -> Self {
        // serde's own message would quote the input, which may be page text.
        serde_json::from_slice(bytes)
            .map_or_else(|_| Self::bad(bytes, "could not be read".into(), false), Self::Message)
    }

    fn too_long(head: &[u8], limit: usize) -> Self {
        Self::bad(head, format!("was over the limit of {} MiB", limit >> 20), true)
    }

    fn bad(bytes: &[u8], cause: String, too_long: bool) -> Self {
        let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_BYTES)]);
        // An id inside a nested object is something else's.
        let outer = head.split('{').nth(1).unwrap_or_default();
        let id = outer.split_once("\"id\":").and_then(|(_, rest)| rest.split([',', '}']).next()?.trim().parse().ok());
        Self::Bad { id, cause, too_long }
    }
}
