//! A throwaway home folder in which the real binary runs with a cleared environment.

use serde_json::Value;
use std::{
    collections::BTreeMap,
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};

pub const BINARY: &str = env!("CARGO_BIN_EXE_browsentic");
pub const MANIFEST: &str = "NativeMessagingHosts/com.browsentic.host.json";
pub const PROGRAM: &str = ".local/share/browsentic/bin/browsentic";

pub struct Home {
    pub scratch: tempfile::TempDir,
    pub path: PathBuf,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stdout.contains(words) || self.stderr.contains(words), "{words}\n{}{}", self.stdout, self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Home {
    /// Every test's home has a space, a quote and a letter outside ASCII in its name.
    pub fn with_folders(folders: &[&str]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let path = scratch.path().canonicalize().unwrap().join("Zoë O'Neil");
        for folder in ["path"].iter().chain(folders) {
            fs::create_dir_all(path.join(folder)).unwrap();
        }
        Self { scratch, path }
    }

    pub fn with_chromium() -> Self {
        Self::with_folders(&[".config/chromium"])
    }

    pub fn command(&self, program: impl AsRef<Path>, args: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(args).env_clear().env("HOME", &self.path).env("PATH", self.path.join("path"));
        command.current_dir(&self.path);
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(BINARY, args))
    }

    /// A copy of the binary in a folder of its own. `cp` makes it, since a file that another thread's child inherits
    /// open for writing cannot be run.
    pub fn copy_of_binary(&self, folder: &str) -> PathBuf {
        let copy = self.scratch.path().join(folder).join("browsentic");
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        Run::of(Command::new("cp").arg(BINARY).arg(&copy)).exits(0);
        copy
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path.join(name).parent().unwrap()).unwrap();
        fs::write(self.path.join(name), text).unwrap();
    }

    pub fn chmod(&self, name: &str, mode: u32) {
        fs::set_permissions(self.path.join(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path.join(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).exists()
    }

    /// Every file and folder, with its mode and, for a file, its text.
    pub fn tree(&self) -> BTreeMap<PathBuf, (u32, Option<String>)> {
        let (mut tree, mut folders) = (BTreeMap::new(), vec![self.path.clone()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
                let (path, file) = (entry.path(), entry.metadata().unwrap());
                folders.extend(file.is_dir().then(|| path.clone()));
                tree.insert(path.clone(), (file.permissions().mode(), fs::read_to_string(&path).ok()));
            }
        }
        tree
    }
}
