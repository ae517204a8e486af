//! Measures what a thousand idle blocks add to a tick.

use std::hint::black_box;
use std::time::{Duration, Instant};

use boxhop::{Buttons, GameState, step_with};

const WIDTH: usize = 200;
const ROWS_OF_BLOCKS: usize = 5;
const TICKS: u32 = 20_000;
const TRIES: usize = 40;

/// Starts a level with five rows of `kind`, which are either the floor or out of the player's reach overhead.
fn level(kind: &str, is_floor: bool) -> GameState {
    let rows = |glyph: &str, count: usize| format!("{}\n", glyph.repeat(WIDTH)).repeat(count);
    let room = format!("{}@{}\n", rows(".", 5), ".".repeat(WIDTH - 1));
    let blocks = rows("B", ROWS_OF_BLOCKS);
    let grid = if is_floor { room + &blocks } else { blocks + &room };
    boxhop::start(&format!("+++\nlegend.B = '{kind}'\n+++\n{grid}{}", rows("#", 1))).unwrap()
}

/// Returns the time of a run to and fro with a jump every second.
fn time_run(start: &GameState) -> Duration {
    let began = Instant::now();
    let mut state = start.clone();
    for tick in 0..TICKS {
        let direction = if tick % 2_000 < 1_000 { Buttons::RIGHT } else { Buttons::LEFT };
        state = step_with(&state, if tick % 60 < 20 { direction | Buttons::JUMP } else { direction });
    }
    black_box(state);
    began.elapsed()
}

fn main() {
    println!(
        "| 1,000 of | where | a tick, ns | with solid tiles instead, ns | ratio |\n| --- | --- | --- | --- | --- |"
    );
    for kind in ["brick", "prize", "red_block"] {
        for (place, is_floor) in [("overhead", false), ("underfoot", true)] {
            let levels = [level(kind, is_floor), level("solid", is_floor)];
            let mut fastest = [Duration::MAX; 2];
            for _ in 0..TRIES {
                for (time, level) in fastest.iter_mut().zip(&levels) {
                    *time = time_run(level).min(*time);
                }
            }
            let [blocks, tiles] = fastest.map(|time| time.as_secs_f64() * 1e9 / f64::from(TICKS));
            println!("| `{kind}` | {place} | {blocks:.0} | {tiles:.0} | {:.1} |", blocks / tiles);
        }
    }
}
