//! Does the same work as `love/main.lua`: draws 10,000 rectangles of 8 x 8 pixels, in 256 colours, moved once a frame.

use boxhop::engine::ecs::{Component, World};
use boxhop::engine::{Color, Effect, Frontend, Picture, Rect, Viewport};
use boxhop::frontend::Window;
use boxhop::glam::{Vec2, vec2};

const ROOM: Vec2 = Viewport::WINDOW.size;

#[derive(Clone)]
struct Position(Vec2);
#[derive(Clone)]
struct Velocity(Vec2);
#[derive(Clone)]
struct Paint(Color);
impl Component for Position {}
impl Component for Velocity {}
impl Component for Paint {}

fn main() -> std::io::Result<()> {
    let mut world = World::default();
    for number in 1..=10_000_u32 {
        let at = vec2((number * 7919 % 1280) as f32, (number * 104_729 % 719) as f32) / 2.0;
        let color = Color([(number * 7) as u8, (number * 13) as u8, (number * 29) as u8, u8::MAX]);
        world.spawn((Position(at), Velocity(Vec2::from_angle(number as f32)), Paint(color)));
    }
    let mut window = Window::open("rectangles")?;
    window.perform(&Effect::FrameCap(Some(0)));
    for frame in 0.. {
        window.poll();
        world.cmap(|(Position(at), Velocity(velocity))| Position((at + velocity).rem_euclid(ROOM)));
        window.draw(&world.fold_draw(Picture::new(Color::BLACK), |picture, (Position(at), Paint(color))| {
            picture.fill(Rect::new(at.x, at.y, 4.0, 4.0), color);
        }))?;
        if frame % 200 == 0 {
            println!("{frame}");
        }
    }
    Ok(())
}
