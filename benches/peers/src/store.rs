//! Times entity-component stores at adding each entity's velocity to its position. Each other library is timed both
//! with a `for` loop and with `for_each`, and its faster time is reported.

use std::hint::black_box;

use bevy_ecs::component::Component;
use boxhop::engine::ecs;
use boxhop::glam::{Vec2, vec2};

use crate::race;

const ENTITIES: usize = 10_000;

#[derive(Clone, Copy, Component)]
struct Position(Vec2);
#[derive(Clone, Copy, Component)]
struct Velocity(Vec2);
impl ecs::Component for Position {}
impl ecs::Component for Velocity {}

/// Generates the components of the entities that every store is filled with.
fn entities() -> impl Iterator<Item = (Position, Velocity)> {
    (0..ENTITIES).map(|number| (Position(vec2(number as f32, 0.0)), Velocity(vec2(1.0, 0.5))))
}

/// Times boxhop, hecs, bevy_ecs and two plain vectors on the same work, and prints a table.
pub fn compare() {
    let mut ours = ecs::World::default();
    for entity in entities() {
        ours.spawn(entity);
    }
    let mut hecs_for = hecs::World::from_iter(entities());
    let mut hecs_each = hecs::World::from_iter(entities());
    let new_bevy_world = || {
        let mut world = bevy_ecs::world::World::new();
        world.spawn_batch(entities());
        (world.query::<(&mut Position, &Velocity)>(), world)
    };
    let mut bevy_for = new_bevy_world();
    let mut bevy_each = new_bevy_world();
    let (mut positions, velocities): (Vec<_>, Vec<_>) = entities().unzip();

    let times = race(
        &mut [
            &mut || black_box(&mut ours).cmap(|(Position(at), Velocity(velocity))| Position(at + velocity)),
            &mut || {
                for (at, velocity) in black_box(&mut hecs_for).query_mut::<(&mut Position, &Velocity)>() {
                    at.0 += velocity.0;
                }
            },
            &mut || {
                let query = black_box(&mut hecs_each).query_mut::<(&mut Position, &Velocity)>();
                query.into_iter().for_each(|(at, velocity)| at.0 += velocity.0);
            },
            &mut || {
                let (query, world) = black_box(&mut bevy_for);
                for (mut at, velocity) in query.iter_mut(world) {
                    at.0 += velocity.0;
                }
            },
            &mut || {
                let (query, world) = black_box(&mut bevy_each);
                query.iter_mut(world).for_each(|(mut at, velocity)| at.0 += velocity.0);
            },
            &mut || black_box(&mut positions).iter_mut().zip(&velocities).for_each(|(at, velocity)| at.0 += velocity.0),
        ],
        100,
        100,
    );
    assert!(ours.iter().map(|Position(at)| at).eq(positions.iter().map(|at| at.0)), "cmap gave different positions");

    println!("| moving 10,000 entities | ns each | times boxhop's |\n| --- | --- | --- |");
    for (name, time) in [
        ("boxhop's `cmap`", times[0]),
        ("hecs", times[1].min(times[2])),
        ("bevy_ecs", times[3].min(times[4])),
        ("two bare `Vec`s", times[5]),
    ] {
        println!("| {name} | {:.2} | {:.2} |", time * 1e9 / ENTITIES as f64, time / times[0]);
    }
}
