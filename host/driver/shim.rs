//! On Windows most CLIs are `.cmd` files, which only `cmd.exe` can run. This finds the program behind one, so that
//! no shell reads a message.

use std::path::{Path, PathBuf};

/// The program and arguments that do what `program args` would.
pub fn bypass(program: &Path, args: &[String]) -> (PathBuf, Vec<String>) {
    let is_batch =
        program.extension().is_some_and(|end| end.eq_ignore_ascii_case("cmd") || end.eq_ignore_ascii_case("bat"));
    if !is_batch {
        return (program.to_owned(), args.to_vec());
    }
    let Some(target) = target(program) else {
        // The standard library quotes a batch file's arguments, and refuses those with a line break.
        return (program.to_owned(), args.iter().map(|arg| arg.replace(['\r', '\n'], " ")).collect());
    };
    if target.extension().is_some_and(|end| end.eq_ignore_ascii_case("exe")) {
        return (target, args.to_vec());
    }
    let beside = [&target, program].map(|file| file.with_file_name("node.exe")).into_iter().find(|node| node.is_file());
    let args = [target.to_string_lossy().into_owned()].into_iter().chain(args.iter().cloned()).collect();
    (beside.unwrap_or_else(|| "node.exe".into()), args)
}

fn target(shim: &Path) -> Option<PathBuf> {
    let folder = shim.parent()?;
    let text = String::from_utf8_lossy(&std::fs::read(shim).ok()?).into_owned();
    // The shims of npm, pnpm and yarn end with the quoted path of the real program, then `%*`.
    let last = text.lines().rev().find_map(|line| line.trim_end().strip_suffix("%*")?.trim_end().rsplit('"').nth(1));
    let relative = last.and_then(|path| path.strip_prefix("%dp0%").or(path.strip_prefix("%~dp0")));
    let named = relative.map(|path| folder.join(path.replace('\\', "/").trim_start_matches('/')));
    let runnable = |path: &PathBuf| {
        path.extension().is_none_or(|end| ["exe", "js", "cjs", "mjs"].iter().any(|known| end == *known))
    };
    // Cursor's shim goes through PowerShell to the newest of its versions.
    named
        .filter(runnable)
        .into_iter()
        .chain(super::find::expand(folder, "versions/*/index.js"))
        .find(|path| path.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    fn through(last_line: &str, files: &[&str]) -> (String, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        for file in files.iter().map(|file| folder.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        let shim = folder.path().join("cli.cmd");
        fs::write(&shim, format!("@ECHO off\r\nSET dp0=%~dp0\r\n{last_line}\r\n")).unwrap();
        let (program, args) = bypass(&shim, &["a & b\n%c%".to_owned()]);
        let short = |text: &str| text.replace(folder.path().to_str().unwrap(), "").replace('\\', "/");
        (short(program.to_str().unwrap()), args.iter().map(|arg| short(arg)).collect())
    }

    #[test]
    fn an_npm_shim_is_replaced_by_the_program_behind_it() {
        let script = r#"endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\lib\cli.js" %*"#;
        assert_eq!(
            through(script, &["lib/cli.js"]),
            ("node.exe".into(), vec!["/lib/cli.js".into(), "a & b\n%c%".into()])
        );
        assert_eq!(
            through(r#""%dp0%\bin\cli.exe"   %*"#, &["bin/cli.exe"]),
            ("/bin/cli.exe".into(), vec!["a & b\n%c%".into()])
        );
    }

    #[test]
    fn an_unknown_shim_gets_its_arguments_on_one_line() {
        assert_eq!(through("other %*", &[]), ("/cli.cmd".into(), vec!["a & b %c%".into()]));
    }
}
