//! Makes random levels in code, and keeps those that the playtester finds sound and that take some jumping.
//! Try `cargo run --release --example generator -- generated`, and then `boxhop play generated/level-1.txt`.

use std::error::Error;
use std::path::PathBuf;

use boxhop::check::Options;
use boxhop::check::playtest::playtest;
use boxhop::glam::ivec2;
use boxhop::rules::{Level, LevelSpec, Terrain, Thing, Tile};
use boxhop::{GameState, Problem, format, kinds, step_with};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

const WIDTH: i32 = 60;
const HEIGHT: i32 = 14;
const LEVELS_TO_KEEP: usize = 5;
/// A level is dull if the win that was found has fewer jumps than this.
const FEWEST_JUMPS: usize = 5;

/// Makes a row of islands of random widths and heights. Some gaps are too wide, and some cliffs too high.
fn generate(seed: u64) -> Result<LevelSpec, Problem> {
    let mut random = Pcg32::new(seed, 0);
    let mut between = |low: i32, high: i32| low + (random.next_u32() % (high - low + 1) as u32) as i32;
    let mut spec = LevelSpec::new(&format!("Islands {seed}"), Terrain::new(WIDTH as usize, HEIGHT as usize)?);
    let mut left = 0;
    let mut top = HEIGHT - 3;
    spec.start = Some(ivec2(1, top - 1));
    loop {
        let width = between(4, 7);
        for column in left..left + width {
            for row in top..HEIGHT {
                spec.terrain.set(ivec2(column, row), Tile::Solid);
            }
        }
        let middle = ivec2(left + width / 2, top - 1);
        let next_left = left + width + between(2, 7);
        if next_left + 7 > WIDTH {
            spec.add(Thing::at("goal", middle))?;
            return Ok(spec);
        }
        if left > 0 {
            spec.add(Thing::at(["coin", "walker", "timed_spikes"][between(0, 2) as usize], middle))?;
        }
        left = next_left;
        top = (top + between(-4, 3)).clamp(5, HEIGHT - 1);
    }
}

/// Returns whether the level can be won, has no findings, and isn't dull.
fn is_good(spec: &LevelSpec) -> Result<bool, Box<dyn Error>> {
    let level = Level::build(spec.clone(), &kinds::built_in())?;
    // A limit of states, unlike one of time, gives the same answer on every machine.
    let playtest = playtest(&level, &Options::states(500_000))?;
    let Some(win) = playtest.report.tape() else { return Ok(false) };
    let mut state = GameState::new(level);
    let mut jumps = 0;
    for buttons in win.inputs() {
        let next = step_with(&state, buttons);
        jumps += next.cues_since(&state).iter().filter(|(cue, _)| cue.name() == "jump").count();
        state = next;
    }
    Ok(playtest.complete && playtest.findings.is_empty() && jumps >= FEWEST_JUMPS)
}

/// Returns the texts of the first `count` good levels, and how many levels were tried.
fn good_levels(count: usize) -> Result<(Vec<String>, u64), Box<dyn Error>> {
    let mut texts = Vec::new();
    let mut tried = 0;
    while texts.len() < count {
        tried += 1;
        let spec = generate(tried)?;
        if is_good(&spec)? {
            texts.push(format::write_level(&spec, &kinds::built_in())?);
        }
    }
    Ok((texts, tried))
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a new folder for the levels")?);
    std::fs::create_dir(&folder)?;
    let (texts, tried) = good_levels(LEVELS_TO_KEEP)?;
    for (number, text) in (1..).zip(&texts) {
        std::fs::write(folder.join(format!("level-{number}.txt")), text)?;
    }
    println!("Kept {} of {tried} levels, in {}.", texts.len(), folder.display());
    Ok(())
}

#[cfg(test)]
mod tests {
    use boxhop::check::{Options, check};

    #[test]
    fn some_levels_are_thrown_away_and_the_text_of_a_kept_one_can_be_won() {
        let (texts, tried) = super::good_levels(2).unwrap();
        assert!(tried > 2);
        for text in texts {
            assert!(check(&boxhop::start(&text).unwrap(), &Options::states(500_000)).unwrap().tape().is_some());
        }
    }
}
