//! Holds each shortcut to the answer of the full rule that it stands for, on seeded random ground.
//!
//! The two differ in three rare cases, which are named below and skipped. There the shortcut's answer is the rule, since
//! stored replays depend on it. Removing a shortcut therefore needs a new `RULES_VERSION`.

use glam::{IVec2, ivec2};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::Gait;
use super::walk::MAX_STRIDE;
use crate::rules::{Area, Axis, Buttons, Entity, GameState, Passing, Scene, TILE, Tile};

const COLUMNS: usize = 40;
const ROWS: usize = 12;

/// Gentle slopes both ways, a half tile, a sloping roof and a one-way slope.
const LEGEND: &str = "[legend]
a = { kind = 'slope', left = 0, right = 0.5 }
b = { kind = 'slope', left = 0.5, right = 1 }
c = { kind = 'slope', left = 1, right = 0.5 }
d = { kind = 'slope', left = 0.5, right = 0 }
_ = { kind = 'slope', left = 0.5, right = 0.5 }
v = { kind = 'slope', left = 0, right = 1, ceiling = true }
u = { kind = 'slope', left = 0, right = 1, oneway = true }
D = 'door'";

/// Returns a random number from 0 up to, but not including, `limit`.
fn below(random: &mut Pcg32, limit: usize) -> usize {
    random.next_u32() as usize % limit
}

/// Makes a level of random hills, with other pieces of terrain and doors scattered over them.
fn random_hills(random: &mut Pcg32) -> GameState {
    let mut rows = vec![vec![b'.'; COLUMNS]; ROWS];
    let mut ground_row = ROWS - 3;
    for column in 0..COLUMNS {
        let mut surface = br"//\\..abcd_"[below(random, 11)];
        if (surface == b'/' && ground_row == 4) || (surface == b'\\' && ground_row == ROWS - 1) {
            surface = b'.';
        }
        if surface == b'\\' {
            ground_row += 1;
        }
        for row in &mut rows[ground_row..] {
            row[column] = b'#';
        }
        rows[ground_row - 1][column] = surface;
        if below(random, 6) == 0 {
            rows[ground_row - 1 - below(random, 3)][column] = b"#=^vuD"[below(random, 6)];
        }
        if surface == b'/' {
            ground_row -= 1;
        }
    }
    rows[0][0] = b'@';
    let grid = String::from_utf8(rows.join(&b'\n')).unwrap();
    crate::start(&format!("+++\n{LEGEND}\n+++\n{grid}")).unwrap()
}

/// Calls `check` with many random bodies that stand on random hills, each with a random sideways step.
fn for_random_steps(mut check: impl FnMut(&Scene, Area, i32)) {
    let sizes =
        [ivec2(3 * TILE / 4, 7 * TILE / 8), ivec2(TILE, TILE), ivec2(TILE / 4, TILE / 4), ivec2(TILE, 2 * TILE)];
    for seed in 0..200 {
        let mut random = Pcg32::seed_from_u64(seed);
        let state = random_hills(&mut random);
        let scene = Scene::new(&state, Buttons::NONE);
        for _ in 0..500 {
            let left = below(&mut random, (COLUMNS - 1) * TILE as usize) as i32;
            let in_the_sky = Area::new(ivec2(left, 0), sizes[below(&mut random, sizes.len())]);
            let drop = scene.sweep(in_the_sky, Axis::Y, ROWS as i32 * TILE, Passing::Nothing);
            let body = in_the_sky.along(Axis::Y, drop);
            let length = 1 + below(&mut random, MAX_STRIDE as usize) as i32;
            let direction = [-1, 1][below(&mut random, 2)];
            if scene.is_free(body) {
                check(&scene, body, direction * length);
            }
        }
    }
}

/// Returns whether a sideways `step` puts the soles of `body` into one-way ground, as when it walks down a slope past the
/// end of a platform. The shortcut keeps to the slope there, and the full rule steps up on to the platform.
fn passes_end_of_one_way(scene: &Scene, body: Area, step: i32) -> bool {
    let ahead = body.along(Axis::X, step);
    scene.terrain().touches(Area { min: ahead.min.with_y(ahead.max.y - 1), ..ahead }, Tile::OneWay)
}

/// Returns whether `body` is in a cell of spikes already. The shortcut lets a patrol walk out of it, and the full rule may
/// turn it round.
fn starts_in_spikes(scene: &Scene, body: Area) -> bool {
    scene.terrain().touches(body, Tile::Spikes)
}

/// Returns whether a move from `before` to `after` leaves the bottom of a downhill slope. If a ledge is just ahead, the
/// shortcut takes it for more of the slope and walks on, where the full rule turns a patrol round.
fn leaves_downhill_slope(scene: &Scene, before: Area, after: Area) -> bool {
    let direction = (after.min.x - before.min.x).signum();
    let is_going_downhill = |body| scene.terrain().shapes_under(body).any(|shape| shape.top.downhill() == direction);
    is_going_downhill(before) && !is_going_downhill(after)
}

#[test]
fn a_simple_slope_step_ends_where_following_the_ground_does() {
    let mut shortcuts_taken = 0;
    for_random_steps(|scene, body, step| {
        if let Some(drop) = scene.simple_slope_step(body, step)
            && !passes_end_of_one_way(scene, body, step)
        {
            shortcuts_taken += 1;
            let followed = scene.follow_ground(body, step, Gait::Walking, &mut |_| {});
            assert_eq!(body.moved(ivec2(step, drop)), followed, "a step of {step} from {body:?}");
        }
    });
    assert!(shortcuts_taken > 10_000, "only {shortcuts_taken} steps took the shortcut");
}

#[test]
fn a_patrol_that_takes_a_shortcut_ends_where_the_full_rule_does() {
    let mut shortcuts_taken = 0;
    for_random_steps(|scene, body, step| {
        let walker = Entity { facing: step.signum() as i8, velocity: IVec2::ZERO, ..Entity::new(body) };
        let Some(drop) = scene.patrol_shortcut(&walker, step) else { return };
        let is_known_to_differ = passes_end_of_one_way(scene, body, step)
            || starts_in_spikes(scene, body)
            || leaves_downhill_slope(scene, body, body.moved(ivec2(step, drop)));
        if !is_known_to_differ {
            shortcuts_taken += 1;
            assert_eq!(
                scene.patrol(walker, step.abs()),
                scene.patrol_in_full(walker, step),
                "a step of {step} from {body:?}"
            );
        }
    });
    assert!(shortcuts_taken > 10_000, "only {shortcuts_taken} steps took a shortcut");
}
