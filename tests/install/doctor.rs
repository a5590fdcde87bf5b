//! Faults that `doctor` finds with no browser running.

use crate::home::{Home, MANIFEST, PROGRAM};
use serde_json::Value;
use std::fs;

/// Each check of that status, as `name: detail → fix`.
fn checks(home: &Home, status: &str, more: &[&str]) -> Vec<String> {
    let report = home.run(&[&["doctor", "--json"], more].concat()).exits(1).json();
    let text = |check: &Value, key: &str| check[key].as_str().unwrap().to_owned();
    let found = report["checks"].as_array().unwrap().iter().filter(|check| check["status"] == status);
    found.map(|check| format!("{}: {} → {}", text(check, "name"), text(check, "detail"), text(check, "fix"))).collect()
}

/// Each line of `expected` lists words that the check in that place must hold.
#[track_caller]
fn assert_checks(found: &[String], expected: &[&[&str]]) {
    assert_eq!(found.len(), expected.len(), "{found:#?}");
    for (check, words) in found.iter().zip(expected) {
        assert!(words.iter().all(|word| check.contains(word)), "{words:?} in {check}");
    }
}

#[test]
fn before_any_install_each_link_fails_in_turn_with_its_fix() {
    let home = Home::with_chromium();
    let missing = |name| [name, "is missing", "→ run `browsentic install`"];
    let socket = ["socket:", "not loaded", "chrome://extensions"];
    let expected: [&[_]; 4] = [&missing("program:"), &missing("browser:"), &missing("extension:"), &socket];
    assert_checks(&checks(&home, "failed", &[]), &expected);
}

#[test]
fn damage_to_what_install_wrote_is_told_apart() {
    let home = Home::with_folders(&[".config/chromium", ".config/google-chrome", ".config/vivaldi"]);
    let id = home.run(&["install", "--json"]).exits(0).json()["extensionId"].as_str().unwrap().to_owned();
    let manifest = home.read(&format!(".config/chromium/{MANIFEST}"));
    home.chmod(PROGRAM, 0o600);
    home.write(&format!(".config/google-chrome/{MANIFEST}"), &manifest.replace("bin/browsentic", "bin/moved"));
    home.write(&format!(".config/chromium/{MANIFEST}"), &manifest.replace(&id, &"a".repeat(32)));
    home.write(&format!(".config/vivaldi/{MANIFEST}"), &manifest[..40]);
    home.write(".local/share/browsentic/extension/shared/build.js", "export const BUILD = 'older';");
    let fix = "→ run `browsentic install`";
    assert_checks(
        &checks(&home, "failed", &[]),
        &[
            &["program:", "cannot be run", fix],
            &["Google Chrome", "bin/moved, which is missing", fix],
            &["Chromium", "does not allow our extension", fix],
            &["Vivaldi", "is damaged", fix],
            &["extension:", "not the installed program's build", fix],
            &["socket:"],
        ],
    );
}

#[test]
fn an_extension_that_is_turned_off_is_named_with_that_browsers_page() {
    let home = Home::with_folders(&[".config/microsoft-edge"]);
    let id = home.run(&["install", "--json"]).exits(0).json()["extensionId"].clone();
    let saved = format!(r#"{{"extensions": {{"settings": {{{id}: {{"disable_reasons": [1]}}}}}}}}"#);
    home.write(".config/microsoft-edge/Profile 2/Secure Preferences", &saved);
    assert_checks(&checks(&home, "failed", &[]), &[&["socket:", "turned off", "edge://extensions"]]);
}

#[test]
fn a_profile_folder_and_an_unusable_socket_folder_get_their_own_fixes() {
    let home = Home::with_folders(&[]);
    home.run(&["install", "--user-data-dir", "a"]).exits(0);
    fs::remove_dir(home.path.join(".local/share/browsentic/run")).unwrap();
    home.write(".local/share/browsentic/run", "");
    assert_checks(
        &checks(&home, "failed", &["--user-data-dir", "b"]),
        &[
            &["browser:", "is missing", "install --user-data-dir '/", r"O'\''Neil/b'`"],
            &["socket:", "cannot be used", "BROWSENTIC_HOME"],
        ],
    );
}

#[test]
fn clients_agents_and_browsers_that_are_left_out_only_warn() {
    let home = Home::with_folders(&[".config/chromium", ".config/vivaldi", ".qwen", "snap/brave"]);
    home.run(&["install", "--browser", "chromium"]).exits(0);
    fs::remove_dir(home.path.join(".local/share/browsentic/run")).unwrap();
    home.write(".local/share/browsentic/run", "");
    home.write(".cursor/mcp.json", r#"{"mcpServers": {"browsentic": {"command": "/gone/browsentic"}}}"#);
    home.write(".codex/config.toml", "a = 1\nb =\n");
    home.write(".config/browsentic/config.toml", "[agents.vibe]\nbin = '/gone/vibe'\n");
    let mut warnings = checks(&home, "warning", &[]);
    // The machine that runs the test may have an agent CLI in a system folder.
    warnings.retain(|warning| !warning.contains("no agent CLI"));
    assert_checks(
        &warnings,
        &[
            &["Vivaldi is not registered"],
            &["is a Snap"],
            &["Cursor", "/gone/browsentic", "--client cursor`"],
            &["Codex", "line 2", "--client codex`"],
            &["Qwen Code", "no browsentic entry", "--client qwen`"],
            &["Mistral Vibe", "/gone/vibe"],
        ],
    );
}
