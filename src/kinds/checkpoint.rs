//! A checkpoint: once the player has touched it, they come back there after a death.

use glam::IVec2;

use crate::engine::Rect;
use crate::rules::{
    Aid, Area, Axis, Cue, Entity, Kind, Mail, Mode, Part, Passing, Pen, Placement, Problem, Scene, TILE,
};

/// The mode of a checkpoint that has been touched.
const RAISED: Mode = Mode::new("raised");

/// A warning that the player won't respawn exactly at a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckpointNote {
    /// The player's body doesn't fit there.
    NoRoom {
        /// The checkpoint's cell.
        cell: IVec2,
    },
    /// The player would die there.
    OnSpikes {
        /// The checkpoint's cell.
        cell: IVec2,
    },
}

/// Returns the `checkpoint` kind.
pub fn kind() -> Kind {
    Kind::new("checkpoint", &["height"], build_checkpoint)
        .describe("The player comes back here after a death.")
        .help("height", "How high it reaches, unless a roof is lower. A tall checkpoint can't be jumped over.")
}

/// Builds one checkpoint, stretched upward to its `height`. The `Part` holds its update, its drawing, and its promises
/// to the level checker.
fn build_checkpoint(place: &Placement) -> Result<Part, Problem> {
    let mut area = place.area();
    let extra_height = (place.length("height", 1.0, 1.0..=64.0)? - area.size().y).max(0);
    // It stops at a roof, so that a player on the floor above doesn't touch it.
    area.min.y += place.terrain.sweep(area, Axis::Y, -extra_height, Passing::Nothing);
    Ok(Part::new(Entity::new(area), update_checkpoint, draw_checkpoint)
        .asleep()
        .bystander()
        .aid(Aid::Checkpoint)
        .harmless()
        .meets_only_the_guy()
        .outlasts_death(|_| true)
        .cue_on(RAISED, Cue::Checkpoint)
        .glow(|checkpoint| (3 * TILE + checkpoint.size.y) / 2)
        .note(find_respawn_flaw(place, area)))
}

/// Returns a warning if a player who stood at the bottom of the checkpoint's `area` wouldn't fit, or would be killed.
fn find_respawn_flaw(place: &Placement, area: Area) -> Option<CheckpointNote> {
    let body = place.terrain.lifted_out_of_slopes(area.standing(place.guy.size));
    let cell = area.standing_cell();
    if !place.terrain.is_free(body) {
        Some(CheckpointNote::NoRoom { cell })
    } else if place.terrain.kills(body) {
        Some(CheckpointNote::OnSpikes { cell })
    } else {
        None
    }
}

/// Steps a checkpoint by one tick. A touch raises its flag, and makes it the place where the player respawns.
fn update_checkpoint(checkpoint: Entity, scene: &mut Scene) -> Entity {
    if !scene.guy_touches(checkpoint.body()) {
        return checkpoint;
    }
    scene.post_to_guy(Mail::respawn(checkpoint.body().feet()));
    checkpoint.keep(RAISED, scene.now())
}

/// Draws a checkpoint as a flag that runs up its pole when touched. The flag is bright while the player would respawn there.
fn draw_checkpoint(checkpoint: &Entity, pen: &mut Pen) {
    let body = pen.body(checkpoint);
    let palette = pen.palette;
    let pole_x = body.centre().x - 3.0;
    let ground_y = body.max.y;
    let is_current = checkpoint.mode == RAISED && pen.state.respawn() == checkpoint.body().feet();
    let color = if is_current { palette.accent } else { palette.guy.mix(palette.sky, 0.45) };
    pen.fill(Rect::new(pole_x - 1.0, ground_y - 22.0, 2.0, 22.0), palette.guy.mix(palette.sky, 0.25));

    // Specks rise above the pole, to show how high a tall checkpoint reaches.
    for speck in 2..(body.size().y / 12.0).ceil() as u32 {
        let height = (12.0 * (speck as f32 + (pen.clock() * 0.8).fract())).min(body.size().y);
        pen.fill(Rect::new(pole_x - 0.5, ground_y - height, 1.0, 2.0), color.faded(0.45));
    }

    // The flag is three upright strips, each shorter than the last. They wave once it is raised.
    let raised_fraction = if checkpoint.mode == RAISED { (pen.age(checkpoint.since) * 5.0).min(1.0) } else { 0.0 };
    for strip in [0.0, 1.0, 2.0] {
        let wave = raised_fraction * (pen.clock() * 7.0 - strip).sin() * strip * 0.6;
        let top = ground_y - 9.0 - 12.0 * raised_fraction + strip + wave;
        pen.fill(Rect::new(pole_x + 1.0 + 3.0 * strip, top, 3.0, 7.0 - 2.0 * strip), color);
    }
}
