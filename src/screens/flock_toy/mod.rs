//! The flock toy: lead a flock round obstacles, and change its weights as it flies.

mod view;

use std::{collections::BTreeSet, num::NonZero};

use glam::{Vec2, vec2};

use crate::engine::{Effect, Input, Key, KeyboardLayout, Medium, Model, PadButton, Picture, Rect, Viewport};
use crate::show::flock::{Flock, Obstacle, Rules};

const SEED: u64 = 1;
const LEADER_SPEED: f32 = 4.0;
/// How far a press moves the leader in a terminal that can't tell when a key is let go.
const NUDGE: f32 = 16.0;
const OBSTACLE_RADIUS: f32 = 20.0;
/// One more takes the place of the oldest.
const MOST_OBSTACLES: usize = 48;
const WEIGHT_STEP: f32 = 0.25;
const MOST_WEIGHT: f32 = 4.0;
/// A flock that has moved this many boids since the last frame stops catching up, and so slows down but stays in hand.
const MOST_MOVES_IN_A_FRAME: usize = 200_000;

/// The model behind `boxhop flock`.
#[derive(Clone, Debug)]
pub struct FlockToy {
    /// Empty until the viewport is known.
    flock: Flock,
    count: Option<usize>,
    leader: Vec2,
    /// Until the player takes over, the leader tours the room.
    touring: bool,
    held: BTreeSet<Key>,
    layout: KeyboardLayout,
    keys_have_releases: bool,
    area: Rect,
    ticks: u64,
    last_tick: u64,
    moves_in_this_frame: usize,
}

impl FlockToy {
    /// A toy of `count` boids, or as many as suit the medium, that uses at most `threads` and quits after `last_tick`.
    /// The boids appear with the first [`Input::Resized`].
    pub fn new(count: Option<usize>, threads: Option<NonZero<usize>>, last_tick: Option<NonZero<u64>>) -> Self {
        let mut flock = Flock::new(Rules::new(1.0, 1.0), []);
        flock.threads = threads;
        Self {
            flock,
            count,
            leader: Vec2::ZERO,
            touring: true,
            held: BTreeSet::new(),
            layout: KeyboardLayout::default(),
            keys_have_releases: true,
            area: Rect::default(),
            ticks: 0,
            last_tick: last_tick.map_or(u64::MAX, NonZero::get),
            moves_in_this_frame: 0,
        }
    }

    /// The flock as it is now.
    pub fn flock(&self) -> &Flock {
        &self.flock
    }

    /// Steps taken so far.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    fn press(&mut self, key: Key) {
        match key {
            Key::Escape | Key::Pad(PadButton::Start) => self.last_tick = self.ticks,
            Key::Mouse | Key::Space | Key::Enter | Key::Pad(PadButton::South) => self.toggle_obstacle(),
            _ if [self.layout.key_labelled('c'), Key::Pad(PadButton::East)].contains(&key) => {
                self.flock.obstacles.clear()
            }
            Key::Char(digit @ '1'..='6') | Key::Keypad(digit @ '1'..='6') => {
                let Rules { separation, cohesion, alignment, .. } = &mut self.flock.rules;
                let index = digit as usize - '1' as usize;
                let weight = &mut [separation, cohesion, alignment][index / 2];
                **weight = (**weight + [-WEIGHT_STEP, WEIGHT_STEP][index % 2]).clamp(0.0, MOST_WEIGHT);
            }
            _ => {
                self.held.insert(key);
                self.steer(if self.keys_have_releases { 0.0 } else { NUDGE });
            }
        }
    }

    fn toggle_obstacle(&mut self) {
        let obstacles = &mut self.flock.obstacles;
        if let Some(index) = obstacles.iter().rposition(|it| it.centre.distance(self.leader) < it.radius) {
            obstacles.remove(index);
            return;
        }
        if obstacles.len() == MOST_OBSTACLES {
            obstacles.remove(0);
        }
        obstacles.push(Obstacle { centre: self.leader, radius: OBSTACLE_RADIUS });
    }

    fn fit(&mut self, viewport: Viewport) {
        self.area = viewport.area();
        if self.flock.is_empty() {
            let count = self.count.unwrap_or(match viewport.medium {
                Medium::Pixels => 4000,
                Medium::Blocks | Medium::Glyphs => 150,
            });
            let threads = self.flock.threads;
            self.flock = Flock::scattered(room(self.area), count, SEED);
            // Gathered round the leader they fill about a third of the room, and so have about 20 neighbours again.
            let sight = 0.6 * self.flock.rules.sight;
            let orbit = 45.0 + 0.15 * (count as f32).sqrt();
            self.flock.rules = Rules { orbit, swirl: 0.5, ..Rules::new(sight, (0.7 * sight.sqrt()).min(2.2)) };
            (self.flock.threads, self.leader) = (threads, self.area.centre());
        }
        self.flock.room = Some(room(self.area));
    }

    /// Moves the leader `distance` the way of the keys that are down.
    fn steer(&mut self, distance: f32) {
        let holds = |key, letter, button| {
            f32::from([key, Key::Char(letter), Key::Pad(button)].iter().any(|key| self.held.contains(key)))
        };
        let across = holds(Key::Right, 'd', PadButton::Right) - holds(Key::Left, 'a', PadButton::Left);
        let down = holds(Key::Down, 's', PadButton::Down) - holds(Key::Up, 'w', PadButton::Up);
        let way = vec2(across, down).normalize_or_zero();
        self.touring &= way == Vec2::ZERO;
        self.leader = (self.leader + way * distance).clamp(self.area.min, self.area.max);
    }
}

/// Boids turn back a little way in from the edges, so that they seldom leave the picture.
fn room(area: Rect) -> Rect {
    // A terminal can say that it has no size.
    Rect::around(area.centre(), (area.size() - 32.0).max(Vec2::splat(64.0)))
}

impl Model for FlockToy {
    fn handle(mut self, input: Input) -> Self {
        self.layout.update(input);
        match input {
            Input::Press(key) => self.press(key),
            Input::Release(key) => _ = self.held.remove(&key),
            Input::Interrupted => self.held.clear(),
            Input::MouseMoved(mouse) => (self.leader, self.touring) = (mouse, false),
            Input::Resized(viewport) => self.fit(viewport),
            Input::ReportsKeyReleases(has_them) => self.keys_have_releases = has_them,
            _ => {}
        }
        self
    }

    fn step(mut self, _: f32) -> Self {
        if self.moves_in_this_frame >= MOST_MOVES_IN_A_FRAME || self.ticks >= self.last_tick {
            return self;
        }
        self.moves_in_this_frame += self.flock.len();
        self.ticks += 1;
        self.steer(LEADER_SPEED);
        if self.touring {
            let swing = |period: f64| (self.ticks as f64 / period).sin() as f32;
            self.leader = self.area.centre() + self.area.size() * vec2(0.3 * swing(190.0), 0.2 * swing(121.0));
        }
        self.flock.step(Some(self.leader));
        self
    }

    fn view(&self, viewport: Viewport, fraction: f32) -> Picture {
        view::toy(&self.flock, self.leader, viewport, fraction)
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        self.moves_in_this_frame = 0;
        Vec::from_iter((self.ticks >= self.last_tick).then_some(Effect::Quit))
    }
}
