//! Drives an example in a real window: `xdotool` for input, ImageMagick's `import` for pixels.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Child, Command, Output},
    thread::sleep,
    time::{Duration, Instant},
};

use image::RgbImage;

/// Long enough for software rendering on a busy machine. Only a failing test waits it out.
const PATIENCE: Duration = Duration::from_secs(90);

/// A running example, which is ended when this is dropped.
pub struct Example {
    name: String,
    process: Child,
    window: String,
}

/// The command that runs an example. `cargo test` builds the examples unless it is told a target.
pub fn command(name: &str) -> Command {
    let test = env::current_exe().unwrap();
    let path = test.ancestors().nth(2).unwrap().join("examples").join(name);
    assert!(path.exists(), "run `cargo build --example {name}` first");
    Command::new(path)
}

impl Example {
    /// Starts an example and gives its window the keyboard.
    pub fn launch(name: &str, arguments: &[&str]) -> Self {
        let mut command = command(name);
        command
            .args(arguments)
            .env("RUST_LOG", "error")
            .env("WINIT_X11_SCALE_FACTOR", "1");
        let mut example = Self {
            name: name.to_owned(),
            process: command.spawn().unwrap(),
            window: String::new(),
        };
        let pid = example.process.id().to_string();
        example.window = example.wait("its window", |_| {
            let found = run(
                "xdotool",
                &["search", "--all", "--onlyvisible", "--pid", &pid],
            );
            String::from_utf8(found.stdout)
                .unwrap()
                .lines()
                .next()
                .map(str::to_owned)
        });
        example.on_window("windowfocus", &[]);
        example
    }

    /// Runs an `xdotool` command, such as `["keydown", "Right"]`.
    pub fn xdotool(&self, arguments: &[&str]) {
        let output = run("xdotool", arguments);
        assert!(output.status.success(), "xdotool {arguments:?}: {output:?}");
    }

    /// Runs an `xdotool` command that takes the window, such as `windowsize`.
    pub fn on_window(&self, command: &str, arguments: &[&str]) {
        self.xdotool(&[&[command, &self.window], arguments].concat());
    }

    /// Presses and releases a key, by its X name.
    pub fn press(&self, key: &str) {
        self.xdotool(&["key", key]);
    }

    /// Puts the mouse on a pixel of the window.
    pub fn point_at(&self, x: u32, y: u32) {
        self.xdotool(&[
            "mousemove",
            "--window",
            &self.window,
            &x.to_string(),
            &y.to_string(),
        ]);
    }

    /// What the window shows now.
    pub fn screenshot(&self) -> RgbImage {
        let output = run(
            "import",
            &[
                "-silent",
                "-window",
                &self.window,
                "-quality",
                "10",
                "png24:-",
            ],
        );
        image::load_from_memory(&output.stdout)
            .expect("a screenshot")
            .into_rgb8()
    }

    /// Takes screenshots until one is `wanted`, and returns it.
    pub fn wait_for(&mut self, what: &str, mut wanted: impl FnMut(&RgbImage) -> bool) -> RgbImage {
        self.wait(what, |example| {
            Some(example.screenshot()).filter(&mut wanted)
        })
    }

    /// Repeats `attempt` until it gives something.
    pub fn wait<T>(&mut self, what: &str, mut attempt: impl FnMut(&Self) -> Option<T>) -> T {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            if let Some(status) = self.process.try_wait().unwrap() {
                panic!("{} ended with {status} before showing {what}", self.name);
            }
            if let Some(found) = attempt(self) {
                return found;
            }
            sleep(Duration::from_millis(100));
        }
        let last = (!self.window.is_empty()).then(|| keep(&self.name, &self.screenshot()));
        panic!(
            "{} never showed {what}; last screenshot: {last:?}",
            self.name
        );
    }
}

impl Drop for Example {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Saves a picture for whoever looks into a failure.
pub fn keep(name: &str, picture: &RgbImage) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
    picture.save(&path).unwrap();
    path
}

fn run(program: &str, arguments: &[&str]) -> Output {
    let output = Command::new(program).args(arguments).output();
    output.unwrap_or_else(|error| panic!("these tests need `{program}`: {error}"))
}
