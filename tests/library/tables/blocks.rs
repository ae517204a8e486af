//! A tick skips the solids that only wait. That must change nothing but its speed.

use boxhop::{Buttons, GameState, step_with};

use super::{after, start, try_start};
use crate::common::dice::Dice;
use crate::soundness::random_tables::random_table;

const GRID: &str = "............ ..XY..B.X... ............ .Y...P...RU. L..@..X.k.YG ####YX######";

/// Returns a state that is equal to `state`, in which the next tick updates every thing.
fn with_everything_woken(state: &GameState) -> GameState {
    let things = state.entities().filter(|entity| entity.id != state.guy().id);
    things.fold(state.clone(), |woken, &entity| woken.with(entity))
}

#[test]
fn skipping_idle_blocks_changes_no_run() {
    let mut dice = Dice::new(28);
    let moves = [Buttons::LEFT, Buttons::RIGHT, Buttons::JUMP, Buttons::A, Buttons::NONE];
    let mut levels_played = 0;
    for _ in 0..150 {
        let tables = [(); 2].map(|()| random_table(&mut dice, "cannonball"));
        let settings = format!("tuning.attack = 'shot'\nkinds.x = {{ {} }}\nkinds.y = {{ {} }}", tables[0], tables[1]);
        let legend =
            "X = { kind = 'x', tag = 'red' }\nY = { kind = 'y', tag = 'blue' }\nk = { kind = 'key', tag = 'blue' }";
        let Ok(mut state) = try_start(&settings, legend, GRID) else { continue };
        levels_played += 1;
        for _ in 0..30 {
            let buttons = dice.pick(&moves) | dice.pick(&moves);
            for _ in 0..=dice.below(20) {
                let next = step_with(&state, buttons);
                let expected = step_with(&with_everything_woken(&state), buttons);
                assert!(next == expected, "tick {} differs with\n{settings}", next.tick());
                state = next;
            }
        }
    }
    assert!(levels_played > 100);
}

#[test]
fn a_block_that_becomes_solid_stops_the_player_in_that_same_tick() {
    for wait in 0..12 {
        let level = start(
            "[kinds.trap]\nstates = ['a: near 3 -> b', 'b: after 0.2 -> c', 'c: solid']",
            "X = 'trap'",
            "@..X... #######",
        );
        let story = boxhop::play(&after(&level, &format!("{}", wait + 1)), "60,R").unwrap();
        for state in &story.states {
            let trap = super::first(state, "trap");
            assert!(trap.solidity == boxhop::rules::Solidity::None || !trap.body().overlaps(state.guy().body()));
        }
    }
}
