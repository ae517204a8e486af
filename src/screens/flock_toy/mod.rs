//! The flock toy: lead a flock around obstacles, and change the weights of its rules as it flies.

mod view;

use std::{collections::BTreeSet, num::NonZero};

use glam::{Vec2, vec2};

use crate::engine::{Effect, Input, Key, KeyboardLayout, Medium, Model, PadButton, Picture, Rect, Viewport};
use crate::show::flock::{Flock, Obstacle, Rules};

const SEED: u64 = 1;
/// How far the leader moves in one tick while a direction key is held.
const LEADER_SPEED: f32 = 4.0;
/// How far one key press moves the leader, in a terminal that does not report key releases.
const NUDGE_DISTANCE: f32 = 16.0;
const OBSTACLE_RADIUS: f32 = 20.0;
/// Placing one more obstacle than this removes the oldest.
const MAX_OBSTACLES: usize = 48;
/// How much one key press changes a weight.
const WEIGHT_STEP: f32 = 0.25;
const MAX_WEIGHT: f32 = 4.0;
/// Once this many boids have been moved for one frame, further ticks are skipped until the next frame. A flock that is
/// too large for the machine then slows down, but the toy stays responsive.
const MAX_BOID_MOVES_PER_FRAME: usize = 200_000;

/// The [`Model`] behind `boxhop flock`.
#[derive(Clone, Debug)]
pub struct FlockToy {
    /// It has no boids until the size of the screen is known.
    flock: Flock,
    /// The number of boids that was asked for, if any.
    boid_count: Option<usize>,
    /// The point that the flock follows.
    leader: Vec2,
    /// The leader moves by itself until the player takes control of it.
    is_on_autopilot: bool,
    keys_down: BTreeSet<Key>,
    layout: KeyboardLayout,
    reports_key_releases: bool,
    screen_area: Rect,
    ticks: u64,
    /// The toy quits when `ticks` reaches this.
    last_tick: u64,
    boid_moves_this_frame: usize,
}

impl FlockToy {
    /// Creates a toy that uses at most `threads` threads and quits after `last_tick`. If `boid_count` is `None`, it
    /// chooses a number that suits a window or a terminal. The boids appear when it gets its first [`Input::Resized`].
    pub fn new(boid_count: Option<usize>, threads: Option<NonZero<usize>>, last_tick: Option<NonZero<u64>>) -> Self {
        let mut flock = Flock::new(Rules::new(1.0, 1.0), []);
        flock.threads = threads;
        Self {
            flock,
            boid_count,
            leader: Vec2::ZERO,
            is_on_autopilot: true,
            keys_down: BTreeSet::new(),
            layout: KeyboardLayout::default(),
            reports_key_releases: true,
            screen_area: Rect::default(),
            ticks: 0,
            last_tick: last_tick.map_or(u64::MAX, NonZero::get),
            boid_moves_this_frame: 0,
        }
    }

    /// Returns the toy's flock.
    pub fn flock(&self) -> &Flock {
        &self.flock
    }

    /// Returns the number of ticks that the flock has flown.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Handles a key press that quits, places or clears obstacles, changes a weight, or steers the leader.
    fn press(&mut self, key: Key) {
        match key {
            Key::Escape | Key::Pad(PadButton::Start) => self.last_tick = self.ticks,
            Key::Mouse | Key::Space | Key::Enter | Key::Pad(PadButton::South) => self.toggle_obstacle(),
            _ if key == self.layout.key_labelled('c') || key == Key::Pad(PadButton::East) => {
                self.flock.obstacles.clear()
            }
            Key::Char(digit @ '1'..='6') | Key::Keypad(digit @ '1'..='6') => self.change_weight(digit),
            _ => {
                self.keys_down.insert(key);
                // A held key moves the leader in each tick. With no key releases nothing is held, so each press moves
                // it.
                self.steer_leader(if self.reports_key_releases { 0.0 } else { NUDGE_DISTANCE });
            }
        }
    }

    /// Lowers or raises one of the flock's weights. The digits 1 and 2 change separation, 3 and 4 cohesion, and 5 and 6
    /// alignment. An odd digit lowers the weight.
    fn change_weight(&mut self, digit: char) {
        let rules = &mut self.flock.rules;
        let weight = match digit {
            '1' | '2' => &mut rules.separation,
            '3' | '4' => &mut rules.cohesion,
            _ => &mut rules.alignment,
        };
        let change = if matches!(digit, '1' | '3' | '5') { -WEIGHT_STEP } else { WEIGHT_STEP };
        *weight = (*weight + change).clamp(0.0, MAX_WEIGHT);
    }

    /// Removes the obstacle that the leader is inside. If there is none, it places a new obstacle at the leader.
    fn toggle_obstacle(&mut self) {
        let obstacles = &mut self.flock.obstacles;
        if let Some(index) =
            obstacles.iter().rposition(|obstacle| obstacle.centre.distance(self.leader) < obstacle.radius)
        {
            obstacles.remove(index);
            return;
        }
        if obstacles.len() == MAX_OBSTACLES {
            obstacles.remove(0);
        }
        obstacles.push(Obstacle { centre: self.leader, radius: OBSTACLE_RADIUS });
    }

    /// Fits the flock's room to a new size of screen. The first call also creates the boids.
    fn resize(&mut self, viewport: Viewport) {
        self.screen_area = viewport.area();
        let room = room_within(self.screen_area);
        if self.flock.is_empty() {
            let default_count = if viewport.medium == Medium::Pixels { 4000 } else { 150 };
            let threads = self.flock.threads;
            self.flock = flock_for_following(room, self.boid_count.unwrap_or(default_count));
            self.flock.threads = threads;
            self.leader = self.screen_area.centre();
        }
        self.flock.room = Some(room);
    }

    /// Moves the leader by `distance` in the direction of the keys that are down. Holding any direction ends the
    /// autopilot.
    fn steer_leader(&mut self, distance: f32) {
        let one_if_down = |arrow, letter, button| {
            let is_down = [arrow, Key::Char(letter), Key::Pad(button)].iter().any(|key| self.keys_down.contains(key));
            if is_down { 1.0 } else { 0.0 }
        };
        let x = one_if_down(Key::Right, 'd', PadButton::Right) - one_if_down(Key::Left, 'a', PadButton::Left);
        let y = one_if_down(Key::Down, 's', PadButton::Down) - one_if_down(Key::Up, 'w', PadButton::Up);
        let direction = vec2(x, y).normalize_or_zero();
        if direction != Vec2::ZERO {
            self.is_on_autopilot = false;
        }
        self.leader = (self.leader + direction * distance).clamp(self.screen_area.min, self.screen_area.max);
    }

    /// Returns where the autopilot puts the leader at the current tick. It swings across and down the screen at two
    /// different rates, so its path seldom repeats.
    fn autopilot_position(&self) -> Vec2 {
        let swing = |ticks_per_radian: f64| (self.ticks as f64 / ticks_per_radian).sin() as f32;
        self.screen_area.centre() + self.screen_area.size() * vec2(0.3 * swing(190.0), 0.2 * swing(121.0))
    }
}

/// Returns the room in which the boids fly. It is a little smaller than the `screen`, so that they seldom leave the
/// picture.
fn room_within(screen: Rect) -> Rect {
    // The minimum is needed because a terminal can report a size of zero.
    Rect::around(screen.centre(), (screen.size() - 32.0).max(Vec2::splat(64.0)))
}

/// Creates `count` boids that are scattered over `room`, with rules that make them swirl around a leader.
fn flock_for_following(room: Rect, count: usize) -> Flock {
    let mut flock = Flock::scattered(room, count, SEED);
    // Around the leader they fill about a third of the room. A shorter sight keeps them at about 20 neighbours each.
    let sight = 0.6 * flock.rules.sight;
    let speed = (0.7 * sight.sqrt()).min(2.2);
    let orbit = 45.0 + 0.15 * (count as f32).sqrt();
    flock.rules = Rules { orbit, swirl: 0.5, ..Rules::new(sight, speed) };
    flock
}

impl Model for FlockToy {
    fn handle(mut self, input: Input) -> Self {
        self.layout.update(input);
        match input {
            Input::Press(key) => self.press(key),
            Input::Release(key) => {
                self.keys_down.remove(&key);
            }
            Input::Interrupted => self.keys_down.clear(),
            Input::MouseMoved(mouse) => {
                self.leader = mouse;
                self.is_on_autopilot = false;
            }
            Input::Resized(viewport) => self.resize(viewport),
            Input::ReportsKeyReleases(reports_releases) => self.reports_key_releases = reports_releases,
            _ => {}
        }
        self
    }

    /// Moves the leader and the flock by one tick. The tick is skipped if many boids have already been moved for this
    /// frame, so that a huge flock slows down and the toy stays responsive.
    fn step(mut self, _delta_time: f32) -> Self {
        if self.boid_moves_this_frame >= MAX_BOID_MOVES_PER_FRAME || self.ticks >= self.last_tick {
            return self;
        }
        self.boid_moves_this_frame += self.flock.len();
        self.ticks += 1;
        self.steer_leader(LEADER_SPEED);
        if self.is_on_autopilot {
            self.leader = self.autopilot_position();
        }
        self.flock.step(Some(self.leader));
        self
    }

    fn view(&self, viewport: Viewport, tick_fraction: f32) -> Picture {
        view::draw_toy(&self.flock, self.leader, viewport, tick_fraction)
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        // The game loop calls this once for each frame.
        self.boid_moves_this_frame = 0;
        if self.ticks >= self.last_tick { vec![Effect::Quit] } else { Vec::new() }
    }
}
