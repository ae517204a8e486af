//! Checks that the first world can be won with key presses alone, made no faster than one in every eight ticks.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::*;
use crate::engine::{Input, Key, KeyboardLayout, Model};
use crate::format::LevelName;
use crate::format::saves::{Bindings, Preferences};
use crate::rules::{Mode, TILE, cell_of, process_input, step};
use crate::screens::{App, Campaign};

/// The number of ticks from one chance to press a key to the next.
const TICKS_PER_TURN: u32 = 8;
/// What the random player can do in a turn. `None` means pressing nothing.
const CHOICES: [Option<Key>; 8] =
    [None, None, None, Some(Key::Left), Some(Key::Right), Some(Key::Up), Some(Key::Down), Some(Key::Space)];
const TURNS_PER_ATTEMPT: u32 = 12;
const MAX_ATTEMPTS: u32 = 150_000;

/// A run that has been played with sticky keys.
#[derive(Clone)]
struct Attempt {
    state: GameState,
    sticky_keys: StickyKeys,
    /// The key that was pressed in each turn.
    keys: Vec<Option<Key>>,
}

impl Attempt {
    /// Passes the presses and releases among `inputs` to the game.
    fn apply(&mut self, inputs: Vec<PlayInput>) {
        for input in inputs {
            if let PlayInput::Control(event) = input {
                self.state = process_input(self.state.clone(), event);
            }
        }
    }

    /// Presses `key`, if there is one, and then plays until the next turn.
    fn play_turn(&mut self, key: Option<Key>) {
        self.keys.push(key);
        if let Some(action) = key.and_then(|key| Bindings::default().action(key, &KeyboardLayout::default())) {
            let inputs = self.sticky_keys.press(action, &self.state);
            self.apply(inputs);
        }
        for _ in 0..TICKS_PER_TURN {
            self.state = step(&self.state);
            let inputs = self.sticky_keys.tick(&self.state);
            self.apply(inputs);
        }
    }

    /// Returns whether the player is standing, on a ladder or bouncing, and so is in a good place to try again from.
    fn is_stable(&self) -> bool {
        let guy = self.state.guy();
        guy.grounded || is_at_ladder(&self.state) || guy.mode == Mode::BOUNCE
    }

    /// Summarises the player's cell and direction and the position of any nearby platform. Attempts with the same
    /// summary are treated as duplicates.
    fn summary(&self) -> impl Ord + use<> {
        let guy = self.state.guy();
        let nearby_platform =
            self.state.of_kind("platform").find(|platform| (platform.position.x - guy.position.x).abs() < 12 * TILE);
        let platform_phase =
            nearby_platform.map(|platform| (platform.position.x / (3 * TILE), platform.moved.x.signum()));
        (cell_of(guy.position).to_array(), self.sticky_keys.held.across(), guy.grounded, platform_phase)
    }
}

/// Searches for a sequence of turns that wins from `start`. It presses keys at random, each time going on from the
/// saved attempt that has been continued least often.
fn find_winning_keys(start: GameState) -> Option<Vec<Option<Key>>> {
    let mut random = Pcg32::seed_from_u64(1);
    let mut saved = vec![Attempt { state: start, sticky_keys: StickyKeys::default(), keys: Vec::new() }];
    let mut seen = BTreeSet::new();
    let mut queue = BinaryHeap::from([(Reverse(0), 0)]);
    for _ in 0..MAX_ATTEMPTS {
        let (Reverse(times_continued), index) = queue.pop()?;
        queue.push((Reverse(times_continued + 1), index));
        let mut attempt = saved[index].clone();

        // One attempt in four waits first, which gives a moving platform time to arrive.
        let waits = random.next_u32() % 4 == 3;
        let wait_length = random.next_u32() % 60;
        let idle_turns = if waits { wait_length } else { 0 };
        for turn in 0..idle_turns + TURNS_PER_ATTEMPT {
            let choice = CHOICES[random.next_u32() as usize % CHOICES.len()];
            attempt.play_turn(if turn < idle_turns { None } else { choice });
            match attempt.state.status() {
                Status::Won => return Some(attempt.keys),
                Status::Dead => break,
                Status::Playing => {}
            }
            if attempt.is_stable() && seen.insert(attempt.summary()) {
                queue.push((Reverse(0), saved.len()));
                saved.push(attempt.clone());
            }
        }
    }
    None
}

#[test]
fn the_first_world_can_be_won_without_key_releases() {
    let campaign = Campaign::built_in(&crate::kinds::built_in()).unwrap();
    for entry in campaign.levels.into_iter().filter(|entry| entry.world == 0) {
        let keys = find_winning_keys(GameState::new(entry.level.clone()));
        let keys = keys.unwrap_or_else(|| panic!("no keys win {}", entry.name));

        // The same keys must also win in the real game.
        let mut app = App::for_level(Preferences::default(), LevelName::built_in(&entry.key), entry.level, None);
        app = app.handle(Input::ReportsKeyReleases(false));
        for key in keys {
            if let Some(key) = key {
                app = app.handle(Input::Press(key)).handle(Input::Release(key));
            }
            for _ in 0..TICKS_PER_TURN {
                app = app.step(1.0 / 60.0);
            }
        }
        assert_eq!(app.screen_name(), "won", "{}", entry.name);
    }
}
