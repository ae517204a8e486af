//! A pointer that follows the mouse: an `Event` notices each move and starts a `Behaviour` that glides there.

use boxhop::engine::{Behaviour, Color, Event, Input, Model, Picture, Rect, Viewport, play};
use boxhop::frontend::Window;
use boxhop::glam::Vec2;

struct Pointer {
    mouse: Vec2,
    /// Where the pointer is at each tick after `path_start`.
    path: Behaviour<Vec2>,
    tick: u32,
    /// The tick at which `path` began.
    path_start: u32,
}

/// Returns a path from `from` to `to` that covers a fifth of the remaining distance in each tick.
fn glide(from: Vec2, to: Vec2) -> Behaviour<Vec2> {
    Behaviour::new(|age| 0.8_f32.powf(age as f32)).map(move |left_to_go| to.lerp(from, left_to_go))
}

impl Model for Pointer {
    fn handle(self, input: Input) -> Self {
        let Input::MouseMoved(mouse) = input else { return self };
        let here = self.path.at(self.tick - self.path_start);
        let moved = Event::changed(|&mouse: &Vec2| mouse).map(move |to| glide(here, to));
        match moved.between(&self.mouse, &mouse) {
            Some(path) => Self { mouse, path, path_start: self.tick, ..self },
            None => self,
        }
    }

    fn step(self, _: f32) -> Self {
        Self { tick: self.tick + 1, ..self }
    }

    fn view(&self, _: Viewport, _: f32) -> Picture {
        // The pointer pulses: it is large for half a second, and then small for half a second.
        let size = Behaviour::new(|_| 12.0).switch(30, Behaviour::new(|_| 8.0)).repeat(60);
        let (centre, size) = self.path.clone().zip(size).at(self.tick - self.path_start);
        let mut picture = Picture::new(Color::hex(0x14182b));
        picture.fill(Rect::around(centre, Vec2::splat(size)), Color::hex(0xffd166));
        picture
    }
}

fn main() -> std::io::Result<()> {
    let middle = Viewport::WINDOW.size / 2.0;
    let pointer = Pointer { mouse: middle, path: glide(middle, middle), tick: 0, path_start: 0 };
    play(&mut Window::open("pointer")?, pointer)?;
    Ok(())
}
