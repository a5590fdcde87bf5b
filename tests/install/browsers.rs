use crate::home::{BINARY, Home, MANIFEST, PROGRAM, Run};
use serde_json::json;
use std::{fs, os::unix::process::CommandExt, process::Command};

const STORE_ID: &str = "abcdefghijklmnopabcdefghijklmnop";

#[test]
fn a_browser_counts_by_its_profile_or_by_its_program() {
    let home = Home::with_folders(&[".config/BraveSoftware/Brave-Browser"]);
    home.write("path/microsoft-edge", "");
    let result = home.run(&["install", "--json"]).exits(0).json();
    let manifests = ["microsoft-edge", "BraveSoftware/Brave-Browser"].map(|name| format!(".config/{name}/{MANIFEST}"));
    assert_eq!(result["manifests"], json!(manifests.each_ref().map(|name| home.path.join(name))));
    let expected = json!({
        "name": "com.browsentic.host",
        "description": "Browsentic",
        "path": home.path.join(PROGRAM),
        "type": "stdio",
        "allowed_origins": [format!("chrome-extension://{}/", result["extensionId"].as_str().unwrap())],
    });
    manifests.iter().for_each(|name| assert_eq!(home.json(name), expected));
    home.run(&["install"]).exits(0).says("edge://extensions or brave://extensions");
}

#[test]
fn browser_narrows_the_install_and_user_data_dir_confines_it() {
    let home = Home::with_folders(&[".config/chromium", ".config/vivaldi"]);
    let result = home.run(&["install", "--user-data-dir", "mine", "--json"]).exits(0).json();
    assert_eq!(result["manifests"], json!([home.path.join("mine").join(MANIFEST)]));
    assert!(home.read(".local/share/browsentic/extension/shared/build.js").ends_with("WELCOME = false;\n"));
    home.run(&["install", "--browser", "Vivaldi"]).exits(0);
    assert!(home.read(".local/share/browsentic/extension/shared/build.js").ends_with("WELCOME = true;\n"));
    assert!(home.has(&format!(".config/vivaldi/{MANIFEST}")) && !home.has(&format!(".config/chromium/{MANIFEST}")));
}

#[test]
fn a_dry_run_and_a_refused_install_write_nothing() {
    let home = Home::with_chromium();
    let before = home.tree();
    home.run(&["install", "--dry-run", "--client", "codex"]).exits(0).says(MANIFEST).says(".codex/config.toml");
    home.run(&["install", "--browser", "firefox"]).exits(2).says("chrome, chrome-beta");
    home.run(&["install", "--client", "emacs"]).exits(2).says("claude-code, claude-desktop, cursor");
    home.run(&["install", "--extension-id", "*"]).exits(2).says("32 letters");
    home.run(&["install", "--browser", "edge"]).exits(1).says(".config/microsoft-edge");
    assert_eq!(home.tree(), before);
}

#[test]
fn no_browser_is_an_error_that_says_where_we_looked() {
    let home = Home::with_folders(&[]);
    home.run(&["install"]).exits(1).says("O'Neil/path").says(".config/google-chrome").says("--user-data-dir");
    Run::of(home.command(BINARY, &["install"]).env("WSL_DISTRO_NAME", "Debian")).exits(1).says("browsentic.exe mcp");
}

#[test]
fn a_sandboxed_browser_is_explained_and_never_reported_as_set_up() {
    let wrapped = Home::with_chromium();
    wrapped.write("path/chromium-browser", "#!/bin/sh\nexec /snap/bin/chromium \"$@\"\n");
    for (home, sandbox) in [
        (wrapped, "Snap"),
        (Home::with_folders(&["snap/chromium/common/chromium"]), "Snap"),
        (Home::with_folders(&[".var/app/com.google.Chrome/config/google-chrome"]), "Flatpak"),
    ] {
        home.run(&["install"]).exits(1).says(&format!("is a {sandbox}, and its sandbox"));
        home.run(&["install", "--user-data-dir", "snap/chromium/common/chromium"]).exits(1).says("sandbox");
        assert!(!home.has(".local"));
        fs::create_dir_all(home.path.join(".config/vivaldi")).unwrap();
        let result = home.run(&["install", "--json"]).exits(0).says(sandbox).json();
        assert_eq!(result["manifests"], json!([home.path.join(".config/vivaldi").join(MANIFEST)]));
    }
}

#[test]
fn a_given_extension_id_outlives_a_plain_install_until_another_is_given() {
    let home = Home::with_chromium();
    let origins = || home.json(&format!(".config/chromium/{MANIFEST}"))["allowed_origins"].clone();
    let own = home.run(&["install", "--extension-id", STORE_ID, "--json"]).exits(0).json()["extensionId"].clone();
    let own = own.as_str().unwrap();
    home.run(&["install"]).exits(0);
    assert_eq!(origins(), json!([own, STORE_ID].map(|id| format!("chrome-extension://{id}/"))));
    home.run(&["install", "--extension-id", own]).exits(0);
    assert_eq!(origins(), json!([format!("chrome-extension://{own}/")]));
}

#[test]
fn a_second_install_repairs_what_is_missing_or_damaged() {
    let home = Home::with_chromium();
    home.run(&["install"]).exits(0);
    let whole = home.tree();
    home.write(&format!(".config/chromium/{MANIFEST}"), "{");
    home.write(".local/share/browsentic/extension/old/left.js", "");
    fs::remove_file(home.path.join(".local/share/browsentic/extension/manifest.json")).unwrap();
    home.chmod(PROGRAM, 0o600);
    home.run(&["install"]).exits(0);
    assert_eq!(home.tree(), whole);
    assert!(!Run::of(&mut home.command(home.path.join(PROGRAM), &["install"])).exits(0).stdout.contains("Wrote"));
}

#[test]
fn the_installed_program_remembers_a_browsentic_home_that_the_browser_lacks() {
    let home = Home::with_chromium();
    Run::of(home.command(BINARY, &["install"]).env("BROWSENTIC_HOME", "portable")).exits(0);
    let again = Run::of(&mut home.command(home.path.join("portable/bin/browsentic"), &["install", "--json"]));
    assert_eq!(again.exits(0).json()["extensionDir"], json!(home.path.join("portable/extension")));
}

#[test]
fn someone_elses_extension_folder_is_neither_overwritten_nor_removed() {
    let home = Home::with_chromium();
    home.write("extension/manifest.json", "mine");
    Run::of(home.command(BINARY, &["install"]).env("BROWSENTIC_HOME", &home.path)).exits(1).says("not ours");
    Run::of(home.command(BINARY, &["uninstall"]).env("BROWSENTIC_HOME", &home.path)).exits(0);
    assert_eq!(home.read("extension/manifest.json"), "mine");
}

#[test]
fn a_read_only_folder_is_named_and_the_rest_is_still_installed() {
    let home = Home::with_folders(&[".config/chromium", ".config/vivaldi", ".cursor"]);
    let mut install = home.command(home.copy_of_binary("read-only"), &["install", "--client", "cursor,codex"]);
    // Root may write anywhere.
    if rustix::process::geteuid().is_root() {
        Run::of(Command::new("chown").args(["-R", "65534"]).arg(home.scratch.path())).exits(0);
        install.uid(65534);
    }
    [".config/chromium", ".cursor", "../read-only"].iter().for_each(|folder| home.chmod(folder, 0o555));
    let run = Run::of(install.current_dir(home.scratch.path().join("read-only")));
    home.chmod("../read-only", 0o755);
    run.exits(1).says(&format!("chromium/{MANIFEST} cannot be written")).says("add this entry by hand");
    assert!(home.has(&format!(".config/vivaldi/{MANIFEST}")) && home.has(".codex/config.toml"));
}
