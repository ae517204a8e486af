//! Every mechanic, as a piece that can be added to a [`Site`]. A new kind, ability or sort of terrain belongs here.

use boxhop::glam::{DVec2, IVec2, ivec2};
use boxhop::rules::Tile;

use crate::common::drawn::Drawn;
use crate::soundness::site::Site;

#[derive(Clone, Copy)]
pub struct Mechanic {
    pub name: &'static str,
    pub add: fn(&mut Site),
}

macro_rules! mechanics {
    ($($add:ident),* $(,)?) => { &[$(Mechanic { name: stringify!($add), add: $add }),*] };
}

/// Those that move the player or another thing, or shape how it moves.
pub const MOVING: &[Mechanic] =
    mechanics![belt, hill, lip, steep_slope, block, wooden_crate, platform, spring, side_spring, walker, portal, gust];

pub const OTHERS: &[Mechanic] = mechanics![
    ice,
    water,
    ladder,
    one_way_ledge,
    spikes,
    gap,
    sloping_roof,
    loose_shape,
    crumble,
    locked_door,
    held_switch,
    checkpoint,
    refill,
    power,
    saw,
    sentry,
    swarm,
    fireflies,
    director,
    bumper,
    room_seams,
    dash,
    wall_jump,
    air_jump,
    glide,
    hit_points,
    attack,
    odd_body,
    odd_tuning,
];

fn belt(site: &mut Site) {
    let speed = site.dice.setting(8.0, 1.0, 40.0) * f64::from(site.direction());
    let glyph = site.define("conveyor", &format!("speed = {speed:?}"));
    site.lay_material(glyph);
}

fn ice(site: &mut Site) {
    let glyph = site.define("ice", "");
    site.lay_material(glyph);
}

fn gap(site: &mut Site) {
    for _ in 0..site.count(1, 3) {
        site.lay_gap();
    }
}

fn hill(site: &mut Site) {
    let rises = site.dice.below(3) > 0;
    let glyph = if rises == (site.way > 0) { '/' } else { '\\' };
    for _ in 0..site.dice.pick(&[1, 2, 4, 6, 8]) {
        site.ground.y -= i32::from(rises);
        site.lay_ground(glyph, 1);
        site.ground.y += i32::from(!rises);
    }
}

/// A low shape on the ground that is there already.
fn lip(site: &mut Site) {
    let height = site.dice.pick(&[0.25, 0.25, 0.125, 0.5]);
    let other = site.dice.pick(&[height, height, 0.0]);
    let [left, right] = if site.direction() > 0 { [other, height] } else { [height, other] };
    site.place("slope", &format!("left = {left:?}, right = {right:?}"));
}

fn sloping_roof(site: &mut Site) {
    let (left, right) = (site.number(0.0, 0.0, 1.0), site.number(1.0, 0.05, 1.0));
    site.place("slope", &format!("left = {left}, right = {right}, ceiling = true"));
}

fn steep_slope(site: &mut Site) {
    let foot = (site.next_cell() + IVec2::Y).as_dvec2();
    let run = site.dice.between(0.3, 4.0) * f64::from(site.direction());
    let rise = run.abs() * site.dice.pick(&[1.21, 1.21, 2.0, 6.0]) * site.dice.pick(&[1.0, -1.0]);
    site.shapes.push(Drawn::line(&[foot.to_array(), [foot.x + run, foot.y - rise]], Tile::Solid));
}

fn loose_shape(site: &mut Site) {
    let around = site.next_cell().as_dvec2();
    let shape = Drawn::any(&mut site.dice, around, 2.0);
    site.shapes.push(shape);
}

fn block(site: &mut Site) {
    let step = site.dice.pick(&[IVec2::X, IVec2::NEG_X, IVec2::NEG_Y]);
    let length = site.dice.pick(&[1, 1, 2, 5]);
    site.place_line('#', step, length);
}

fn one_way_ledge(site: &mut Site) {
    let length = site.count(1, 4);
    site.place_line('=', IVec2::X * site.way, length);
}

fn spikes(site: &mut Site) {
    let length = site.count(1, 3);
    site.place_line('^', IVec2::X * site.way, length);
}

fn ladder(site: &mut Site) {
    let length = site.count(1, 5);
    site.place_line('H', IVec2::NEG_Y, length);
}

fn water(site: &mut Site) {
    let glyph = site.define("water", "");
    for step in [IVec2::X * site.way, IVec2::NEG_Y] {
        let length = site.count(1, 3);
        site.place_line(glyph, step, length);
    }
}

fn wooden_crate(site: &mut Site) {
    let size = match site.dice.below(4) {
        0 => format!("size = [{}, {}]", site.number(1.0, 0.125, 2.5), site.number(1.0, 0.125, 2.5)),
        _ => String::new(),
    };
    site.place("crate", &size);
}

/// Places a platform or a saw. The next piece is often put on its way, at the height of a rider.
fn place_on_a_track(site: &mut Site, kind: &str, parameters: &str) {
    let across = site.dice.setting(5.0, 1.0, 20.0) * f64::from(site.direction());
    let down = site.dice.between(-8.0, 4.0);
    let to = site.dice.pick(&[[across, 0.0], [across, 0.0], [0.0, down], [across, down]]);
    let period = site.dice.pick(&[4.0, 1.0, 0.4, 0.2, 0.1, 0.05]);
    site.place(kind, &format!("to = {to:?}, period = {period:?}, {parameters}"));
    let share = site.dice.pick(&[0.0, 0.2, 0.5, 1.0]);
    site.lead_to((DVec2::from(to) * share).as_ivec2() - IVec2::Y);
}

fn platform(site: &mut Site) {
    let size = [site.dice.pick(&[1.0, 1.0, 3.0, 0.25]), site.dice.pick(&[0.5, 0.5, 1.0, 0.125, 2.0])];
    let sort = site.dice.pick(&["", "", "on_touch = true", "on_touch = true", "oneway = true"]);
    place_on_a_track(site, "platform", &format!("size = {size:?}, {sort}"));
}

fn saw(site: &mut Site) {
    place_on_a_track(site, "saw", "");
}

fn spring(site: &mut Site) {
    let height = site.number(6.0, 0.25, 12.0);
    site.place("spring", &format!("height = {height}"));
}

fn side_spring(site: &mut Site) {
    let direction = if site.direction() > 0 { "right" } else { "left" };
    let height = site.number(6.0, 0.25, 16.0);
    site.place("spring", &format!("direction = '{direction}', height = {height}"));
}

fn bumper(site: &mut Site) {
    site.place("bumper", "");
}

fn walker(site: &mut Site) {
    let (speed, bounce) = (site.number(3.0, 0.0, 30.0), site.number(2.5, 0.25, 9.0));
    site.place("walker", &format!("speed = {speed}, bounce = {bounce}"));
}

fn portal(site: &mut Site) {
    let to = ivec2(site.count(-12, 12), site.count(-8, 16));
    let to = site.dice.pick(&[to, to, to.with_x(0), to.with_y(0)]);
    let fraction = site.dice.pick(&[0.0, 0.0, 0.0, 0.4]);
    let to = if to == IVec2::ZERO { [0.0, 3.0] } else { (to.as_dvec2() + fraction).to_array() };
    site.place("portal", &format!("to = {to:?}"));
    if site.dice.below(4) == 0 {
        site.lead_to(DVec2::from(to).as_ivec2());
    }
}

fn gust(site: &mut Site) {
    let speed = [(); 2].map(|()| site.dice.between(-0.5, 0.5) * site.dice.pick(&[0.0, 1.0, 1.0]));
    site.place("gust", &format!("speed = {speed:?}"));
}

fn crumble(site: &mut Site) {
    let (delay, back) = (site.number(0.4, 0.0, 2.0), site.number(1.0, 0.05, 3.0));
    site.place("crumble", &format!("delay = {delay}, back = {back}"));
}

/// A door across the ground, up to the top of the level.
fn door(site: &mut Site) {
    site.lay_ground('#', 1);
    let width = site.number(1.0, 0.0625, 1.0);
    let glyph = site.define("door", &format!("size = [{width}, {}]", site.ground.y.max(2) - 1));
    site.set(site.ground.with_y(1), glyph);
    site.lay_ground('#', 1);
}

fn locked_door(site: &mut Site) {
    door(site);
    let opener = site.dice.pick(&["key", "switch"]);
    site.place(opener, "");
}

fn held_switch(site: &mut Site) {
    site.place("switch", "held = true");
    let distance = site.count(0, 5);
    site.lay_ground('#', distance);
    door(site);
}

fn fireflies(site: &mut Site) {
    let to = site.count(-6, 6);
    site.place("flock", &format!("count = 1, to = [{to}, 0]"));
    door(site);
}

fn checkpoint(site: &mut Site) {
    let height = site.number(1.0, 1.0, 6.0);
    site.place("checkpoint", &format!("height = {height}"));
}

fn refill(site: &mut Site) {
    site.tune("dash", true);
    let back = site.number(2.5, 0.05, 2.5);
    site.place("refill", &format!("back = {back}"));
}

fn power(site: &mut Site) {
    let moves = ["air_jumps = 1", "dash = true", "wall_jump = true", "ability = 'glide'", "jump_height = 5"];
    let given = site.dice.pick(&moves);
    site.place("power", given);
}

fn sentry(site: &mut Site) {
    site.place("sentry", "aim = 0.3");
}

fn swarm(site: &mut Site) {
    site.place("swarm", "count = 1, range = 2");
}

fn director(site: &mut Site) {
    let buttons = site.dice.pick(&["right", "left", "right jump", "left dash", "down jump", "up"]);
    site.place("director", &format!("script = ['wait here', 'steer {buttons}', 'wait 0.6', 'release']"));
}

fn room_seams(site: &mut Site) {
    site.is_joined = true;
}

fn dash(site: &mut Site) {
    site.tune("dash", true);
    let (directions, speed) = (site.dice.pick(&[2, 8]), site.number(30.0, 10.0, 90.0));
    site.tune("dash_directions", directions);
    site.tune("dash_speed", speed);
}

fn wall_jump(site: &mut Site) {
    site.tune("wall_jump", true);
}

fn air_jump(site: &mut Site) {
    site.tune("air_jumps", 1);
}

fn glide(site: &mut Site) {
    site.tune("glide", true);
}

fn hit_points(site: &mut Site) {
    site.tune("hit_points", true);
    let danger = site.dice.pick(&[spikes, walker, saw]);
    danger(site);
}

/// An ability that posts mail, and a target behind a door that the target opens.
fn attack(site: &mut Site) {
    let weapon = site.dice.pick(&["sword", "sword", "shooting"]);
    site.tune(weapon, true);
    door(site);
    site.place("target", "");
}

fn odd_body(site: &mut Site) {
    let body = format!("[{}, {}]", site.number(0.4, 0.125, 2.5), site.number(1.5, 0.125, 2.5));
    site.tune("body", body);
}

fn odd_tuning(site: &mut Site) {
    let settings = [
        ("run_speed", 3.0, 40.0),
        ("jump_height", 1.0, 5.0),
        ("jump_time", 0.25, 0.6),
        ("max_fall", 4.0, 60.0),
        ("coyote", 0.0, 0.4),
        ("jump_buffer", 0.0, 0.4),
        ("run_up", 0.0, 1.0),
        ("stop_time", 0.0, 1.0),
        ("air_control", 0.0, 1.0),
        ("fall_gravity", 0.3, 3.0),
    ];
    for (name, least, most) in settings {
        if site.dice.below(3) == 0 {
            let value = site.dice.between(least, most);
            site.tune(name, format!("{value:?}"));
        }
    }
}
