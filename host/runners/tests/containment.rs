use super::*;
use crate::{
    protocol::Code,
    runners::{
        containment::{CURSOR_CLI, OPENCODE_CONFIG, Rule, TABLE},
        vet::{applies, vet},
    },
};
use serde_json::{Value, json};

/// Each runner's plan for each kind of request.
fn plans() -> Vec<(&'static Runner, Request, Plan)> {
    let requests = |runner| [run(runner, None), run(runner, Some("s1")), task(None), task(Some("attachment.pdf"))];
    let planned = |runner: &'static Runner| {
        requests(runner).map(|request| (runner, request.clone(), (runner.plan)(&request).unwrap()))
    };
    ALL.into_iter().flat_map(planned).collect()
}

#[track_caller]
fn assert_refused(runner: &Runner, request: &Request, plan: Plan, why: &str) {
    let failure = vet(runner, request, plan).expect_err(&format!("{} passed with {why}", runner.name));
    assert_eq!(failure.code, Code::AgentUnsafe);
}

/// Every way that we know of to break one rule in a good plan.
fn breakages(rule: Rule, good: &Plan) -> Vec<Plan> {
    let changed = |change: &dyn Fn(&mut Plan)| {
        let mut plan = good.clone();
        change(&mut plan);
        plan
    };
    let without = |word: &str| changed(&|plan| plan.args.retain(|arg| arg != word));
    let with =
        |words: &[&str]| changed(&|plan| drop(plan.args.splice(0..0, words.iter().map(|word| word.to_string()))));
    let edited = |name: &str, pointer: &str, edit: &dyn Fn(&mut Value)| {
        changed(&|plan| {
            let text = name.strip_prefix('$').map_or(plan.files.get_mut(name), |name| plan.env.get_mut(name)).unwrap();
            let mut whole: Value = serde_json::from_str(text).unwrap();
            edit(whole.pointer_mut(pointer).unwrap());
            *text = whole.to_string();
        })
    };
    let unlisted = |name, pointer, entry: &str| {
        edited(name, pointer, &|list| list.as_array_mut().unwrap().retain(|item| item != entry))
    };
    match rule {
        Rule::Flags(flags) => flags.split(' ').map(without).collect(),
        Rule::Only(flag, value) => {
            vec![without(flag), without(value), with(&[flag, "other"]), with(&[&format!("{flag}=other")])]
        }
        Rule::Each(flag, values) => {
            let overridden = values
                .split(' ')
                .filter_map(|value| value.split_once('='))
                .map(|(key, _)| with(&[flag, &format!("{key}=true")]));
            values.split(' ').map(without).chain(overridden).collect()
        }
        Rule::Var(name, _) => {
            vec![changed(&|plan| drop(plan.env.remove(name))), changed(&|plan| _ = plan.var(name, "other"))]
        }
        Rule::Holds(name, text) => vec![changed(&|plan| _ = plan.file(name, good.files[name].replace(text, "")))],
        Rule::Is(name, pointer, _) => vec![edited(name, pointer, &|value| *value = json!(["Shell(*)"]))],
        Rule::Lists(name, pointer, entries) => entries.split(' ').map(|entry| unlisted(name, pointer, entry)).collect(),
        Rule::NoFile(name) => vec![changed(&|plan| _ = plan.file(name, "{}"))],
        Rule::DeniesOwnServers => vec![unlisted(CURSOR_CLI, "/permissions/deny", "Mcp(github:*)")],
        Rule::DisablesOwnServers => {
            vec![edited(OPENCODE_CONFIG, "/mcp/github/enabled", &|enabled| *enabled = true.into())]
        }
    }
}

#[test]
fn every_runners_own_plans_pass() {
    for (runner, request, plan) in plans() {
        assert_eq!(vet(runner, &request, plan).err(), None);
    }
}

#[test]
fn breaking_any_rule_is_refused() {
    for table in &TABLE {
        for (when, rule) in table.rules {
            let concerned = plans()
                .into_iter()
                .filter(|(runner, request, _)| runner.name == table.runner && applies(*when, request));
            let mut tried = 0;
            for (runner, request, good) in concerned {
                for broken in breakages(*rule, &good) {
                    assert_refused(runner, &request, broken, &format!("{rule:?} broken"));
                    tried += 1;
                }
            }
            assert!(tried > 0, "{rule:?} was never tried");
        }
    }
}

#[test]
fn every_forbidden_flag_is_refused_with_or_without_a_value() {
    assert!(TABLE[0].forbidden.contains("--approve-mcps"));
    for (runner, request, good) in plans() {
        let table = TABLE.iter().find(|table| table.runner == runner.name).unwrap();
        for flag in table.forbidden.split_whitespace().flat_map(|flag| [flag.to_owned(), format!("{flag}=true")]) {
            let args = [vec![flag.clone()], good.args.clone()].concat();
            assert_refused(runner, &request, Plan { args, ..good.clone() }, &flag);
        }
    }
}

#[test]
fn only_a_cursor_run_may_enable_our_server_and_it_must() {
    let step = |words: &str| words.split(' ').map(str::to_owned).collect::<Vec<_>>();
    let enable = step("mcp enable browsentic");
    for (runner, request, good) in plans() {
        let allowed = if runner.name == "cursor" && request.server().is_some() { vec![enable.clone()] } else { vec![] };
        assert_eq!(good.prepare, allowed);
        let others =
            [vec![], vec![enable.clone()], vec![step("mcp enable github")], vec![enable.clone(), step("update")]];
        for prepare in others.into_iter().filter(|steps| *steps != allowed) {
            assert_refused(runner, &request, Plan { prepare, ..good.clone() }, "other set-up commands");
        }
    }
}

#[test]
fn a_file_outside_the_folder_and_a_value_like_a_flag_are_refused() {
    for (runner, request, good) in plans() {
        for name in ["../AGENTS.md", "/etc/agent.json"] {
            assert_refused(runner, &request, good.clone().file(name, "").clone(), name);
        }
        assert_refused(
            runner,
            &Request { model: Some("--print".into()), ..request.clone() },
            good.clone(),
            "that model",
        );
        assert_refused(runner, &Request { prompt: "/mcp".into(), ..request }, good.clone(), "that prompt");
        assert_eq!(runner.plan(&run(runner, Some("--last"))).unwrap_err().code, Code::AgentUnsafe);
    }
}

#[test]
fn opencodes_rules_in_the_other_order_are_refused() {
    let (runner, request) = (runner("opencode"), run(runner("opencode"), None));
    let mut plan = (runner.plan)(&request).unwrap();
    let swapped = plan.env["OPENCODE_CONFIG_CONTENT"]
        .replace(r#""*":"deny","browsentic_*":"allow""#, r#""browsentic_*":"allow","*":"deny""#);
    assert_refused(runner, &request, plan.var("OPENCODE_CONFIG_CONTENT", swapped).clone(), "swapped keys");
}
