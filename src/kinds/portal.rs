//! Puts the guy a fixed offset away, with his speed. Where he doesn't fit there he is put in the exit, unless that is blocked.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, ivec2};

use crate::engine::{Color, Rect};
use crate::rules::{Aid, Area, Burst, Cue, Entity, Horizon, Hue, Kind, Mail, Note, Part, Pen, Scene, Stamp, TILE};

/// Its stamp of the last tick in which he was in it, having come by a warp.
const GUEST: usize = 0;
const VIOLET: Color = Color::hex(0xc77dff);
const WARP: Cue =
    Cue::new("warp", &[Note::sine(1500, 200, 110).loud(25), Note::sine(200, 1500, 150).after(80).loud(25)])
        .with(Burst::sparks(Hue::Accent, 14, 26).weight(0));

pub fn kind() -> Kind {
    Kind::new("portal", &["to"], |place| {
        let (to, portal) = (place.offset("to", [0.0; 2])?, Entity::new(place.area()));
        if to == IVec2::ZERO {
            return Err(place.problem("to", "must say where it leads, as in `to = [12, 0]`"));
        }
        let exit = Entity::new(portal.body().moved(to));
        let arrival = place.terrain.lifted_out_of_slopes(exit.body().standing(place.guy.size));
        let [from, onto] = [portal, exit].map(|end| end.body().standing_cell());
        let flaw = match (place.terrain.has_cell(onto), place.terrain.is_free(arrival)) {
            (true, true) if place.terrain.has_spikes(arrival) => Some("which is on spikes, so it kills the player"),
            (true, true) => None,
            (true, false) => Some("where the guy has no room to stand"),
            (false, true) => Some("which is below the level, so it kills the player"),
            (false, false) => Some("which is outside the level"),
        };
        let note = flaw.map(|flaw| format!("the portal at {from} leads to {onto}, {flaw}"));
        let scenery = |part: Part| part.asleep().harmless().meets_only_the_guy().glow(|_| 2 * TILE);
        let exit = scenery(Part::new(exit, |it, _| it, draw_exit)).bystander().aid(Aid::Nothing);
        Ok(scenery(Part::new(portal, move |it, scene| update(it, to, scene), draw))
            .catches()
            .aid(Aid::Warp(to))
            .mode_horizon(|_| Horizon::Until(0))
            .stamp_horizon(Horizon::Until(2))
            .note(note)
            .with(exit))
    })
}

fn update(mut portal: Entity, to: IVec2, scene: &mut Scene) -> Entity {
    let body = scene.guy().body();
    // One that he has come out of lets him be until he has left it, so that a pair can lead to each other.
    let is_guest = scene.age(portal.stamps[GUEST]) == 1
        || scene.guy_warp_destination().is_some_and(|at| at.overlaps(portal.body()));
    portal.stamps[GUEST] = if is_guest { scene.now() } else { Stamp::NEVER };
    if !is_guest
        && scene.guy_touches(portal.body())
        && let Some(arrival) = arrival(body.moved(to), portal.body().moved(to), scene)
    {
        scene.post_to_guy(Mail::warp(arrival.feet()));
        scene.cue(WARP);
    }
    portal
}

/// Where he comes out: at `wanted` if he fits there, and otherwise shifted into the `exit` as little as makes him fit.
fn arrival(wanted: Area, exit: Area, scene: &Scene) -> Option<Area> {
    let to_start = exit.min - wanted.min;
    let to_end = exit.max - wanted.max;
    let inward = IVec2::ZERO.clamp(to_start.min(to_end), to_start.max(to_end));
    let mut along_one_axis = [ivec2(inward.x, 0), ivec2(0, inward.y)];
    along_one_axis.sort_by_key(|shift| shift.abs().max_element());
    let shifts = [IVec2::ZERO, along_one_axis[0], along_one_axis[1], inward];
    let mut places = shifts.into_iter().map(|shift| wanted.moved(shift)).chain([exit.standing(wanted.size())]);
    places.find(|&place| scene.is_free(scene.terrain().lifted_out_of_slopes(place)))
}

/// A dark mouth that draws sparks in.
fn draw(portal: &Entity, pen: &mut Pen) {
    let body = pen.body(portal);
    pen.fill(body.part(0.12, 0.0, 0.76, 1.0), VIOLET);
    pen.fill(body.part(0.0, 0.14, 1.0, 0.72), VIOLET);
    pen.fill(body.part(0.16, 0.14, 0.68, 0.72), VIOLET.mix(Color::BLACK, 0.8));
    whirl(body, 1.0 - (pen.clock() * 0.9).fract(), pen);
}

/// Four corners that give them off.
fn draw_exit(exit: &Entity, pen: &mut Pen) {
    let body = pen.body(exit);
    for (x, y) in [(0.0, 0.0), (0.7, 0.0), (0.0, 0.7), (0.7, 0.7)] {
        pen.fill(body.part(x, y, 0.3, 0.3), VIOLET.faded(0.6));
    }
    whirl(body, (pen.clock() * 0.9).fract(), pen);
}

fn whirl(body: Rect, out: f32, pen: &mut Pen) {
    for spark in 0..6 {
        let out = (out + spark as f32 / 6.0).fract();
        let place = body.centre() + Vec2::from_angle(TAU * (spark as f32 * 0.37 + out / 2.0)) * body.size() * 0.8 * out;
        pen.fill(Rect::around(place, Vec2::splat(1.8)), VIOLET.mix(pen.palette.guy, 0.6).faded(1.0 - 0.7 * out));
    }
}
