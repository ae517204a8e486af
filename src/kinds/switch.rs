//! A switch: a pressure plate that acts as a key once the player or a crate is on it. A `held` switch acts as a key only
//! for as long as something stays on it.

use glam::vec2;

use super::icon;
use super::tag::Tag;
use crate::engine::Rect;
use crate::rules::{
    Aid, Burst, Cue, Entity, Horizon, Kind, Mode, Note, Part, Pen, Placement, Plate, Problem, Range, Scene, TILE,
};

/// The mode of a held switch that has been released. A pressed switch is in [`Mode::TAKEN`].
const RELEASED: Mode = Mode::new("up");
const PRESS: Cue =
    Cue::new("press", &[Note::hiss(3000, 1500, 25), Note::sine(440, 440, 70), Note::sine(660, 660, 110).after(60)])
        .with(Burst::dust(4, 10));
const RELEASE: Cue = Cue::new("release", &[Note::sine(660, 660, 60), Note::sine(440, 440, 90).after(50)]);

/// Returns the `switch` kind.
pub fn kind() -> Kind {
    Kind::new("switch", &["tag", "held"], build_switch)
        .describe("Opens the doors, and starts the platforms and saws, that have the same tag.")
        .help("tag", "The tag of the doors, platforms and saws that it triggers.")
        .help("held", "Whether it is on only while the player or a crate is on it.")
}

/// Builds a switch, a pressure plate that triggers the doors, platforms and saws with the same tag. A `held` switch is
/// on only while something is on it. Any other stays pressed, even after a death.
fn build_switch(place: &Placement) -> Result<Part, Problem> {
    let tag = Tag::read(place)?;
    let must_be_held = place.flag("held", false)?;
    let switch = place.standing([0.875, 0.25]);
    let tag_name = tag.name.clone();
    let update = move |switch: Entity, scene: &mut Scene| update_switch(switch, must_be_held, scene);
    let part = Part::new(switch, update, move |switch, pen| draw_switch(switch, &tag, must_be_held, pen))
        .tag(tag_name)
        .range(Range::Within(switch.body()))
        .aid(Aid::Nothing)
        .harmless()
        .meets_only_the_guy()
        .mode_horizon(|_| Horizon::Until(0))
        .cue_on(Mode::TAKEN, PRESS)
        .cue_on(RELEASED, RELEASE)
        .glow(|_| 3 * TILE / 2);
    Ok(if must_be_held { part.plate(Plate::Held) } else { part.plate(Plate::Latched).outlasts_death(|_| true) })
}

/// Steps a switch by one tick. The player or an unbroken crate presses it. With nothing on it, it is released only if it
/// `must_be_held`.
#[inline]
fn update_switch(switch: Entity, must_be_held: bool, scene: &mut Scene) -> Entity {
    let is_pressed =
        scene.guy_touches(switch.body()) || scene.loose_in(switch.body()).any(|load| load.mode != Mode::DEAD);
    if is_pressed {
        switch.keep(Mode::TAKEN, scene.now())
    } else if must_be_held && switch.mode == Mode::TAKEN {
        switch.begin(RELEASED, scene.now())
    } else {
        switch
    }
}

/// Draws a switch as a tall button or, if it must be held, as a flat plate under the outline of a crate. An arrow points
/// at it until it is pressed, and then it glows.
fn draw_switch(switch: &Entity, tag: &Tag, must_be_held: bool, pen: &mut Pen) {
    let body = pen.body(switch);
    let color = tag.color(&pen.palette);
    let mut button = if must_be_held { body.part(0.0, -0.25, 1.0, 1.0) } else { body.part(0.25, -0.9, 0.5, 1.6) };
    if switch.mode == Mode::TAKEN {
        button.min.y = body.max.y - 3.0;
        let glow = body.part(0.1, -2.0, 0.8, 2.5);
        pen.fill(glow, color.faded(0.18));
    } else {
        icon::draw_step_here_arrow(vec2(button.centre().x, button.min.y + 1.0), color, pen);
        if must_be_held {
            let crate_outline = Rect { min: button.min - vec2(0.0, 13.0), max: button.max };
            pen.outline(crate_outline, 1.0, color.faded(0.4));
        }
    }
    pen.fill(button, color);
    let base = body.part(-0.07, 0.6, 1.14, 0.4);
    pen.fill(base, color.mix(pen.palette.ground, 0.6));
}
