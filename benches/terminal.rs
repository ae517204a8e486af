//! Measures the game in a terminal of 80 x 24: how soon it draws, how much it writes, and how soon a save shows.
//!
//! It runs in a pseudo-terminal that answers no queries, and prints a Markdown table.

#[cfg(unix)]
fn main() {
    println!("| in a terminal | first frame, ms | standing, KB/s | running, KB/s | a save shows in, ms |");
    println!("| --- | --- | --- | --- | --- |");
    let home = tempfile::tempdir().unwrap();
    unix::print_row(home.path(), "true colour", "COLORTERM", "truecolor");
    unix::print_row(home.path(), "256 colours", "COLORTERM", "");
    unix::print_row(home.path(), "glyphs", "NO_COLOR", "1");
}

#[cfg(not(unix))]
fn main() {
    eprintln!("this benchmark needs a Unix pseudo-terminal");
}

#[cfg(unix)]
mod unix {
    use std::io::{Read, Write};
    use std::path::Path;
    use std::sync::Arc;
    use std::sync::mpsc::{self, Receiver};
    use std::time::{Duration, Instant};
    use std::{fs, thread};

    use pty_process::Size;
    use pty_process::blocking::{Command, Pty, open};

    /// The escape sequence that ends each frame.
    const END_OF_FRAME: &str = "\x1b[?2026l";
    const TIMEOUT: Duration = Duration::from_secs(20);
    /// How long the picture is given to settle before its output is measured.
    const SETTLING_TIME: Duration = Duration::from_secs(3);
    const MEASURING_TIME: Duration = Duration::from_secs(5);

    /// Plays a level with the environment `variable` set to `value`, and prints the measurements as a row with this
    /// `label`.
    pub fn print_row(home: &Path, label: &str, variable: &str, value: &str) {
        let file = home.join("level.txt");
        fs::write(&file, level_text("bench", "pit")).unwrap();
        let (pty, child_end) = open().unwrap();
        pty.resize(Size::new(24, 80)).unwrap();
        let command = Command::new(env!("CARGO_BIN_EXE_boxhop")).args(["play", "--terminal"]).arg(&file);
        let started_at = Instant::now();
        let mut game = command.env_clear().env("HOME", home).env(variable, value).spawn(child_end).unwrap();
        let pty = Arc::new(pty);
        let output = read_in_background(pty.clone());

        let first_frame = millis_until_written(&output, END_OF_FRAME, started_at);
        let standing_rate = kilobytes_per_second(&output);

        // A save that changes more than the name begins a new run, which shows the name.
        let saved_at = Instant::now();
        fs::write(&file, level_text("SAVED", "floor")).unwrap();
        let save_delay = millis_until_written(&output, "SAVED", saved_at);

        (&*pty).write_all(b"d").unwrap();
        let running_rate = kilobytes_per_second(&output);
        println!("| {label} | {first_frame:.0} | {standing_rate:.2} | {running_rate:.0} | {save_delay:.0} |");
        (&*pty).write_all(b"q").unwrap();
        game.wait().unwrap();
    }

    /// Returns a text level with this `name` and `bottom` setting: a long floor, under a sky full of ledges that scroll
    /// by.
    fn level_text(name: &str, bottom: &str) -> String {
        let mut text = format!("+++\nname = '{name}'\nbottom = '{bottom}'\nstart = [2, 16]\n+++");
        for row in 0..18_usize {
            text.push('\n');
            for column in 0..300 {
                let is_floor = row == 17;
                let is_ledge = row < 14 && (column / 3 + row).is_multiple_of(4);
                text.push(if is_floor || is_ledge { '#' } else { '.' });
            }
        }
        text
    }

    /// Starts a thread that reads `pty` until it closes, and returns a channel of the chunks of text that it reads.
    fn read_in_background(pty: Arc<Pty>) -> Receiver<String> {
        let (sender, chunks) = mpsc::channel();
        thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(count @ 1..) = (&*pty).read(&mut buffer) {
                _ = sender.send(String::from_utf8_lossy(&buffer[..count]).into_owned());
            }
        });
        chunks
    }

    /// Waits for a chunk of `output` that holds `text`, and returns the milliseconds that have passed `since` then.
    fn millis_until_written(output: &Receiver<String>, text: &str, since: Instant) -> f64 {
        let mut chunks_in_time = output.iter().take_while(|_| since.elapsed() < TIMEOUT);
        chunks_in_time.find(|chunk| chunk.contains(text)).expect(text);
        since.elapsed().as_secs_f64() * 1000.0
    }

    /// Lets the picture settle, and then measures how fast `output` arrives.
    fn kilobytes_per_second(output: &Receiver<String>) -> f64 {
        thread::sleep(SETTLING_TIME);
        while output.try_recv().is_ok() {}
        thread::sleep(MEASURING_TIME);
        let bytes: usize = output.try_iter().map(|chunk| chunk.len()).sum();
        bytes as f64 / 1000.0 / MEASURING_TIME.as_secs_f64()
    }
}
