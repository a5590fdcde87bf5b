//! A browser on a throwaway profile, with the extension loaded.

use anyhow::{Context, ensure};
use serde_json::{Value, json};
use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    process::{Child, Command},
};

const QUIET: [&str; 8] = [
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--password-store=basic",
    "--use-mock-keychain",
    "--window-size=1100,800",
];
/// DevTools reads descriptor 3 and writes 4. The browser ends when they close, so it cannot outlive us.
const WITH_DEVTOOLS_PIPE: &str = r#"exec "$0" --remote-debugging-pipe "$@" 3<&0 4>&1 </dev/null >/dev/null"#;
const CLOSING: Duration = Duration::from_secs(10);

pub struct Launch<'a> {
    pub program: &'a Path,
    /// Google's own builds ignore `--load-extension`, and must be asked through DevTools.
    pub is_branded: bool,
    pub root: &'a Path,
    pub profile: &'a Path,
    pub extension: &'a Path,
}

pub struct Running {
    child: Child,
    log: PathBuf,
}

fn flag(name: &str, value: &Path) -> OsString {
    [name.as_ref(), value.as_os_str()].join("=".as_ref())
}

fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}

impl Launch<'_> {
    pub fn start(&self, headless: bool) -> anyhow::Result<Running> {
        let mut command = Command::new(if cfg!(unix) { Path::new("/bin/sh") } else { self.program });
        if cfg!(unix) {
            command.args(["-c", WITH_DEVTOOLS_PIPE]).arg(self.program);
        }
        let loading = if self.is_branded {
            "--enable-unsafe-extension-debugging".into()
        } else {
            flag("--load-extension", self.extension)
        };
        command.args(QUIET).arg(flag("--user-data-dir", self.profile)).arg(loading);
        if headless {
            command.args(["--headless", "--disable-gpu"]);
        }
        // Chromium does not start as root with its sandbox on.
        command.args(is_root().then_some("--no-sandbox")).arg("about:blank");
        // In the C locale, Chromium cannot open a path that has letters outside ASCII.
        if cfg!(target_os = "linux")
            && !(self.root.as_os_str().is_ascii() && std::env::current_exe()?.as_os_str().is_ascii())
        {
            command.env("LC_ALL", "C.UTF-8");
        }
        let log = self.root.join("browser.log");
        command
            .env("BROWSENTIC_HOME", self.root)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(fs::File::create(&log)?);
        let child = command.kill_on_drop(true).spawn();
        Ok(Running { child: child.with_context(|| format!("{} could not be started", self.program.display()))?, log })
    }

    /// Returns once the browser is up and has been given the extension.
    pub async fn load(&self, running: &mut Running) -> anyhow::Result<()> {
        if cfg!(windows) {
            return Ok(());
        }
        let request = if self.is_branded {
            json!({"id": 1, "method": "Extensions.loadUnpacked", "params": {"path": self.extension}})
        } else {
            json!({"id": 1, "method": "Browser.getVersion"})
        };
        let answer = running.ask(&request).await.with_context(|| {
            format!("{} ended as it started. It said:\n{}", self.program.display(), running.last_words())
        })?;
        ensure!(answer["error"].is_null(), "the browser refused the extension: {}", answer["error"]["message"]);
        Ok(())
    }
}

impl Running {
    async fn ask(&mut self, request: &Value) -> Option<Value> {
        self.child.stdin.as_mut()?.write_all(format!("{request}\0").as_bytes()).await.ok()?;
        let mut answers = BufReader::new(self.child.stdout.as_mut()?).split(0);
        loop {
            let answer: Value = serde_json::from_slice(&answers.next_segment().await.ok()??).ok()?;
            if answer["id"] == request["id"] {
                return Some(answer);
            }
        }
    }

    fn last_words(&self) -> String {
        let log = String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned();
        let lines: Vec<_> = log.lines().collect();
        lines[lines.len().saturating_sub(8)..].join("\n")
    }

    /// Waits for the end, or the browser would go on writing in the profile that is about to be deleted.
    pub async fn close(mut self) {
        drop(self.child.stdin.take());
        if cfg!(windows) || tokio::time::timeout(CLOSING, self.child.wait()).await.is_err() {
            self.child.kill().await.ok();
        }
    }
}
