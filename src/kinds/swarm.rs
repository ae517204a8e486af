//! A cloud that wakes when the guy comes near, and hunts him through walls. Its touch kills.
//!
//! For the rules it is one box. The boids are only drawn round it.

use glam::{I64Vec2, IVec2};

use super::flock::fly;
use crate::rules::{Aid, Entity, FlockLook, Horizon, Kind, Mail, Mode, Part, Pen, Scene, TILE};

const HUNT: Mode = Mode::new("hunt");

pub fn kind() -> Kind {
    Kind::new("swarm", &["count", "speed", "range", "leash"], |place| {
        let boids = place.number("count", 160.0, 1.0..=2000.0)? as u32;
        let speed = place.speed("speed", 6.0)?;
        let range = IVec2::splat(place.length("range", 8.0, 0.0..=1000.0)?);
        let leash = place.value("leash").map(|_| place.length("leash", 12.0, 2.0..=1000.0)).transpose()?;
        let update = move |swarm: Entity, scene: &mut Scene| {
            if scene.guy_meets(&swarm) {
                scene.post_to_guy(Mail::HURT);
            }
            match swarm.mode {
                HUNT if scene.guy().is_playing() => {
                    let guy = scene.guy().body().centre();
                    let away = I64Vec2::from(guy - swarm.body().centre()).length_squared().isqrt();
                    let hurry = leash.map_or(0, |leash| ((away - i64::from(leash)) / 8).clamp(0, TILE.into()) as i32);
                    fly(swarm, guy, speed + hurry)
                }
                Mode::IDLE if scene.guy_touches(swarm.body().grown(range)) && scene.is_in_view(swarm.body()) => {
                    swarm.begin(HUNT, scene.now())
                }
                _ => swarm,
            }
        };
        Ok(Part::new(place.floating([1.25, 1.25]), update, draw)
            .aid(Aid::Nothing)
            .meets_only_the_guy()
            .mode_horizon(|_| Horizon::Until(0))
            .glow(|_| 3 * TILE)
            .flock(FlockLook { boids, radius: 3 * TILE / 2, hostile: true }))
    })
}

/// A faint heart, so that the player can tell which part kills.
fn draw(swarm: &Entity, pen: &mut Pen) {
    let beat = (pen.clock() * 9.0).sin() * 1.5;
    for shrunk in [0.0, 3.0, 6.0] {
        pen.fill(pen.body(swarm).grown(beat - shrunk), pen.palette.danger.faded(0.22));
    }
}
