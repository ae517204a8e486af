//! The proof never lies: in random rooms with random tunings, the guy is never anywhere that it rules out.
//!
//! `PROPTEST_CASES=20000 cargo test --release --test check_bound` tries harder.

mod common;

use std::cell::Cell;

use boxhop::check::{Finding, Options, Survey, Verdict, survey};
use boxhop::rules::Mode;
use boxhop::{Buttons, GameState, Status, step_with};
use proptest::prelude::*;
use proptest::test_runner::{Config, TestRunner};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

struct Dice(Pcg32);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn between(&mut self, least: f64, most: f64) -> f64 {
        least + (most - least) * self.below(1001) as f64 / 1000.0
    }

    /// As often the usual value as an extreme or any other.
    fn setting(&mut self, usual: f64, least: f64, most: f64) -> f64 {
        let any = self.between(least, most);
        self.pick(&[usual, usual, usual, least, most, any, any, any.min(2.0 * usual)])
    }
}

fn settings(dice: &mut Dice) -> String {
    let mut text = format!("bottom = {:?}\n[tuning]\n", dice.pick(&["pit", "pit", "floor"]));
    let numbers = [
        ("run_speed", 6.0, 1.0, 60.0),
        ("jump_height", 3.0, 1.0, 8.0),
        ("jump_time", 0.3, 0.2, 0.6),
        ("max_fall", 20.0, 1.0, 60.0),
        ("coyote", 0.05, 0.0, 0.5),
        ("jump_buffer", 0.1, 0.0, 0.5),
    ];
    for (name, usual, least, most) in numbers {
        text += &format!("{name} = {:?}\n", dice.setting(usual, least, most));
    }
    text += &format!("body = {:?}\n", [0.75, 1.0].map(|usual| dice.setting(usual, 0.125, 2.5)));
    text += &format!("wall_jump = {}\ndash = {}\n[legend]\n", dice.below(4) == 0, dice.below(4) == 0);
    for glyph in ['P', 'Q'] {
        let to = [(); 2].map(|()| dice.between(-5.0, 5.0) * dice.pick(&[0.0, 1.0]));
        let (period, size) = (dice.setting(1.0, 0.1, 3.0), [2.0, 0.5].map(|usual| dice.setting(usual, 0.1, 3.0)));
        let path = format!("to = {to:?}, period = {period:?}, size = {size:?}");
        text += &format!("{glyph} = {{ kind = \"platform\", {path}, oneway = {} }}\n", glyph == 'Q');
    }
    let (bounce, speed) = (dice.setting(2.5, 0.25, 9.0), dice.setting(3.0, 0.0, 60.0));
    text += &format!("e = {{ kind = \"walker\", bounce = {bounce:?}, speed = {speed:?} }}\n");
    text += &format!("S = {{ kind = \"spring\", height = {:?} }}\n", dice.setting(5.0, 0.25, 12.0));
    text += &format!("D = {{ kind = \"door\", size = [{:?}, 6] }}\n", dice.setting(1.0, 0.5, 2.0));
    text + "c = \"crumble\"\nk = \"key\"\n"
}

/// Mostly air, with a clutter of a few sorts of thing round the start, so that the edge of his reach is in the room.
fn room(seed: u64) -> String {
    let dice = &mut Dice(Pcg32::seed_from_u64(seed));
    let (width, height) = (30 + dice.below(40), 16 + dice.below(16));
    let (start, ground) = (3 + dice.below(8), height - 1 - dice.below(8));
    let mut rows = vec![vec![b'.'; width]; height];
    let sorts = [b'#', dice.pick(b"#=^H"), dice.pick(b"#=^HPQeScD"), dice.pick(b"#=^HPQeSck")];
    for _ in 0..dice.below(24) {
        let (glyph, spread) = (dice.pick(&sorts), dice.pick(&[6, 12, 40]));
        let column = (start + dice.below(spread)).saturating_sub(3) % width;
        let row = (ground + 2).saturating_sub(dice.below(spread)) % height;
        let length = if b"#=^H".contains(&glyph) { 1 + dice.below(7) } else { 1 };
        let is_upright = glyph == b'H' || glyph == b'#' && dice.below(3) == 0;
        for along in 0..length {
            let (column, row) = if is_upright { (column, row + along) } else { (column + along, row) };
            if column < width && row < height {
                rows[row][column] = glyph;
                if b"^eS".contains(&glyph) && row + 1 < height && dice.below(8) > 0 {
                    rows[row + 1][column] = b'#';
                }
            }
        }
    }
    for glyph in *b"ooooG" {
        rows[dice.below(height)][dice.below(width)] = glyph;
    }
    rows[ground][start - 2..start + 2].fill(dice.pick(b"##="));
    rows[ground - 1][start] = b'@';
    let grid: Vec<String> = rows.into_iter().map(|row| String::from_utf8(row).unwrap()).collect();
    format!("+++\n{}+++\n{}\n", settings(dice), grid.join("\n"))
}

/// Plays at random, mostly on from the states that are furthest out, and gives every state that he is alive in.
fn wander(start: &GameState, dice: &mut Dice) -> Vec<GameState> {
    let mut states = vec![start.clone()];
    for _ in 0..150 {
        let aim = [dice.pick(&[-1, 0, 1, 1]), dice.pick(&[-3, -1, 0, 1])];
        let tries = [(); 12].map(|()| &states[dice.below(states.len())]);
        let mut state = tries.into_iter().max_by_key(|state| state.guy().position.dot(aim.into())).unwrap().clone();
        let common = Buttons::from_bits(dice.below(64) as u8) & (Buttons::LEFT | Buttons::RIGHT | Buttons::JUMP);
        let buttons = common | Buttons::from_bits((dice.below(64) & dice.below(64)) as u8);
        for _ in 0..dice.pick(&[1, 2, 5, 20, 40]) {
            state = step_with(&state, buttons);
            if state.status() == Status::Dead {
                break;
            }
            states.push(state.clone());
        }
    }
    states
}

fn holds(found: &Survey, states: &[GameState]) -> Result<(), String> {
    let terrain = states[0].level().terrain();
    let wandered = states.iter().flat_map(|state| state.guy().body().cells()).filter(|&cell| terrain.has(cell));
    if let Some(cell) = found.seen.iter().chain(wandered).find(|&cell| !found.allowed.contains(cell)) {
        return Err(format!("he got to {cell}"));
    }
    if is_unbeatable(found) && states.iter().any(|state| state.status() == Status::Won) {
        return Err("he won".into());
    }
    let mut ruled_out = found.coins.iter().filter(|(_, finding)| *finding == Finding::OutOfReach);
    match ruled_out.any(|&(coin, _)| states.iter().any(|state| state.entity(coin).mode == Mode::TAKEN)) {
        true => Err("he took a coin".into()),
        false => Ok(()),
    }
}

fn is_unbeatable(found: &Survey) -> bool {
    found.report.as_ref().is_ok_and(|report| report.verdict == Verdict::Unbeatable)
}

#[test]
fn neither_the_search_nor_random_play_gets_outside_the_bound() {
    let config = Config { max_shrink_iters: 0, ..common::seeded(Config::default().cases) };
    let (cases, proved, won) = (config.cases, Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(config).run(&any::<u64>(), |seed| {
        let (text, dice) = (room(seed), &mut Dice(Pcg32::seed_from_u64(seed)));
        let start = boxhop::start(&text).unwrap_or_else(|problem| panic!("{problem}"));
        let (found, states) = (survey(&start, &Options::states(4_000)), wander(&start, dice));
        holds(&found, &states).map_err(|lie| TestCaseError::fail(format!("{lie} in\n{text}")))?;
        proved.set(proved.get() + u32::from(is_unbeatable(&found)));
        won.set(won.get() + u32::from(found.report.is_ok_and(|report| report.tape().is_some())));

        let midway = &states[dice.below(states.len())];
        let (found, states) = (survey(midway, &Options::states(300)), wander(midway, dice));
        holds(&found, &states).map_err(|lie| TestCaseError::fail(format!("from {midway:?} {lie} in\n{text}")))
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
    // A bound that proved nothing would pass too.
    println!("of {cases} rooms, {} were proved unbeatable and {} were won", proved.get(), won.get());
    assert!(proved.get() > cases / 4 && won.get() > cases / 10);
}
