//! Every mechanic, as a piece that can be added to a [`LevelBuilder`]. A new kind, ability or sort of terrain belongs
//! here.

use boxhop::glam::{DVec2, IVec2, ivec2};
use boxhop::rules::Tile;

use crate::common::drawn::Drawn;
use crate::soundness::level_builder::LevelBuilder;
use crate::soundness::random_tables::random_table;

/// One mechanic, with the function that adds a random instance of it to a level.
#[derive(Clone, Copy)]
pub struct Mechanic {
    pub name: &'static str,
    pub add: fn(&mut LevelBuilder),
}

macro_rules! mechanics {
    ($($add:ident),* $(,)?) => { &[$(Mechanic { name: stringify!($add), add: $add }),*] };
}

/// The mechanics that move the player or another thing, or that change how it moves.
pub const MOVING: &[Mechanic] = mechanics![
    belt,
    hill,
    low_step,
    steep_slope,
    block,
    wooden_crate,
    platform,
    spring,
    side_spring,
    walker,
    portal,
    gust,
    table_kind
];

/// All the mechanics that aren't in [`MOVING`].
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
    combat,
    ready_kind,
    lever_and_blocks,
    locked_goal,
    odd_body,
    odd_tuning,
];

fn belt(level: &mut LevelBuilder) {
    let speed = level.dice.setting(8.0, 1.0, 40.0) * f64::from(level.random_direction());
    let glyph = level.define("conveyor", &format!("speed = {speed:?}"));
    level.lay_material(glyph);
}

fn ice(level: &mut LevelBuilder) {
    let glyph = level.define("ice", "");
    level.lay_material(glyph);
}

fn gap(level: &mut LevelBuilder) {
    for _ in 0..level.whole_number(1, 3) {
        level.lay_gap();
    }
}

fn hill(level: &mut LevelBuilder) {
    let rises = level.dice.below(3) > 0;
    let glyph = if rises == (level.heading > 0) { '/' } else { '\\' };
    for _ in 0..level.dice.pick(&[1, 2, 4, 6, 8]) {
        level.ground.y -= i32::from(rises);
        level.lay_ground(glyph, 1);
        level.ground.y += i32::from(!rises);
    }
}

/// Adds a shape that is low enough to step on to.
fn low_step(level: &mut LevelBuilder) {
    let height = level.dice.pick(&[0.25, 0.25, 0.125, 0.5]);
    let other = level.dice.pick(&[height, height, 0.0]);
    let [left, right] = if level.random_direction() > 0 { [other, height] } else { [height, other] };
    level.place("slope", &format!("left = {left:?}, right = {right:?}"));
}

fn sloping_roof(level: &mut LevelBuilder) {
    let left = level.toml_number(0.0, 0.0, 1.0);
    let right = level.toml_number(1.0, 0.05, 1.0);
    level.place("slope", &format!("left = {left}, right = {right}, ceiling = true"));
}

fn steep_slope(level: &mut LevelBuilder) {
    let foot = (level.next_cell() + IVec2::Y).as_dvec2();
    let run = level.dice.between(0.3, 4.0) * f64::from(level.random_direction());
    let rise = run.abs() * level.dice.pick(&[1.21, 1.21, 2.0, 6.0]) * level.dice.pick(&[1.0, -1.0]);
    level.shapes.push(Drawn::line(&[foot.to_array(), [foot.x + run, foot.y - rise]], Tile::Solid));
}

fn loose_shape(level: &mut LevelBuilder) {
    let around = level.next_cell().as_dvec2();
    let shape = Drawn::any(&mut level.dice, around, 2.0);
    level.shapes.push(shape);
}

fn block(level: &mut LevelBuilder) {
    let step = level.dice.pick(&[IVec2::X, IVec2::NEG_X, IVec2::NEG_Y]);
    let length = level.dice.pick(&[1, 1, 2, 5]);
    level.place_line('#', step, length);
}

fn one_way_ledge(level: &mut LevelBuilder) {
    let length = level.whole_number(1, 4);
    level.place_line('=', IVec2::X * level.heading, length);
}

fn spikes(level: &mut LevelBuilder) {
    let length = level.whole_number(1, 3);
    level.place_line('^', IVec2::X * level.heading, length);
}

fn ladder(level: &mut LevelBuilder) {
    let length = level.whole_number(1, 5);
    level.place_line('H', IVec2::NEG_Y, length);
}

fn water(level: &mut LevelBuilder) {
    let glyph = level.define("water", "");
    for step in [IVec2::X * level.heading, IVec2::NEG_Y] {
        let length = level.whole_number(1, 3);
        level.place_line(glyph, step, length);
    }
}

fn wooden_crate(level: &mut LevelBuilder) {
    let size = match level.dice.below(4) {
        0 => format!("size = [{}, {}]", level.toml_number(1.0, 0.125, 2.5), level.toml_number(1.0, 0.125, 2.5)),
        _ => String::new(),
    };
    level.place("crate", &size);
}

/// Places a platform or a saw. The next piece is often put on its way, at the height of a rider.
fn place_on_a_track(level: &mut LevelBuilder, kind: &str, parameters: &str) {
    let across = level.dice.setting(5.0, 1.0, 20.0) * f64::from(level.random_direction());
    let down = level.dice.between(-8.0, 4.0);
    let to = level.dice.pick(&[[across, 0.0], [across, 0.0], [0.0, down], [across, down]]);
    let period = level.dice.pick(&[4.0, 1.0, 0.4, 0.2, 0.1, 0.05]);
    level.place(kind, &format!("to = {to:?}, period = {period:?}, {parameters}"));
    let share = level.dice.pick(&[0.0, 0.2, 0.5, 1.0]);
    level.lead_to((DVec2::from(to) * share).as_ivec2() - IVec2::Y);
}

fn platform(level: &mut LevelBuilder) {
    let size = [level.dice.pick(&[1.0, 1.0, 3.0, 0.25]), level.dice.pick(&[0.5, 0.5, 1.0, 0.125, 2.0])];
    let sort = level.dice.pick(&["", "", "on_touch = true", "on_touch = true", "oneway = true"]);
    place_on_a_track(level, "platform", &format!("size = {size:?}, {sort}"));
}

fn saw(level: &mut LevelBuilder) {
    place_on_a_track(level, "saw", "");
}

fn spring(level: &mut LevelBuilder) {
    let height = level.toml_number(6.0, 0.25, 12.0);
    level.place("spring", &format!("height = {height}"));
}

fn side_spring(level: &mut LevelBuilder) {
    let direction = if level.random_direction() > 0 { "right" } else { "left" };
    let height = level.toml_number(6.0, 0.25, 16.0);
    level.place("spring", &format!("direction = '{direction}', height = {height}"));
}

fn bumper(level: &mut LevelBuilder) {
    level.place("bumper", "");
}

fn walker(level: &mut LevelBuilder) {
    let speed = level.toml_number(3.0, 0.0, 30.0);
    let bounce = level.toml_number(2.5, 0.25, 9.0);
    let back = level.dice.pick(&["", "", ", back = 0.5"]);
    level.place("walker", &format!("speed = {speed}, bounce = {bounce}{back}"));
}

fn portal(level: &mut LevelBuilder) {
    let to = ivec2(level.whole_number(-12, 12), level.whole_number(-8, 16));
    let to = level.dice.pick(&[to, to, to.with_x(0), to.with_y(0)]);
    let fraction = level.dice.pick(&[0.0, 0.0, 0.0, 0.4]);
    let to = if to == IVec2::ZERO { [0.0, 3.0] } else { (to.as_dvec2() + fraction).to_array() };
    level.place("portal", &format!("to = {to:?}"));
    if level.dice.below(4) == 0 {
        level.lead_to(DVec2::from(to).as_ivec2());
    }
}

fn gust(level: &mut LevelBuilder) {
    let mut along_one_axis = || level.dice.between(-0.5, 0.5) * level.dice.pick(&[0.0, 1.0, 1.0]);
    let speed = [along_one_axis(), along_one_axis()];
    level.place("gust", &format!("speed = {speed:?}"));
}

fn crumble(level: &mut LevelBuilder) {
    let delay = level.toml_number(0.4, 0.0, 2.0);
    let back = level.toml_number(1.0, 0.05, 3.0);
    level.place("crumble", &format!("delay = {delay}, back = {back}"));
}

/// Adds a door that reaches from the ground to the top of the level.
fn door(level: &mut LevelBuilder) {
    level.lay_ground('#', 1);
    let width = level.toml_number(1.0, 0.0625, 1.0);
    let glyph = level.define("door", &format!("size = [{width}, {}]", level.ground.y.max(2) - 1));
    level.set(level.ground.with_y(1), glyph);
    level.lay_ground('#', 1);
}

fn locked_door(level: &mut LevelBuilder) {
    door(level);
    let opener = level.dice.pick(&["key", "switch"]);
    level.place(opener, "");
}

fn held_switch(level: &mut LevelBuilder) {
    level.place("switch", "held = true");
    let distance = level.whole_number(0, 5);
    level.lay_ground('#', distance);
    door(level);
}

fn fireflies(level: &mut LevelBuilder) {
    let to = level.whole_number(-6, 6);
    level.place("flock", &format!("count = 1, to = [{to}, 0]"));
    door(level);
}

fn checkpoint(level: &mut LevelBuilder) {
    let height = level.toml_number(1.0, 1.0, 6.0);
    level.place("checkpoint", &format!("height = {height}"));
}

fn refill(level: &mut LevelBuilder) {
    level.tune("dash", true);
    let back = level.toml_number(2.5, 0.05, 2.5);
    level.place("refill", &format!("back = {back}"));
}

fn power(level: &mut LevelBuilder) {
    let moves = ["air_jumps = 1", "dash = true", "wall_jump = true", "ability = 'glide'", "jump_height = 5"];
    let given = level.dice.pick(&moves);
    level.place("power", given);
}

fn sentry(level: &mut LevelBuilder) {
    level.place("sentry", "aim = 0.3");
}

fn swarm(level: &mut LevelBuilder) {
    level.place("swarm", "count = 1, range = 2");
}

fn director(level: &mut LevelBuilder) {
    let buttons = level.dice.pick(&["right", "left", "right jump", "left dash", "down jump", "up"]);
    level.place("director", &format!("script = ['wait here', 'steer {buttons}', 'wait 0.6', 'release']"));
}

fn room_seams(level: &mut LevelBuilder) {
    level.is_joined = true;
}

fn dash(level: &mut LevelBuilder) {
    level.tune("dash", true);
    let directions = level.dice.pick(&[2, 8]);
    let speed = level.toml_number(30.0, 10.0, 90.0);
    level.tune("dash_directions", directions);
    level.tune("dash_speed", speed);
}

fn wall_jump(level: &mut LevelBuilder) {
    level.tune("wall_jump", true);
}

fn air_jump(level: &mut LevelBuilder) {
    level.tune("air_jumps", 1);
}

fn glide(level: &mut LevelBuilder) {
    level.tune("glide", true);
}

fn hit_points(level: &mut LevelBuilder) {
    level.tune("hit_points", true);
    let danger = level.dice.pick(&[spikes, walker, saw]);
    danger(level);
}

/// Adds a weapon, and a door that opens when the target behind it is hit.
fn attack(level: &mut LevelBuilder) {
    let weapon = level.dice.pick(&["sword", "sword", "shooting"]);
    level.tune(weapon, true);
    door(level);
    level.place("target", "");
}

fn combat(level: &mut LevelBuilder) {
    let (health, attack) = (level.dice.pick(&[1, 2, 3]), level.dice.pick(&["'none'", "'sword'", "'shot'"]));
    level.tune("health", health);
    level.tune("attack", attack);
    level.tune("drop_through", health != 2);
    ready_kind(level);
}

fn table_kind(level: &mut LevelBuilder) {
    if level.dice.below(3) == 0 {
        let attack = level.dice.pick(&["'sword'", "'shot'"]);
        level.tune("attack", attack);
    }
    let emitted_keys = random_table(&mut level.dice, "cannonball");
    let emitted = level.define_kind(&emitted_keys);
    let keys = random_table(&mut level.dice, &emitted);
    let kind = level.define_kind(&keys);
    level.place(&kind, "");
    if level.dice.below(3) == 0 {
        door(level);
    }
}

fn ready_kind(level: &mut LevelBuilder) {
    let kinds =
        ["flyer", "hopper", "hopper", "spiny", "cannon", "timed_spikes", "brick", "brick", "prize", "blink_on", "boss"];
    let kind = level.dice.pick(&kinds);
    level.place(kind, "");
}

fn lever_and_blocks(level: &mut LevelBuilder) {
    level.place("lever", "");
    for kind in ["red_block", "blue_block"] {
        let glyph = level.define(kind, "");
        let length = level.whole_number(1, 6);
        level.place_line(glyph, IVec2::NEG_Y, length);
    }
}

fn locked_goal(level: &mut LevelBuilder) {
    let lock = level.dice.pick(&["tag = 'red'", "tag = 'boss'", "coins = 1", "coins = 4"]);
    level.place("goal", lock);
    let trigger = level.dice.pick(&["lever", "prize", "boss"]);
    level.place(trigger, "");
}

fn odd_body(level: &mut LevelBuilder) {
    let body = format!("[{}, {}]", level.toml_number(0.4, 0.125, 2.5), level.toml_number(1.5, 0.125, 2.5));
    level.tune("body", body);
}

fn odd_tuning(level: &mut LevelBuilder) {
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
        if level.dice.below(3) == 0 {
            let value = level.dice.between(least, most);
            level.tune(name, format!("{value:?}"));
        }
    }
}
