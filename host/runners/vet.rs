//! Holds a plan against the containment table. The driver takes nothing but a plan that has passed.

use super::{
    Plan, Request, Runner,
    containment::{CURSOR_CLI, OPENCODE_CONFIG, Rule, TABLE, When},
    reader::items,
};
use crate::protocol::{Code, Failure};
use serde_json::Value;
use std::path::{Component, Path};

#[derive(Debug)]
pub struct Vetted(Plan);

impl std::ops::Deref for Vetted {
    type Target = Plan;

    fn deref(&self) -> &Plan {
        &self.0
    }
}

pub fn vet(runner: &Runner, request: &Request, plan: Plan) -> Result<Vetted, Failure> {
    let refuse = |fault: String| {
        let message = format!("{} was not started, because {fault}.", runner.label);
        Err(Failure::new(Code::AgentUnsafe, message))
    };
    let Some(table) = TABLE.iter().find(|table| table.runner == runner.name) else {
        return refuse("it has no containment rules".into());
    };
    for (what, value) in [("model", request.model.as_deref()), ("session", request.resume())] {
        if value.is_some_and(|value| !is_plain_value(value)) {
            return refuse(format!("the name of its {what} could be taken for a flag. Choose another {what}"));
        }
    }
    if request.prompt.starts_with(['-', '/', '!']) {
        return refuse("its prompt could be taken for a flag or a command".into());
    }
    if let Some(flag) = table.forbidden.split_whitespace().find(|flag| !values(&plan, flag).is_empty()) {
        return refuse(format!("its plan has the forbidden flag {flag}"));
    }
    let steps = if request.server().is_some() { table.prepare } else { &[] };
    if plan.prepare != steps {
        return refuse(format!("its set-up commands must be {steps:?}, and are {:?}", plan.prepare));
    }
    let inside = |name: &&String| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    if let Some(name) = plan.files.keys().find(|name| !inside(name)) {
        return refuse(format!("its plan writes {name}, outside its folder"));
    }
    for (when, rule) in table.rules {
        if applies(*when, request) && !holds(*rule, &plan, request)? {
            return refuse(format!("its plan breaks the containment rule {rule:?}"));
        }
    }
    Ok(Vetted(plan))
}

/// Whether a name from outside can follow a flag and stay its value.
pub fn is_plain_value(value: &str) -> bool {
    !value.is_empty() && value.len() <= 200 && !value.starts_with('-') && !value.contains(char::is_control)
}

pub(super) fn applies(when: When, request: &Request) -> bool {
    match when {
        When::Always => true,
        When::Run => request.server().is_some(),
        When::Task => request.server().is_none(),
        When::WithFile => request.file().is_some(),
        When::WithoutFile => request.file().is_none(),
    }
}

fn holds(rule: Rule, plan: &Plan, request: &Request) -> Result<bool, Failure> {
    let source = |name: &str| name.strip_prefix('$').map_or(plan.files.get(name), |variable| plan.env.get(variable));
    let at = |name: &str, pointer: &str| {
        let whole = source(name).and_then(|text| serde_json::from_str::<Value>(text).ok());
        whole.and_then(|whole| whole.pointer(pointer).cloned()).unwrap_or_default()
    };
    let listed = |name: &str, pointer: &str, entry: &str| items(&at(name, pointer)).iter().any(|item| item == entry);
    Ok(match rule {
        Rule::Flags(flags) => flags.split(' ').all(|flag| !values(plan, flag).is_empty()),
        Rule::Only(flag, value) => values(plan, flag) == [value],
        Rule::Each(flag, wanted) => {
            let given = values(plan, flag);
            let rivals = |value: &str| given.iter().any(|other| *other != value && key(other) == key(value));
            wanted.split(' ').all(|value| given.contains(&value) && !rivals(value))
        }
        Rule::Var(name, value) => plan.env.get(name).is_some_and(|given| given == value),
        Rule::Holds(name, text) => source(name).is_some_and(|whole| whole.contains(text)),
        // Compared as text, because the order of keys can matter.
        Rule::Is(name, pointer, written) => serde_json::to_string(&at(name, pointer)).is_ok_and(|text| text == written),
        Rule::Lists(name, pointer, entries) => entries.split(' ').all(|entry| listed(name, pointer, entry)),
        Rule::NoFile(name) => !plan.files.contains_key(name),
        Rule::DeniesOwnServers => {
            let denied = |name: &String| listed(CURSOR_CLI, "/permissions/deny", &format!("Mcp({name}:*)"));
            request.own_servers("mcpServers")?.iter().all(denied)
        }
        Rule::DisablesOwnServers => {
            let servers = at(OPENCODE_CONFIG, "/mcp");
            request.own_servers("mcp")?.iter().all(|name| servers[name]["enabled"] == false)
        }
    })
}

fn key(setting: &str) -> &str {
    setting.split('=').next().unwrap_or(setting).trim()
}

/// What follows each use of a flag, as `--flag value` or `--flag=value`. After `--` nothing is a flag.
fn values<'a>(plan: &'a Plan, flag: &str) -> Vec<&'a str> {
    let args = plan.args.iter().enumerate().take_while(|(_, arg)| *arg != "--");
    let value = |(index, arg): (usize, &'a String)| match arg.strip_prefix(flag)? {
        "" => Some(plan.args.get(index + 1).map_or("", String::as_str)),
        rest => rest.strip_prefix('='),
    };
    args.filter_map(value).collect()
}
