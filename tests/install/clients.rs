use crate::home::{Home, PROGRAM};
use serde_json::json;
use std::{fs, os::unix::fs::PermissionsExt};

#[test]
fn a_symlinked_config_stays_a_link_and_keeps_its_permissions() {
    let home = Home::with_folders(&[".config/chromium", ".cursor", ".qwen", "dotfiles"]);
    home.write("dotfiles/mcp.json", "{}");
    home.chmod("dotfiles/mcp.json", 0o440);
    let links = [("../dotfiles/mcp.json", ".cursor/mcp.json"), ("../dotfiles/not-yet.json", ".qwen/settings.json")];
    links.iter().for_each(|(to, link)| std::os::unix::fs::symlink(to, home.path.join(link)).unwrap());
    let before = home.tree();
    home.run(&["install", "--client", "Cursor", "--client", "Qwen Code"]).exits(0).says("restart Cursor or Qwen Code");
    for (_, link) in links {
        assert!(home.path.join(link).is_symlink());
        assert_eq!(
            home.json(link)["mcpServers"]["browsentic"],
            json!({"command": home.path.join(PROGRAM), "args": ["mcp"]})
        );
    }
    assert_eq!(fs::metadata(home.path.join("dotfiles/mcp.json")).unwrap().permissions().mode() & 0o777, 0o440);
    home.run(&["uninstall"]).exits(0);
    assert_eq!(home.tree(), before);
}

#[test]
fn a_broken_config_is_untouched_and_the_message_gives_the_line_and_the_entry() {
    let home = Home::with_chromium();
    let broken = "{\n  \"a\": 1,\n  \"b\": oops\n}\n";
    home.write(".gemini/settings.json", broken);
    let run = home.run(&["install", "--client", "gemini", "--client", "vibe"]).exits(1);
    run.says(".gemini/settings.json").says("line 3").says("\"mcpServers\": {").says(PROGRAM);
    assert_eq!(home.read(".gemini/settings.json"), broken);
    assert!(home.read(".vibe/config.toml").contains("BROWSENTIC_RESULT_BYTES = \"15000\""));
}

#[test]
fn uninstall_keeps_what_the_person_changed_since() {
    let home = Home::with_chromium();
    home.run(&["install", "--client", "codex", "cursor"]).exits(0);
    home.write(".codex/config.toml", &(home.read(".codex/config.toml") + "\n[mcp_servers.mine]\ncommand = 'x'\n"));
    let remote = r#"{"mcpServers": {"browsentic": {"command": "ssh"}}}"#;
    home.write(".cursor/mcp.json", remote);
    home.run(&["uninstall"]).exits(0);
    assert_eq!(home.read(".codex/config.toml"), "\n[mcp_servers.mine]\ncommand = 'x'\n");
    assert_eq!(home.read(".cursor/mcp.json"), remote);
}
