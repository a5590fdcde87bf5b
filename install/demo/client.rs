//! Just enough of an MCP client to drive a real `browsentic mcp`.

use crate::protocol::VERSION;
use anyhow::{Context, ensure};
use serde_json::{Value, json};
use std::{path::Path, process::Stdio};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdin, ChildStdout, Command},
};

pub struct Client {
    _server: Child,
    input: ChildStdin,
    output: Lines<BufReader<ChildStdout>>,
    last_id: u64,
}

/// A tool's result: its first line, and what stood between the markers.
pub struct Answer {
    pub fields: Value,
    pub body: String,
}

impl Client {
    pub async fn start(program: &Path, root: &Path) -> anyhow::Result<Self> {
        let mut command = Command::new(program);
        command.arg("mcp").env("BROWSENTIC_HOME", root).env_remove("BROWSENTIC_AGENT_RUN");
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let (input, output) = server.stdin.take().zip(server.stdout.take()).context("the server has no pipes")?;
        let mut client = Self { _server: server, input, output: BufReader::new(output).lines(), last_id: 0 };
        let about = json!({"name": "browsentic-demo", "version": VERSION});
        client
            .request("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": about}))
            .await?;
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await?;
        Ok(client)
    }

    async fn send(&mut self, message: Value) -> anyhow::Result<()> {
        self.input.write_all(format!("{message}\n").as_bytes()).await.context("the MCP server has ended")
    }

    async fn request(&mut self, method: &str, params: Value) -> anyhow::Result<Value> {
        self.last_id += 1;
        self.send(json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params})).await?;
        loop {
            let line = self.output.next_line().await?.context("the MCP server has ended")?;
            let mut message: Value = serde_json::from_str(&line)?;
            if message["id"] == self.last_id {
                ensure!(message["error"].is_null(), "the MCP server refused {method}: {}", message["error"]);
                return Ok(message["result"].take());
            }
        }
    }

    pub async fn call(&mut self, tool: &str, arguments: Value) -> anyhow::Result<Answer> {
        let result = self.request("tools/call", json!({"name": tool, "arguments": arguments})).await?;
        let text = result["content"][0]["text"].as_str().unwrap_or_default();
        let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
        ensure!(result["isError"] != true, "{first}");
        let body = rest.split_once('\n').and_then(|(_, body)| body.rsplit_once('\n')).map_or("", |(body, _)| body);
        Ok(Answer { fields: serde_json::from_str(first)?, body: body.into() })
    }
}
