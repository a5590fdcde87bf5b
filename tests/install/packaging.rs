use crate::home::{Home, Run};
use serde_json::json;
use std::{fs, process::Command};

#[test]
fn bash_completes_commands_options_and_names() {
    let home = Home::with_folders(&[]);
    home.write("completions", &home.run(&["completions", "bash"]).exits(0).stdout);
    let ask = r#". ./completions; COMP_WORDS=(browsentic "$@") COMP_CWORD=$#
        _browsentic browsentic "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}""#;
    for (words, expected) in [
        (&["d"][..], "doctor demo\n"),
        (&["install", "--dr"], "--dry-run\n"),
        (&["install", "--client", "cl"], "claude-code claude-desktop\n"),
        (&["demo", "--browser", "viv"], "vivaldi\n"),
    ] {
        let mut bash = Command::new("bash");
        let run = Run::of(bash.args(["--norc", "-c", ask, "-"]).args(words).current_dir(&home.path));
        assert_eq!(run.exits(0).stdout, expected);
    }
    for shell in ["zsh", "fish", "powershell", "elvish"] {
        home.run(&["completions", shell]).exits(0).says("user-data-dir");
    }
}

#[test]
fn the_store_zip_holds_the_extension_without_its_key_and_is_reproducible() {
    let home = Home::with_chromium();
    ["a.zip", "b.zip"].iter().for_each(|name| drop(home.run(&["pack", name]).exits(0)));
    assert!(fs::read(home.path.join("a.zip")).unwrap() == fs::read(home.path.join("b.zip")).unwrap());
    let mut zip = zip::ZipArchive::new(fs::File::open(home.path.join("a.zip")).unwrap()).unwrap();
    let manifest: serde_json::Value = serde_json::from_reader(zip.by_name("manifest.json").unwrap()).unwrap();
    assert_eq!((manifest.get("key"), &manifest["version"]), (None, &json!(env!("CARGO_PKG_VERSION"))));
    for file in [&manifest["background"]["service_worker"], &manifest["side_panel"]["default_path"]] {
        assert!(zip.by_name(file.as_str().unwrap()).is_ok(), "{file}");
    }
}

#[test]
fn the_docs_give_a_reason_for_every_permission() {
    let manifest: serde_json::Value =
        serde_json::from_str(include_str!("../../extension-manifest/manifest.json")).unwrap();
    for list in ["permissions", "host_permissions", "optional_permissions"] {
        for permission in manifest[list].as_array().into_iter().flatten() {
            let name = format!("`{}`", permission.as_str().unwrap());
            assert!(include_str!("../../docs/permissions.md").contains(&name), "{name}");
        }
    }
}
