//! Boids on the entity-component store: separation, cohesion and alignment as three short systems.
//!
//! Each boid looks at every other, which is fine for a few hundred. `boxhop::show::flock` is much faster.

use boxhop::engine::ecs::{Component, World};
use boxhop::engine::{Color, Input, Model, Picture, Rect, Viewport, play};
use boxhop::frontend::Window;
use boxhop::glam::Vec2;

const ROOM: Vec2 = Viewport::WINDOW.size;
const SPEED: f32 = 2.0;

#[derive(Clone)]
struct Position(Vec2);
#[derive(Clone)]
struct Velocity(Vec2);
impl Component for Position {}
impl Component for Velocity {}

/// Averages `measure` over the other boids within `radius` of `here`. It is given the offset to each boid, and that
/// boid's velocity.
fn mean_near(world: &World, here: Vec2, radius: f32, measure: impl Fn(Vec2, Vec2) -> Vec2) -> Vec2 {
    let values = world.collect(|(Position(there), Velocity(velocity))| {
        (there != here && there.distance(here) < radius).then(|| measure(there - here, velocity))
    });
    values.iter().sum::<Vec2>() / values.len().max(1) as f32
}

/// Steers a boid away from neighbours that are very close.
fn separation(world: &World, (Position(here), Velocity(velocity)): (Position, Velocity)) -> Velocity {
    Velocity(velocity - 0.3 * mean_near(world, here, 10.0, |offset, _| offset.normalize_or_zero()))
}

/// Steers a boid toward the centre of its neighbours.
fn cohesion(world: &World, (Position(here), Velocity(velocity)): (Position, Velocity)) -> Velocity {
    Velocity(velocity + 0.005 * mean_near(world, here, 40.0, |offset, _| offset))
}

/// Turns a boid toward its neighbours' mean direction.
fn alignment(world: &World, (Position(here), Velocity(velocity)): (Position, Velocity)) -> Velocity {
    Velocity(velocity + 0.08 * mean_near(world, here, 25.0, |_, theirs| theirs - velocity))
}

/// The whole program's state: a world with one entity for each boid.
struct Boids(World);

impl Model for Boids {
    fn handle(self, _: Input) -> Self {
        self
    }

    fn step(self, _: f32) -> Self {
        let Self(mut world) = self;
        world.cmap_with(separation);
        world.cmap_with(cohesion);
        world.cmap_with(alignment);
        // Every boid flies at the same speed, and wraps around at the edges of the window.
        world.cmap(|Velocity(velocity)| Velocity(velocity.normalize_or(Vec2::X) * SPEED));
        world.cmap(|(Position(here), Velocity(velocity))| Position((here + velocity).rem_euclid(ROOM)));
        Self(world)
    }

    fn view(&self, _: Viewport, fraction: f32) -> Picture {
        self.0.fold_draw(Picture::new(Color::hex(0x14182b)), |picture, (Position(here), Velocity(velocity))| {
            picture.fill(Rect::around(here + velocity * fraction, Vec2::splat(3.0)), Color::hex(0xffd166));
        })
    }
}

fn main() -> std::io::Result<()> {
    let mut world = World::default();
    // The boids start on a spiral, each flying around its centre.
    for number in 0..300 {
        let outward = Vec2::from_angle(number as f32 * 2.4);
        world.spawn((Position(ROOM / 2.0 + outward * 10.0 * (number as f32).sqrt()), Velocity(outward.perp())));
    }
    play(&mut Window::open("boids")?, Boids(world))?;
    Ok(())
}
