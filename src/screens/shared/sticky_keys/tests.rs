//! The first world can be won by presses alone, at most one in every eight ticks.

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

const PAUSE: u32 = 8;
const KEYS: [Option<Key>; 8] =
    [None, None, None, Some(Key::Left), Some(Key::Right), Some(Key::Up), Some(Key::Down), Some(Key::Space)];

#[derive(Clone)]
struct Try {
    state: GameState,
    sticky: Sticky,
    keys: Vec<Option<Key>>,
}

impl Try {
    fn obey(&mut self, inputs: Vec<PlayInput>) {
        let events = inputs
            .into_iter()
            .filter_map(|input| if let PlayInput::Control(event) = input { Some(event) } else { None });
        self.state = events.fold(self.state.clone(), process_input);
    }

    fn press(&mut self, key: Option<Key>) {
        self.keys.push(key);
        if let Some(action) = key.and_then(|key| Bindings::default().action(key, &KeyboardLayout::default())) {
            let inputs = self.sticky.press(action, &self.state);
            self.obey(inputs);
        }
        for _ in 0..PAUSE {
            self.state = step(&self.state);
            let inputs = self.sticky.tick(&self.state);
            self.obey(inputs);
        }
    }
}

/// Presses keys at random, always going on from the place that has been tried least.
fn find_keys(start: GameState) -> Option<Vec<Option<Key>>> {
    let mut random = Pcg32::seed_from_u64(1);
    let mut places = vec![Try { state: start, sticky: Sticky::default(), keys: Vec::new() }];
    let (mut seen, mut queue) = (BTreeSet::new(), BinaryHeap::from([(Reverse(0), 0)]));
    for _ in 0..150_000 {
        let (Reverse(tries), index) = queue.pop()?;
        queue.push((Reverse(tries + 1), index));
        let mut attempt = places[index].clone();
        let (wait, presses) = (random.next_u32() % 4 / 3 * (random.next_u32() % 60), 12);
        for turn in 0..wait + presses {
            attempt.press(KEYS[random.next_u32() as usize % KEYS.len()].filter(|_| turn >= wait));
            let (state, guy) = (&attempt.state, attempt.state.guy());
            match state.status() {
                Status::Won => return Some(attempt.keys),
                Status::Dead => break,
                Status::Playing if guy.grounded || at_ladder(state) || guy.mode == Mode::BOUNCE => {
                    let near = state.of_kind("platform").find(|it| (it.position.x - guy.position.x).abs() < 12 * TILE);
                    let ride = near.map(|it| (it.position.x / (3 * TILE), it.moved.x.signum()));
                    if seen.insert((cell_of(guy.position).to_array(), attempt.sticky.held.across(), guy.grounded, ride))
                    {
                        queue.push((Reverse(0), places.len()));
                        places.push(attempt.clone());
                    }
                }
                Status::Playing => {}
            }
        }
    }
    None
}

#[test]
fn the_first_world_can_be_won_without_key_releases() {
    let campaign = Campaign::built_in(&crate::kinds::built_in()).unwrap();
    for course in campaign.levels.into_iter().filter(|course| course.world == 0) {
        let keys =
            find_keys(GameState::new(course.level.clone())).unwrap_or_else(|| panic!("no keys win {}", course.name));
        let app = App::for_level(Preferences::default(), LevelName::built_in(&course.key), course.level, None);
        let app = keys.into_iter().fold(app.handle(Input::ReportsKeyReleases(false)), |app, key| {
            let app = key.into_iter().flat_map(|key| [Input::Press(key), Input::Release(key)]).fold(app, App::handle);
            (0..PAUSE).fold(app, |app, _| app.step(1.0 / 60.0))
        });
        assert_eq!(app.screen_name(), "won", "{}", course.name);
    }
}
