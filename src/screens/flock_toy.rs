//! The flock toy: lead a flock round obstacles, and change its weights as it flies.

mod view;

use std::{collections::BTreeSet, num::NonZero};

use glam::{Vec2, vec2};

use crate::engine::{Effect, Input, Key, Medium, Model, PadButton, Picture, Rect, Viewport};
use crate::show::flock::{Flock, Obstacle, Rules};

const SEED: u64 = 1;
const LEADER_SPEED: f32 = 4.0;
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
    flock: Flock,
    leader: Vec2,
    /// Until the player takes over, the leader tours the room.
    touring: bool,
    held: BTreeSet<Key>,
    area: Rect,
    ticks: u64,
    moves_in_this_frame: usize,
    quit: bool,
}

impl FlockToy {
    /// A flock that fills `viewport`. With no count, it is as large as looks good there.
    pub fn new(viewport: Viewport, count: Option<usize>, threads: Option<NonZero<usize>>) -> Self {
        let area = viewport.area();
        let count = count.unwrap_or(match viewport.medium {
            Medium::Pixels => 4000,
            Medium::Blocks => 300,
            Medium::Glyphs => 150,
        });
        let mut flock = Flock::scattered(room(area), count, SEED);
        // Gathered round the leader they fill about a third of the room, and so have about 20 neighbours again.
        let sight = 0.6 * flock.rules.sight;
        let orbit = 45.0 + 0.15 * (count as f32).sqrt();
        flock.rules = Rules { orbit, swirl: 0.5, ..Rules::new(sight, (0.7 * sight.sqrt()).min(2.2)) };
        flock.threads = threads;
        Self {
            flock,
            leader: area.centre(),
            touring: true,
            held: BTreeSet::new(),
            area,
            ticks: 0,
            moves_in_this_frame: 0,
            quit: false,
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
            Key::Escape | Key::Pad(PadButton::Start) => self.quit = true,
            Key::Mouse | Key::Space | Key::Enter | Key::Pad(PadButton::South) => self.toggle_obstacle(),
            Key::Char('c') | Key::Pad(PadButton::East) => self.flock.obstacles.clear(),
            Key::Char(digit @ '1'..='6') => {
                let Rules { separation, cohesion, alignment, .. } = &mut self.flock.rules;
                let index = digit as usize - '1' as usize;
                let weight = &mut [separation, cohesion, alignment][index / 2];
                **weight = (**weight + [-WEIGHT_STEP, WEIGHT_STEP][index % 2]).clamp(0.0, MOST_WEIGHT);
            }
            _ => _ = self.held.insert(key),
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

    fn steering(&self) -> Vec2 {
        let holds = |key, letter, button| {
            f32::from([key, Key::Char(letter), Key::Pad(button)].iter().any(|key| self.held.contains(key)))
        };
        let across = holds(Key::Right, 'd', PadButton::Right) - holds(Key::Left, 'a', PadButton::Left);
        let down = holds(Key::Down, 's', PadButton::Down) - holds(Key::Up, 'w', PadButton::Up);
        vec2(across, down).normalize_or_zero()
    }
}

/// Boids turn back a little way in from the edges, so that they seldom leave the picture.
fn room(area: Rect) -> Rect {
    // A terminal can say that it has no size.
    Rect::around(area.centre(), (area.size() - 32.0).max(Vec2::splat(64.0)))
}

impl Model for FlockToy {
    fn handle(mut self, input: Input) -> Self {
        match input {
            Input::Press(key) => self.press(key),
            Input::Release(key) => _ = self.held.remove(&key),
            Input::Interrupted => self.held.clear(),
            Input::MouseMoved(mouse) => (self.leader, self.touring) = (mouse, false),
            Input::Resized(viewport) => (self.area, self.flock.room) = (viewport.area(), Some(room(viewport.area()))),
            _ => {}
        }
        self
    }

    fn step(mut self, _: f32) -> Self {
        if self.moves_in_this_frame >= MOST_MOVES_IN_A_FRAME {
            return self;
        }
        self.moves_in_this_frame += self.flock.len();
        self.ticks += 1;
        self.touring &= self.steering() == Vec2::ZERO;
        self.leader = if self.touring {
            let swing = |period: f64| (self.ticks as f64 / period).sin() as f32;
            self.area.centre() + self.area.size() * vec2(0.3 * swing(190.0), 0.2 * swing(121.0))
        } else {
            (self.leader + self.steering() * LEADER_SPEED).clamp(self.area.min, self.area.max)
        };
        self.flock.step(Some(self.leader));
        self
    }

    fn view(&self, viewport: Viewport, fraction: f32) -> Picture {
        view::toy(&self.flock, self.leader, viewport, fraction)
    }

    fn take_effects(&mut self) -> Vec<Effect> {
        self.moves_in_this_frame = 0;
        Vec::from_iter(std::mem::take(&mut self.quit).then_some(Effect::Quit))
    }
}
