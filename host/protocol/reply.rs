//! What a tool gives back, before it is rendered and fitted to a client.

use super::Failure;
use serde::{Deserialize, Serialize};

pub type Fields = serde_json::Map<String, serde_json::Value>;
pub type Outcome = Result<Reply, Failure>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Reply {
    /// Line 1 of the result. Nothing that a page wrote goes here, URLs apart.
    #[cfg_attr(test, ts(type = "Record<string, unknown>"))]
    pub fields: Fields,
    /// Whatever a page or a file wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// Present when `body` is a window of a longer text, which the client side cuts into a group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<Group>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub image: Option<Image>,
}

impl Reply {
    /// A reply with the keys of a JSON object as its fields.
    pub fn of(fields: serde_json::Value) -> Self {
        let fields = if let serde_json::Value::Object(fields) = fields { fields } else { Fields::new() };
        Self { fields, ..Self::default() }
    }
}

/// Where a window lies in its snapshot. A window holds one code point more than `maxChars`, or reaches the end.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Group {
    /// Names the snapshot in `[0-9a-z-]`. Its first letter says who holds it.
    pub snapshot: String,
    /// In code points.
    pub offset: usize,
    pub length: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "Picture"))]
pub struct Image {
    pub mime: String,
    /// Base64.
    pub data: String,
}
