//! After a touch, the guy comes back here when he dies.

use crate::engine::Rect;
use crate::rules::{Aid, Axis, Cue, Entity, Kind, Mail, Mode, Part, Passing, Pen, Scene, TILE};

const RAISED: Mode = Mode::new("raised");

pub fn kind() -> Kind {
    Kind::new("checkpoint", &["height"], |place| {
        let mut area = place.area();
        // A tall one can't be jumped over. It ends at a roof, so that the floor above doesn't count.
        let extra = (place.length("height", 1.0, 1.0..=64.0)? - area.size().y).max(0);
        area.min.y += place.terrain.sweep(area, Axis::Y, -extra, Passing::Nothing);
        let (guy, cell) = (place.terrain.lifted_out_of_slopes(area.standing(place.guy.size)), area.standing_cell());
        let note = if !place.terrain.is_free(guy) {
            Some(format!("the guy doesn't fit at the checkpoint at {cell}, so he respawns at the nearest free place"))
        } else {
            let is_deadly = place.terrain.kills(guy);
            is_deadly.then(|| format!("the checkpoint at {cell} is on spikes, so he respawns at the one before it"))
        };
        Ok(Part::new(Entity::new(area), update, draw)
            .asleep()
            .bystander()
            .aid(Aid::Checkpoint)
            .harmless()
            .meets_only_the_guy()
            .outlasts_death(|_| true)
            .cue_on(RAISED, Cue::Checkpoint)
            .glow(|checkpoint| (3 * TILE + checkpoint.size.y) / 2)
            .note(note))
    })
}

fn update(checkpoint: Entity, scene: &mut Scene) -> Entity {
    if !scene.guy_touches(checkpoint.body()) {
        return checkpoint;
    }
    scene.post_to_guy(Mail::respawn(checkpoint.body().feet()));
    checkpoint.keep(RAISED, scene.now())
}

/// A flag that runs up its pole, and is bright while it is the one that counts.
fn draw(checkpoint: &Entity, pen: &mut Pen) {
    let (body, palette) = (pen.body(checkpoint), pen.palette);
    let (x, foot) = (body.centre().x - 3.0, body.max.y);
    let raised = if checkpoint.mode == RAISED { (pen.age(checkpoint.since) * 5.0).min(1.0) } else { 0.0 };
    let counts = checkpoint.mode == RAISED && pen.state.respawn() == checkpoint.body().feet();
    let color = if counts { palette.accent } else { palette.guy.mix(palette.sky, 0.45) };
    pen.fill(Rect::new(x - 1.0, foot - 22.0, 2.0, 22.0), palette.guy.mix(palette.sky, 0.25));
    // Motes show how high a tall one reaches.
    for mote in 2..(body.size().y / 12.0).ceil() as u32 {
        let height = (12.0 * (mote as f32 + (pen.clock() * 0.8).fract())).min(body.size().y);
        pen.fill(Rect::new(x - 0.5, foot - height, 1.0, 2.0), color.faded(0.45));
    }
    for strip in 0..3 {
        let strip = strip as f32;
        let wave = raised * (pen.clock() * 7.0 - strip).sin() * strip * 0.6;
        pen.fill(
            Rect::new(x + 1.0 + 3.0 * strip, foot - 9.0 - 12.0 * raised + strip + wave, 3.0, 7.0 - 2.0 * strip),
            color,
        );
    }
}
