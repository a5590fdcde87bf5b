//! Turning a name that a site chose into one that is safe on every system.

/// Well under the 255 bytes of common file systems, and leaves room in Windows' 260-character paths.
const MAX_BYTES: usize = 120;
const MAX_EXTENSION_BYTES: usize = 16;

/// One visible path component that cannot pass for a flag, a device or another type of file.
pub fn safe_name(given: &str) -> String {
    let last = given.rsplit(['/', '\\']).find(|part| !part.trim().is_empty()).unwrap_or("");
    let plain: String = last
        .chars()
        .filter(|&letter| !is_invisible(letter))
        .map(|letter| if letter.is_control() || "<>:\"|?*".contains(letter) { '_' } else { letter })
        .collect();
    let (stem, extension) = split(plain.trim_end_matches(is_dropped_at_end));
    let stem = stem.trim_start_matches(|letter| is_dropped_at_end(letter) || letter == '-' || letter == '~');
    let stem = stem[..boundary(stem, MAX_BYTES - extension.len())].trim_end_matches(is_dropped_at_end);
    match stem {
        "" => format!("file{extension}"),
        _ if is_device(stem) => format!("_{stem}{extension}"),
        _ => format!("{stem}{extension}"),
    }
}

/// `report.pdf`, then `report-2.pdf` and so on.
pub fn numbered(name: &str, number: usize) -> String {
    let (stem, extension) = split(name);
    if number < 2 { name.to_owned() } else { format!("{stem}-{number}{extension}") }
}

fn split(name: &str) -> (&str, &str) {
    let dot = name.rfind('.').filter(|dot| name.len() - dot <= MAX_EXTENSION_BYTES);
    name.split_at(dot.unwrap_or(name.len()))
}

fn boundary(text: &str, most: usize) -> usize {
    (0..=most.min(text.len())).rev().find(|&index| text.is_char_boundary(index)).unwrap_or(0)
}

/// Windows drops these from the end of a name, so `setup.exe.` is `setup.exe` there.
fn is_dropped_at_end(letter: char) -> bool {
    letter == '.' || letter.is_whitespace()
}

/// Direction overrides show `fdp.exe` as `exe.pdf`.
fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{61c}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(letter, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn is_device(stem: &str) -> bool {
    let word = stem.split('.').next().unwrap_or("").trim_end().to_ascii_uppercase();
    let port = word.strip_prefix("COM").or(word.strip_prefix("LPT"));
    matches!(word.as_str(), "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|digit| digit.chars().count() == 1 && "0123456789¹²³".contains(digit))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    #[test]
    fn hostile_names_become_plain_ones() {
        for (given, stored) in [
            ("Relevé de compte 三月.pdf", "Relevé de compte 三月.pdf"),
            ("../../.ssh/authorized_keys", "authorized_keys"),
            ("..\\..\\boot.ini", "boot.ini"),
            ("a\nb\u{0}c:d.txt", "a_b_c_d.txt"),
            ("con.tar.gz", "_con.tar.gz"),
            ("LPT1", "_LPT1"),
            ("invoice\u{202e}fdp.exe", "invoicefdp.exe"),
            ("setup.exe. ", "setup.exe"),
            ("--help.txt", "help.txt"),
            (".bashrc", "file.bashrc"),
            ("..", "file"),
            ("", "file"),
        ] {
            assert_eq!(safe_name(given), stored);
        }
        assert_eq!(safe_name(&format!("{}.csv", "語".repeat(300))), format!("{}.csv", "語".repeat(38)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]
        #[test]
        fn any_name_is_one_short_visible_component(given in "([./\\\\ -]|nul|.){0,200}") {
            let name = safe_name(&given);
            prop_assert!((1..=MAX_BYTES + 1).contains(&name.len()));
            prop_assert!(!name.contains(['/', '\\']) && !name.starts_with(['.', '-']) && !name.ends_with(['.', ' ']));
            prop_assert!(!is_device(&name));
        }
    }
}
