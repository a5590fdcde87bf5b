//! A client's limits, and how a text is cut into groups that fit them.

use crate::protocol::Fields;
use unicode_segmentation::GraphemeCursor;

pub const RESULT_BYTES: &str = "BROWSENTIC_RESULT_BYTES";
pub const CALL_MS: &str = "BROWSENTIC_CALL_MS";
const LEAST_RESULT_BYTES: u64 = 1000;
const DEFAULT_GROUP_CHARS: usize = 20_000;

/// The limits that the variables set. 0 means no limit, and `None` that the client's name decides.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Overrides {
    call_ms: Option<u64>,
    result_bytes: Option<u64>,
}

/// The limits in force. `None` is no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Limits {
    pub call_ms: Option<u64>,
    pub result_bytes: Option<usize>,
    /// The most code points that a group may hold, whatever a call asks for.
    pub group_chars: Option<usize>,
}

impl Overrides {
    pub fn read(variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let number = |name: &str, least: u64, unit: &str| {
            let Some(text) = variable(name).filter(|text| !text.trim().is_empty()) else { return Ok(None) };
            let number = text.trim().parse::<u32>().ok().map(u64::from).filter(|n| *n == 0 || *n >= least);
            let advice = format!("Set it to a whole number of {unit}, at least {least}, or to 0 for no limit.");
            number.map(Some).ok_or_else(|| format!("{name} is {text:?}. {advice}"))
        };
        Ok(Self {
            call_ms: number(CALL_MS, 1, "milliseconds")?,
            result_bytes: number(RESULT_BYTES, LEAST_RESULT_BYTES, "bytes")?,
        })
    }

    /// The limits of an MCP client, by its `clientInfo.name`. The figures sit inside what each was measured to pass on.
    pub fn for_client(self, name: &str) -> Limits {
        match name {
            "claude-code" => self.or(120_000, 48_000),
            "codex-mcp-client" => self.or(300_000, 40_000),
            "gemini-cli-mcp-client" => self.or(600_000, 38_000),
            _ if name.starts_with("qwen-cli-mcp-client") => self.or(600_000, 25_000),
            _ => self.or(60_000, 40_000),
        }
    }

    pub fn for_shell(self) -> Limits {
        self.or(0, 0)
    }

    fn or(self, call_ms: u64, result_bytes: u64) -> Limits {
        let limit = |number: u64| (number > 0).then_some(number);
        let result_bytes = limit(self.result_bytes.unwrap_or(result_bytes)).map(|bytes| bytes as usize);
        // Any character fits in four bytes. Without the variable, the bytes themselves are the only bound.
        let share = if self.result_bytes.is_some() { 4 } else { 1 };
        let group_chars = result_bytes.map(|bytes| bytes / share);
        Limits { call_ms: limit(self.call_ms.unwrap_or(call_ms)), result_bytes, group_chars }
    }
}

/// How long before a call's limit its waits and cards are cut.
pub fn margin_ms(call_ms: u64) -> u64 {
    (call_ms / 4).min(10_000)
}

/// The most code points in a group of this call.
pub fn group_chars(args: &Fields, cap: Option<usize>) -> usize {
    let asked = args.get("maxLength").and_then(serde_json::Value::as_u64).map_or(DEFAULT_GROUP_CHARS, |n| n as usize);
    asked.min(cap.unwrap_or(usize::MAX)).max(1)
}

/// The start of `text` that fits both bounds. It ends at a paragraph, line or sentence where one is near, and inside a
/// grapheme only where that one is larger than a group. `text` must go on past `max_chars`, unless it is the whole rest.
pub fn first_group(text: &str, max_chars: usize, max_bytes: usize) -> &str {
    let by_chars = text.char_indices().nth(max_chars).map_or(text.len(), |(index, _)| index);
    let most = (0..=by_chars.min(max_bytes)).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    if most == text.len() {
        return text;
    }
    let whole = |end: &usize| GraphemeCursor::new(*end, text.len(), true).is_boundary(text, 0).unwrap_or(true);
    let after = |marks: &[&str], least: usize| {
        let ends = marks.iter().filter_map(|mark| text[..most].rfind(mark).map(|index| index + mark.len()));
        ends.filter(|end| *end >= least.max(1)).filter(whole).max()
    };
    let near = most - most / 5;
    let end = after(&["\n\n"], near)
        .or_else(|| after(&["\n"], most / 2))
        .or_else(|| after(&[". ", "? ", "! ", "。", "？", "！"], near))
        .or_else(|| after(&[" "], near))
        .or_else(|| (1..=most).rev().filter(|end| text.is_char_boundary(*end)).find(whole));
    &text[..end.unwrap_or(most)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn overrides(bytes: &str) -> Result<Overrides, String> {
        Overrides::read(|name| (name == RESULT_BYTES).then(|| bytes.to_owned()))
    }

    #[test]
    fn a_set_limit_caps_groups_at_a_quarter_and_an_unset_one_follows_the_name() {
        let limits = |call_ms, result_bytes, group_chars| Limits { call_ms, result_bytes, group_chars };
        assert_eq!(overrides(" 40000").unwrap().for_client("x"), limits(Some(60_000), Some(40_000), Some(10_000)));
        assert_eq!(overrides("0").unwrap().for_client("claude-code"), limits(Some(120_000), None, None));
        let qwen = overrides("").unwrap().for_client("qwen-cli-mcp-client-browsentic");
        assert_eq!(qwen, limits(Some(600_000), Some(25_000), Some(25_000)));
        assert_eq!(overrides("").unwrap().for_shell(), Limits::default());
    }

    #[test]
    fn an_unusable_limit_is_named() {
        for bad in ["999", "-1", "40k", "1e5", "4.5", "99999999999999999999"] {
            assert!(overrides(bad).unwrap_err().starts_with(RESULT_BYTES));
        }
    }

    #[test]
    fn a_group_ends_at_the_best_break_that_is_near() {
        assert_eq!(first_group("one two three four\n\nfive\nsix", 24, 99), "one two three four\n\n");
        assert_eq!(first_group("one two three four. A b c d", 23, 99), "one two three four. ");
        assert_eq!(first_group("a👨‍👩‍👧b", 4, 99), "a");
        assert_eq!(first_group("👨‍👩‍👧b", 2, 99), "👨\u{200d}");
    }
}
