//! The passages of a text that hold some words.

/// The lines on either side that are shown with a match: a total's amount is often on the next.
const CONTEXT_LINES: usize = 1;
/// Longer lines, as in JSON, are searched in parts.
const LINE_BYTES: usize = 400;

/// Each passage under a line that says where it is, and how many lines matched.
pub fn passages(text: &str, words: &str) -> (String, usize) {
    let phrase = fold(words);
    let lines: Vec<&str> = text.split_inclusive('\n').flat_map(parts).collect();
    let mut shown = vec![false; lines.len()];
    let mut matches = 0;
    let mut above = String::new();
    for (index, line) in lines.iter().enumerate() {
        let line = fold(line);
        let wraps = || !above.contains(&phrase) && format!("{above} {line}").contains(&phrase);
        if phrase.split(' ').all(|word| line.contains(word)) || wraps() {
            matches += 1;
            shown[index.saturating_sub(CONTEXT_LINES)..lines.len().min(index + CONTEXT_LINES + 1)].fill(true);
        }
        above = line;
    }
    let (mut passages, mut offset, mut section) = (String::new(), 0, None);
    for (index, line) in lines.iter().enumerate() {
        section = line.strip_prefix("--- ").and_then(|line| line.strip_suffix(" ---\n")).or(section);
        if shown[index] && (index == 0 || !shown[index - 1]) {
            passages.truncate(passages.trim_end().len());
            let gap = if passages.is_empty() { "" } else { "\n\n" };
            passages +=
                &format!("{gap}[offset {offset}{}]\n", section.map(|name| format!(", {name}")).unwrap_or_default());
        }
        if shown[index] {
            passages += line;
        }
        offset += line.chars().count();
    }
    (passages, matches)
}

fn fold(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase()
}

fn parts(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut breaks = line.char_indices().skip_while(|(index, _)| *index < LINE_BYTES);
        let end = breaks.find(|(_, letter)| " ,，。".contains(*letter)).map_or(line.len(), |(index, _)| index);
        let part;
        (part, line) = line.split_at(end);
        (!part.is_empty()).then_some(part)
    })
}
