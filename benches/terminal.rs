//! What the terminal game writes at 80 x 24, and how soon a save shows, in a pseudo-terminal that answers no queries.

#[cfg(unix)]
fn main() {
    use std::io::{Read, Write};
    use std::sync::{Arc, mpsc};
    use std::time::{Duration, Instant};

    let home = tempfile::tempdir().unwrap();
    let file = home.path().join("level.txt");
    let hills = |column: usize, row: usize| {
        if row >= 17 || (row < 14 && (column / 3 + row).is_multiple_of(4)) { '#' } else { '.' }
    };
    let rows: Vec<String> = (0..18).map(|row| (0..300).map(|column| hills(column, row)).collect()).collect();
    // A save that changes more than the name begins a new run, which shows it.
    let level = |name: &str, bottom: &str| {
        format!("+++\nname = '{name}'\nbottom = '{bottom}'\nstart = [2, 16]\n+++\n{}", rows.join("\n"))
    };

    println!(
        "| in a terminal | first frame, ms | standing, KB/s | running, KB/s | a save shows in, ms |\n| --- | --- | --- | --- | --- |"
    );
    for (label, variable, value) in
        [("true colour", "COLORTERM", "truecolor"), ("256 colours", "COLORTERM", ""), ("glyphs", "NO_COLOR", "1")]
    {
        std::fs::write(&file, level("bench", "pit")).unwrap();
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(24, 80)).unwrap();
        let command =
            pty_process::blocking::Command::new(env!("CARGO_BIN_EXE_boxhop")).args(["play", "--terminal"]).arg(&file);
        let started = Instant::now();
        let mut game = command.env_clear().env("HOME", home.path()).env(variable, value).spawn(pts).unwrap();

        let (pty, (sender, chunks)) = (Arc::new(pty), mpsc::channel());
        let reader = pty.clone();
        std::thread::spawn(move || {
            let mut buffer = vec![0; 1 << 16];
            while let Ok(count @ 1..) = (&*reader).read(&mut buffer) {
                _ = sender.send(String::from_utf8_lossy(&buffer[..count]).into_owned());
            }
        });
        let millis_until = |text: &str, since: Instant| {
            let mut soon = chunks.iter().take_while(|_| since.elapsed() < Duration::from_secs(20));
            soon.find(|chunk| chunk.contains(text)).expect(text);
            since.elapsed().as_secs_f64() * 1000.0
        };
        let rate = || {
            std::thread::sleep(Duration::from_secs(3));
            chunks.try_iter().for_each(drop);
            std::thread::sleep(Duration::from_secs(5));
            chunks.try_iter().map(|chunk| chunk.len()).sum::<usize>() as f64 / 5000.0
        };

        let (first_frame, standing) = (millis_until("\x1b[?2026l", started), rate());
        let saved = Instant::now();
        std::fs::write(&file, level("SAVED", "floor")).unwrap();
        let shown = millis_until("SAVED", saved);
        (&*pty).write_all(b"d").unwrap();
        println!("| {label} | {first_frame:.0} | {standing:.2} | {:.0} | {shown:.0} |", rate());
        (&*pty).write_all(b"q").unwrap();
        game.wait().unwrap();
    }
}

#[cfg(not(unix))]
fn main() {
    eprintln!("this benchmark needs a Unix pseudo-terminal");
}
