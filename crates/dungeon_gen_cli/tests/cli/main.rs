//! The command, run as a user runs it.

mod check;
mod files;
mod make;
mod show;

use std::{fs, path::PathBuf, process};

use assert_cmd::Command;

/// An empty folder to run the command in.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// `line` is split at spaces outside double quotes.
    fn command(&self, line: &str) -> process::Command {
        let mut command = process::Command::new(env!("CARGO_BIN_EXE_dungeon-gen"));
        for (place, part) in line.split('"').enumerate() {
            match place % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        command.current_dir(&self.0);
        command
    }

    fn run(&self, line: &str) -> Command {
        Command::from_std(self.command(line))
    }

    /// The output of a run that succeeds and has nothing else to say.
    fn ok(&self, line: &str) -> String {
        let run = self.run(line).assert().success().stderr("");
        String::from_utf8(run.get_output().stdout.clone()).unwrap()
    }

    /// Expects no output, and one error that mentions `words`.
    fn fails(&self, line: &str, status: i32, words: &str) {
        let run = self.run(line).assert().code(status).stdout("");
        let message = String::from_utf8_lossy(&run.get_output().stderr);
        let is_clear = message.starts_with("error: ") && message.contains(words);
        assert!(is_clear, "{line}: {message}");
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap().map(Result::unwrap);
        let names = entries.map(|entry| entry.file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }
}

#[test]
fn every_example_in_the_help_works() {
    let folder = Folder::new();
    folder.write("typed.txt", "S.a.A.G");
    folder.write("found.txt", "_xxxxx\nxS.xGx\nxxxxxx");
    let helps = ["-h", "make -h", "show -h", "presets -h"].map(|line| folder.ok(line));
    let lines = helps.iter().flat_map(|help| help.lines());
    let examples: Vec<_> = (lines.filter_map(|line| line.strip_prefix("  dungeon-gen "))).collect();
    assert!(examples.len() > 12);
    for example in examples {
        let example = example.split("  ").next().unwrap();
        let (line, redirect) = example.split_once(" > ").unwrap_or((example, "out"));
        let run = folder.run(line).assert().success();
        folder.write(redirect, &run.get_output().stdout);
    }
}
