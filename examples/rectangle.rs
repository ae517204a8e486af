//! The classic prototype on the bare engine: a white rectangle that runs and jumps in an empty room.

use boxhop::engine::{Color, Input, Key, Model, Picture, Rect, Viewport, play};
use boxhop::frontend::Window;
use boxhop::glam::{Vec2, vec2};

const SIZE: Vec2 = vec2(16.0, 32.0);
const RUN_SPEED: f32 = 180.0;
const JUMP_SPEED: f32 = 420.0;
const GRAVITY: f32 = 1200.0;

#[derive(Default)]
struct Guy {
    room: Vec2,
    previous: Vec2,
    position: Vec2,
    fall_speed: f32,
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
        let holds = |key| f32::from(self.held.contains(&key));
        let corner = self.room - SIZE;
        let on_floor = self.position.y >= corner.y;
        let fall_speed = if on_floor { -JUMP_SPEED * holds(Key::Up) } else { self.fall_speed + GRAVITY * delta_time };
        let velocity = vec2(RUN_SPEED * (holds(Key::Right) - holds(Key::Left)), fall_speed);
        let position = (self.position + velocity * delta_time).min(corner).max(Vec2::ZERO);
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
    play(&mut Window::open("rectangle")?, Guy::default()).map(drop)
}
