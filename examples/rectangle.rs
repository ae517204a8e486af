//! The smallest game on the bare engine: a white rectangle that runs and jumps in an empty room, by the arrow keys.

use boxhop::engine::{Color, Input, Key, Model, Picture, Rect, Viewport, play};
use boxhop::frontend::Window;
use boxhop::glam::{Vec2, vec2};

// Lengths are in the picture's units, and times are in seconds.
const SIZE: Vec2 = vec2(16.0, 32.0);
const RUN_SPEED: f32 = 180.0;
const JUMP_SPEED: f32 = 420.0;
const GRAVITY: f32 = 1200.0;

#[derive(Default)]
struct Guy {
    /// The size of the window.
    room: Vec2,
    /// The position one tick ago. `view` draws between this and `position`, so that movement is smooth.
    previous: Vec2,
    /// The top left corner.
    position: Vec2,
    fall_speed: f32,
    /// The keys that are down.
    held: Vec<Key>,
}

impl Model for Guy {
    fn handle(mut self, input: Input) -> Self {
        match input {
            Input::Press(key) => self.held.push(key),
            Input::Release(key) => self.held.retain(|&held| held != key),
            Input::Resized(viewport) => self.room = viewport.size,
            _ => {}
        }
        self
    }

    fn step(self, delta_time: f32) -> Self {
        let is_held = |key| self.held.contains(&key);
        let furthest_position = self.room - SIZE;
        let on_floor = self.position.y >= furthest_position.y;
        let fall_speed = if !on_floor {
            self.fall_speed + GRAVITY * delta_time
        } else if is_held(Key::Up) {
            -JUMP_SPEED
        } else {
            0.0
        };
        let direction = f32::from(is_held(Key::Right)) - f32::from(is_held(Key::Left));
        let velocity = vec2(RUN_SPEED * direction, fall_speed);
        let position = (self.position + velocity * delta_time).min(furthest_position).max(Vec2::ZERO);
        Self { previous: self.position, position, fall_speed, ..self }
    }

    fn view(&self, _: Viewport, fraction: f32) -> Picture {
        let corner = self.previous.lerp(self.position, fraction);
        let mut picture = Picture::new(Color::BLACK);
        picture.fill(Rect { min: corner, max: corner + SIZE }, Color::WHITE);
        picture
    }
}

fn main() -> std::io::Result<()> {
    play(&mut Window::open("rectangle")?, Guy::default())?;
    Ok(())
}
