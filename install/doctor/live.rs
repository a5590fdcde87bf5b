//! The checks on what is running: the hosts' sockets, and a round trip through each to its extension.

use super::Doctor;
use crate::{
    budget::Limits,
    install::survey::Target,
    link::{hosts, socket},
    mcp::Client,
    protocol::{Code, Fields, socket::HostHello},
    tools::STATUS,
};
use serde_json::Value;
use std::{fs, time::Duration};
use tokio::time::{Instant, sleep};

/// A browser that has just started, or an extension that is reloading, needs a moment.
const PATIENCE: Duration = Duration::from_secs(2);
const ROUND_TRIP_MS: u64 = 20_000;

/// What each of the browser's profiles has saved about our extension.
fn saved_states(target: &Target, id: &str) -> Vec<Value> {
    let profiles = fs::read_dir(&target.folder).into_iter().flatten().flatten();
    let files =
        profiles.flat_map(|profile| ["Preferences", "Secure Preferences"].map(|name| profile.path().join(name)));
    let settings = files.filter_map(|file| serde_json::from_slice::<Value>(&fs::read(file).ok()?).ok());
    settings.filter_map(|settings| settings["extensions"]["settings"].get(id).cloned()).collect()
}

/// The reasons are a list in newer browsers, and bits in older ones.
fn is_turned_off(state: &Value) -> bool {
    let reasons = &state["disable_reasons"];
    reasons.as_array().is_some_and(|list| !list.is_empty()) || reasons.as_u64().is_some_and(|bits| bits != 0)
}

impl Doctor<'_> {
    async fn find_hosts(&self) -> std::io::Result<Vec<HostHello>> {
        let give_up = Instant::now() + PATIENCE;
        loop {
            let found = hosts::find(self.paths, &hosts::hello("doctor")).await?;
            if !found.is_empty() || Instant::now() > give_up {
                return Ok(found.into_iter().map(|host| host.hello).collect());
            }
            sleep(Duration::from_millis(100)).await;
        }
    }

    fn explain_no_host(&mut self, targets: &[Target]) {
        if socket::addresses(self.paths).is_ok_and(|addresses| !addresses.is_empty()) {
            return self.fail(
                "socket",
                "a host is running but does not answer",
                "restart the browser; `browsentic logs` may say why",
            );
        }
        let known = targets
            .iter()
            .map(|target| (target, saved_states(target, &self.id)))
            .find(|(_, states)| !states.is_empty());
        let shown = known.as_ref().map(|(target, _)| *target).or(targets.first());
        let page = shown.map_or("chrome://extensions", |target| &target.extensions_page);
        let (cause, fix) = match &known {
            Some((_, states)) if states.iter().all(is_turned_off) => {
                ("the extension is turned off", format!("turn on Developer mode and Browsentic at {page}"))
            }
            Some(_) => (
                "the browser is closed, or could not start it",
                format!("open the browser. If it is open, the side panel shows its error; reload Browsentic at {page}"),
            ),
            None => (
                "the browser is closed, or the extension is not loaded",
                format!(
                    "open {page} in the browser, turn on Developer mode, and load this folder unpacked:\n{}",
                    self.paths.extension_dir().display()
                ),
            ),
        };
        let needs_locale = cfg!(target_os = "linux") && !self.paths.data("").as_os_str().is_ascii();
        let locale = "\nOur folder's path is not ASCII, so the browser must run in a UTF-8 locale, not in C or POSIX.";
        let fix = if needs_locale { fix + locale } else { fix };
        self.fail("socket", format!("no host is running: {cause}"), fix);
    }

    async fn round_trip(&mut self, host: &HostHello) {
        let about = format!("{}, profile {:?}", host.browser, host.profile);
        let client = Client::new(self.paths.clone(), Some(host.profile.clone()));
        let (limits, started) = (Limits { call_ms: Some(ROUND_TRIP_MS), ..Limits::default() }, Instant::now());
        // The reply is left out of the report, since it may describe the person's tabs.
        match client.outcome("doctor", STATUS, Fields::new(), limits, Default::default()).await {
            Ok(_) if !self.record.build.is_empty() && host.build != self.record.build => self.warn(
                "round trip",
                format!("{about} answered, but still runs build {}", host.build),
                "it reloads once no call is in flight; if it does not, restart the browser",
            ),
            Ok(_) => self.pass("round trip", format!("{about} answered in {} ms", started.elapsed().as_millis())),
            Err(failure) if failure.code == Code::VersionMismatch => {
                self.fail("round trip", format!("{about}: {failure}"), "update the half that it names");
            }
            Err(failure) => {
                let fix = "reload Browsentic on the browser's extensions page; `browsentic logs` may say why";
                self.fail("round trip", format!("{about}: {failure}"), fix);
            }
        }
    }

    pub(super) async fn check_hosts(&mut self, targets: &[Target]) {
        let folder = self.paths.sockets_dir();
        match self.find_hosts().await {
            Err(error) => {
                let fix = "make it a folder of yours, or set BROWSENTIC_HOME to one";
                self.fail("socket", format!("{} cannot be used: {error}", folder.display()), fix);
            }
            Ok(found) if found.is_empty() => self.explain_no_host(targets),
            Ok(found) => {
                let hosts =
                    if found.len() == 1 { "1 host answers".into() } else { format!("{} hosts answer", found.len()) };
                self.pass("socket", hosts);
                for host in &found {
                    self.round_trip(host).await;
                }
            }
        }
    }
}
