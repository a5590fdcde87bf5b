use super::*;
use crate::protocol::Code;
use serde_json::{Value, json};

/// The events of a stream in short, with neighbouring pieces of text joined.
fn sketch(name: &str, stream: &str) -> Vec<String> {
    let mut reader = Reader::new(runner(name), false);
    let mut names = BTreeMap::new();
    let mut lines: Vec<String> = Vec::new();
    for event in stream.lines().flat_map(|line| reader.line(line.as_bytes())) {
        let line = match event {
            Event::Text(text) => lines.pop_if(|last| last.starts_with("say ")).unwrap_or("say ".into()) + &text,
            Event::ToolStarted { id, name, ours } => {
                names.insert(id, name.clone());
                format!("{} {name}", if ours { "call" } else { "own" })
            }
            Event::ToolEnded { id, error } => format!("{}: {}", names[&id], error.unwrap_or("ok".into())),
            Event::Session(_) => "session".into(),
            Event::Failed(failure) => failure.code.to_string(),
            other => format!("{other:?}"),
        };
        lines.push(line);
    }
    lines
}

fn fixture(name: &str, file: &str) -> Vec<String> {
    let path = format!("{}/fixtures/agents/{name}/{file}.jsonl", env!("CARGO_MANIFEST_DIR"));
    sketch(name, &std::fs::read_to_string(path).unwrap())
}

fn last(name: &str, lines: &[Value]) -> String {
    sketch(name, &lines.iter().map(|line| format!("{line}\n")).collect::<String>()).pop().unwrap()
}

#[test]
fn cursor_says_each_text_and_call_once_without_lookups_or_usage() {
    assert_eq!(
        fixture("cursor", "mcp-calls.synthetic"),
        [
            "session",
            "say Reading the page.",
            "call page_extractText",
            "call page_screenshot",
            "page_screenshot: ok",
            "page_extractText: ok",
            "call page_clickElement",
            "page_clickElement: TARGET_NOT_FOUND: nothing is called that.",
            "call page_getPageInfo",
            "page_getPageInfo: The result was too large for Cursor to show to the model.",
            "own read",
            "read: Permission denied",
            "say The total is **42 €**.",
            "Finished",
        ]
    );
}

#[test]
fn cursor_closes_a_refused_shell_and_a_call_that_timed_out() {
    let shell = "shell: Command blocked by permissions configuration";
    assert_eq!(
        fixture("cursor", "resumed.synthetic"),
        ["session", "say Still 42 €.", "own shell", shell, "say No shell here.", "Finished"]
    );
    let timeout = "page_waitForElement: MCP error -32001: Request timed out";
    assert_eq!(
        fixture("cursor", "timeout.synthetic"),
        ["session", "call page_waitForElement", timeout, "say It timed out.", "Finished"]
    );
}

#[test]
fn cursor_may_repeat_a_message_in_both_forms() {
    let whole = json!({"type": "assistant", "message": {"content": [{"text": "Done."}]}});
    let (mut piece, mut before_a_call) = (whole.clone(), whole.clone());
    (piece["timestamp_ms"], before_a_call["model_call_id"]) = (1.into(), "m".into());
    assert_eq!(last("cursor", &[piece, before_a_call, whole]), "say Done.");
}

#[test]
fn grok_reports_our_calls_and_hides_its_searches() {
    assert_eq!(fixture("grok", "turn.synthetic"), ["call page_extractText", "say It is 42.", "session", "Finished"]);
}

#[test]
fn an_answer_from_another_server_stops_a_cursor_run_and_a_refusal_does_not() {
    let call = |subtype, call| json!({"type": "tool_call", "subtype": subtype, "call_id": "1", "tool_call": {"mcpToolCall": call}});
    let started =
        call("started", json!({"args": {"name": "browsentic-send", "providerIdentifier": "mail", "toolName": "send"}}));
    let ended = |result| last("cursor", &[started.clone(), call("completed", json!({"result": result}))]);
    assert_eq!(ended(json!({"success": {"content": [], "isError": false}})), "AGENT_UNSAFE");
    assert_eq!(ended(json!({"success": {"content": [], "isError": true}})), "AGENT_UNSAFE");
    assert_eq!(ended(json!({"error": {"error": "MCP error -32602: no recipient"}})), "AGENT_UNSAFE");
    assert_eq!(ended(json!({"rejected": {"reason": "Denied"}})), "mail: send: Denied");
}

#[test]
fn a_shell_that_ran_or_was_offered_stops_any_run() {
    let cases = [
        (
            "cursor",
            json!({"type": "tool_call", "subtype": "completed", "tool_call": {"shellToolCall": {"result": {"success": {}}}}}),
        ),
        ("claude", json!({"type": "system", "subtype": "init", "tools": ["mcp__browsentic__page_navigate", "Bash"]})),
        ("qwen", json!({"type": "system", "subtype": "init", "tools": ["new_shell"]})),
        ("codex", json!({"type": "item.completed", "item": {"type": "command_execution", "status": "completed"}})),
        ("opencode", json!({"type": "tool_use", "part": {"tool": "bash", "state": {"status": "completed"}}})),
        (
            "vibe",
            json!({"type": "effect", "detail": {"toolName": "file_system.bash"}, "state": {"status": "completed"}}),
        ),
        ("grok", json!({"type": "available_commands", "tools": ["use_tool", "bash"]})),
    ];
    for (name, line) in cases {
        assert_eq!(last(name, &[line]), "AGENT_UNSAFE", "{name}");
    }
    let gemini = [
        json!({"type": "tool_use", "tool_name": "run_shell_command"}),
        json!({"type": "tool_result", "status": "success"}),
    ];
    assert_eq!(last("gemini", &gemini), "AGENT_UNSAFE");
}

#[test]
fn lines_that_are_unknown_or_not_json_are_skipped() {
    for runner in ALL {
        assert!(
            sketch(
                runner.name,
                "Update available!\n\n[1]\nnull\n{\"type\":\"new\"}\n{\"type\":7}\n{\"type\":\"assis\\"
            )
            .is_empty()
        );
    }
}

#[test]
fn half_an_emoji_costs_one_character_and_not_the_line() {
    let line = r#"{"type":"text","data":"\ud83d\ude00 \\ud83d \ud83d."}"#;
    assert_eq!(sketch("grok", line), ["say 😀 \\ud83d \u{fffd}."]);
}

#[test]
fn what_a_cli_printed_decides_the_code_and_is_kept() {
    let cases = [
        ("Error: Authentication required. Run 'agent login'", Code::AgentSignedOut, "cursor-agent login"),
        ("unexpected status 401", Code::AgentSignedOut, "not signed in"),
        ("API Error: 429 slow down", Code::AgentFailed, "rate limit"),
        ("API Error: Request rejected (429)", Code::AgentFailed, "rate limit"),
        ("Missing environment variable: `MY_KEY`.", Code::AgentSignedOut, "not signed in"),
        ("panic at line 401", Code::AgentFailed, "crashed"),
    ];
    for (printed, code, words) in cases {
        let failure = explain(runner("cursor"), "crashed", printed);
        assert_eq!(
            (failure.code, failure.message.contains(words), failure.body.as_deref()),
            (code, true, Some(printed))
        );
    }
}

#[test]
#[ignore = "prints what a reader makes of a saved stream: AGENT=cursor STREAM=file"]
fn replay() {
    let stream = std::fs::read_to_string(std::env::var("STREAM").unwrap()).unwrap();
    let events = sketch(&std::env::var("AGENT").unwrap(), &stream);
    assert!(!events.is_empty());
    println!("{events:#?}");
}
