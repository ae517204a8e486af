//! A portal: it teleports the player by a fixed offset, and they keep their speed.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, ivec2};

use crate::engine::{Color, Rect};
use crate::rules::{
    Aid, Area, Burst, Cue, Entity, Horizon, Hue, Kind, Mail, Note, Part, Pen, Placement, Problem, Scene, Stamp, TILE,
};

/// The index of the stamp that holds the last tick in which the player was still inside this portal after arriving in it.
const ARRIVAL_STAMP: usize = 0;
const VIOLET: Color = Color::hex(0xc77dff);
const WARP: Cue =
    Cue::new("warp", &[Note::sine(1500, 200, 110).loud(25), Note::sine(200, 1500, 150).after(80).loud(25)])
        .with(Burst::sparks(Hue::Accent, 14, 26).weight(0));

/// What is wrong with a parameter of a portal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PortalError {
    /// `to` is missing, or is `[0, 0]`.
    NoDestination,
}

/// A warning that a portal leads somewhere deadly or impossible.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PortalNote {
    /// The portal's cell.
    pub entrance: IVec2,
    /// The cell that it leads to.
    pub exit: IVec2,
    /// What is wrong with that cell.
    pub flaw: ExitFlaw,
}

/// What is wrong with the place that a portal leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExitFlaw {
    /// The player would arrive on spikes.
    OnSpikes,
    /// The player doesn't fit there.
    NoRoom,
    /// It is in the pit under the level.
    BelowLevel,
    /// It is beyond one of the level's solid edges.
    OutsideLevel,
}

/// Returns the `portal` kind.
pub fn kind() -> Kind {
    Kind::new("portal", &["to"], build_portal)
        .describe("Teleports the player, who keeps their speed.")
        .help("to", "Where the exit is, measured from the portal. It is required.")
}

/// Reads where a portal leads, and builds its `Part`: its update, its drawing, and its promises to the level checker. A
/// second entity comes with it, which only marks the exit.
fn build_portal(place: &Placement) -> Result<Part, Problem> {
    let offset = place.optional_offset("to")?.unwrap_or(IVec2::ZERO);
    if offset == IVec2::ZERO {
        return Err(place.reject("to", PortalError::NoDestination));
    }
    let entrance = place.area();
    let exit = entrance.moved(offset);
    let note = find_exit_flaw(place, exit).map(|flaw| PortalNote {
        entrance: entrance.standing_cell(),
        exit: exit.standing_cell(),
        flaw,
    });
    let exit_marker = Part::new(Entity::new(exit), |marker, _| marker, draw_exit)
        .asleep()
        .bystander()
        .aid(Aid::Nothing)
        .harmless()
        .meets_only_the_guy()
        .glow(|_| 2 * TILE);
    Ok(Part::new(Entity::new(entrance), move |portal, scene| update_portal(portal, offset, scene), draw_entrance)
        .asleep()
        // A fast player is stopped inside it, so that they can't pass through it between two ticks.
        .catches()
        .aid(Aid::Warp(offset))
        .harmless()
        .meets_only_the_guy()
        .mode_horizon(|_| Horizon::Until(0))
        .stamp_horizon(Horizon::Until(2))
        .glow(|_| 2 * TILE)
        .note(note)
        .with(exit_marker))
}

/// Checks the terrain where a player would stand in a portal's `exit`, and returns what is wrong with it, if anything.
fn find_exit_flaw(place: &Placement, exit: Area) -> Option<ExitFlaw> {
    let terrain = place.terrain;
    let body = terrain.lifted_out_of_slopes(exit.standing(place.guy.size));
    let is_inside_level = terrain.has_cell(exit.standing_cell());
    match (is_inside_level, terrain.is_free(body)) {
        (true, true) if terrain.has_spikes(body) => Some(ExitFlaw::OnSpikes),
        (true, true) => None,
        (true, false) => Some(ExitFlaw::NoRoom),
        // The pit is the only free space outside a level.
        (false, true) => Some(ExitFlaw::BelowLevel),
        (false, false) => Some(ExitFlaw::OutsideLevel),
    }
}

/// Steps a portal by one tick: a player who touches it is teleported by `offset`, if there is room at the exit.
///
/// A player who has arrived in this portal from another is ignored until they step out. Otherwise two portals that lead to
/// each other would send the player back and forth for ever.
fn update_portal(mut portal: Entity, offset: IVec2, scene: &mut Scene) -> Entity {
    // The stamp is the last tick on which a player who arrived here was still inside. A portal is updated only while
    // the player touches it, so a stamp from the last tick means that they haven't left.
    let is_still_inside = scene.age(portal.stamps[ARRIVAL_STAMP]) == 1;
    if is_still_inside || scene.guy_warp_destination().is_some_and(|body| body.overlaps(portal.body())) {
        portal.stamps[ARRIVAL_STAMP] = scene.now();
        return portal;
    }
    portal.stamps[ARRIVAL_STAMP] = Stamp::NEVER;
    if scene.guy_touches(portal.body())
        && let Some(arrival) = find_arrival(scene.guy().body().moved(offset), portal.body().moved(offset), scene)
    {
        scene.post_to_guy(Mail::warp(arrival.feet()));
        scene.cue(WARP);
    }
    portal
}

/// Finds where a teleported player's body comes out. That is `wanted` if it is free, and otherwise the least shift toward
/// the inside of `exit` that is free. Returns `None` if the exit is blocked.
fn find_arrival(wanted: Area, exit: Area, scene: &Scene) -> Option<Area> {
    // `inward` is the shortest shift that lines the body up within the exit on both axes.
    let to_top_left = exit.min - wanted.min;
    let to_bottom_right = exit.max - wanted.max;
    let inward = IVec2::ZERO.clamp(to_top_left.min(to_bottom_right), to_top_left.max(to_bottom_right));

    let mut single_axis_shifts = [ivec2(inward.x, 0), ivec2(0, inward.y)];
    single_axis_shifts.sort_by_key(|shift| shift.abs().max_element());
    let candidates = [
        wanted,
        wanted.moved(single_axis_shifts[0]),
        wanted.moved(single_axis_shifts[1]),
        wanted.moved(inward),
        exit.standing(wanted.size()),
    ];
    candidates.into_iter().find(|&body| scene.is_free(scene.terrain().lifted_out_of_slopes(body)))
}

/// Draws a portal's entrance as a dark opening, with sparks that spiral into it.
fn draw_entrance(portal: &Entity, pen: &mut Pen) {
    let body = pen.body(portal);
    pen.fill(body.part(0.12, 0.0, 0.76, 1.0), VIOLET);
    pen.fill(body.part(0.0, 0.14, 1.0, 0.72), VIOLET);
    pen.fill(body.part(0.16, 0.14, 0.68, 0.72), VIOLET.mix(Color::BLACK, 0.8));
    draw_spiral(body, 1.0 - (pen.clock() * 0.9).fract(), pen);
}

/// Draws a portal's exit as four corners, with sparks that spiral out of it.
fn draw_exit(exit: &Entity, pen: &mut Pen) {
    let body = pen.body(exit);
    for (x, y) in [(0.0, 0.0), (0.7, 0.0), (0.0, 0.7), (0.7, 0.7)] {
        pen.fill(body.part(x, y, 0.3, 0.3), VIOLET.faded(0.6));
    }
    draw_spiral(body, (pen.clock() * 0.9).fract(), pen);
}

/// Draws six sparks that spiral round the centre of `body`. They move outward, and fade, as `phase` goes from 0 to 1.
fn draw_spiral(body: Rect, phase: f32, pen: &mut Pen) {
    for spark in 0..6 {
        let radius = (phase + spark as f32 / 6.0).fract();
        let direction = Vec2::from_angle(TAU * (spark as f32 * 0.37 + radius / 2.0));
        let position = body.centre() + direction * body.size() * 0.8 * radius;
        let color = VIOLET.mix(pen.palette.guy, 0.6).faded(1.0 - 0.7 * radius);
        pen.fill(Rect::around(position, Vec2::splat(1.8)), color);
    }
}
