//! Joins the page scripts for an installed extension. The browser reads, checks and copies them for every document that
//! they enter, at a cost that grows with their number and size, and doubles where they are not ASCII.

use std::collections::BTreeMap;

/// The lists of scripts that the worker injects together.
const LISTS: &str = "page/scripts.json";

/// Puts one file in the place of each list's scripts.
pub fn join(files: &mut BTreeMap<String, Vec<u8>>) {
    let lists: BTreeMap<String, Vec<String>> = serde_json::from_slice(&files[LISTS]).expect("the lists are embedded");
    let mut joined = serde_json::Map::new();
    for (list, paths) in lists {
        let name = format!("page/{list}.js");
        let code: String = paths.iter().map(|path| compact(&String::from_utf8_lossy(&files[path]))).collect();
        // The worker imports those in shared/ too.
        files.retain(|path, _| path.starts_with("shared/") || !paths.contains(path));
        files.insert(name.clone(), code.into_bytes());
        joined.insert(list, [name].into());
    }
    files.insert(LISTS.into(), serde_json::Value::Object(joined).to_string().into_bytes());
}

/// A script in ASCII, without indentation or the comments that begin a line. It goes by lines, so those of a template
/// literal lose their indentation too.
fn compact(source: &str) -> String {
    let mut code = String::new();
    let mut in_comment = false;
    for mut line in source.lines().map(str::trim_ascii) {
        if in_comment || line.starts_with("/*") {
            let rest = line.split_once("*/").map(|(_, rest)| rest.trim_ascii());
            in_comment = rest.is_none();
            line = rest.unwrap_or_default();
        }
        if line.is_empty() || line.starts_with("//") {
            continue;
        }
        for unit in line.encode_utf16() {
            match u8::try_from(unit).ok().filter(u8::is_ascii) {
                Some(byte) => code.push(char::from(byte)),
                None => code.push_str(&format!("\\u{unit:04x}")),
            }
        }
        code.push('\n');
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_indentation_go_and_code_beside_a_comment_stays() {
        let source = "// Head.\r\n/**\n * Doc.\n */\nconst a = 'http://b';\n\n  /** @type {C} */ (a).d(/** e */ 1);";
        assert_eq!(compact(source), "const a = 'http://b';\n(a).d(/** e */ 1);\n");
    }

    #[test]
    fn other_letters_become_escapes() {
        assert_eq!(compact("/é|密/.test('😀')"), "/\\u00e9|\\u5bc6/.test('\\ud83d\\ude00')\n");
    }
}
