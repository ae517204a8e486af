//! A random `[tuning]` and `[legend]` for a text level. Most values are usual ones, and some are extreme.

use crate::common::dice::Dice;

const SMALLEST_BODY: [f64; 2] = [0.125, 0.125];
const FASTEST_RUN: f64 = 60.0;

/// The legend's lines for the kinds that take no random parameters.
const FIXED_BUILT_IN_KINDS: &str = "k = 'key'\ni = 'sign'\ns = 'switch'\nJ = 'ice'\n'~' = 'water'\n";
const FIXED_USER_KINDS: &str =
    "t = 'trampoline'\nu = 'updraught'\nz = 'target'\nx = 'gun'\nb = 'bed'\ng = 'gem'\nh = 'heart'\nB = 'bumper'\n";

/// Returns the tuning's lines for a jump that the game accepts. One in five is chosen from the whole allowed range.
fn jump_settings(dice: &mut Dice) -> String {
    let hang = dice.setting(0.5, 0.0, 1.0);
    let lines = |height: f64, time: f64| format!("jump_height = {height:?}\njump_time = {time:?}\nhang = {hang:?}\n");
    let is_accepted = |lines: &str| boxhop::start(&format!("+++\n[tuning]\n{lines}+++\n@\n#")).is_ok();
    let extreme = lines(dice.setting(3.0, 0.25, 64.0), dice.setting(0.3, 0.05, 3.0));
    let moderate = lines(dice.setting(3.0, 1.0, 8.0), dice.setting(0.3, 0.2, 0.6));
    if dice.below(5) == 0 && is_accepted(&extreme) {
        extreme
    } else if is_accepted(&moderate) {
        moderate
    } else {
        lines(3.0, 0.3)
    }
}

/// Returns a random `[tuning]` table. With `is_tiny_and_fast`, the player is as small and as fast as the game allows.
pub fn tuning(dice: &mut Dice, is_tiny_and_fast: bool) -> String {
    let mut text = format!("[tuning]\n{}", jump_settings(dice));
    let run_speed = if is_tiny_and_fast { FASTEST_RUN } else { dice.setting(6.0, 1.0, FASTEST_RUN) };
    text += &format!("run_speed = {run_speed:?}\n");
    // Each entry is a name, and its usual, least and greatest value.
    let always_set = [("max_fall", 20.0, 1.0, 60.0), ("coyote", 0.05, 0.0, 0.5), ("jump_buffer", 0.1, 0.0, 0.5)];
    for (name, usual, least, most) in always_set {
        text += &format!("{name} = {:?}\n", dice.setting(usual, least, most));
    }
    let body = [dice.setting(0.75, 0.125, 2.5), dice.setting(1.0, 0.125, 2.5)];
    let is_tiny = is_tiny_and_fast || dice.below(4) == 0;
    text += &format!("body = {:?}\n", if is_tiny { SMALLEST_BODY } else { body });

    let sometimes_set = [
        ("run_up", 0.3, 0.0, 2.0),
        ("stop_time", 0.3, 0.0, 2.0),
        ("air_control", 0.5, 0.0, 1.0),
        ("fall_gravity", 2.0, 0.1, 10.0),
        ("jump_cut", 2.0, 1.0, 20.0),
        ("fast_fall", 30.0, 1.0, 60.0),
        ("dash_speed", 15.0, 1.0, 120.0),
        ("dash_time", 0.1, 0.01, 2.0),
        ("wall_slide_speed", 2.0, 0.0, 60.0),
        ("wall_jump_speed", 10.0, 0.0, 60.0),
        ("climb_speed", 5.0, 0.5, 60.0),
        ("glide_speed", 5.0, 0.5, 20.0),
    ];
    for (name, usual, least, most) in sometimes_set {
        if dice.below(4) == 0 {
            text += &format!("{name} = {:?}\n", dice.setting(usual, least, most));
        }
    }
    let abilities = [("wall_jump", 5), ("dash", 3), ("glide", 8), ("hit_points", 5), ("shooting", 16), ("sword", 16)];
    for (name, one_in) in abilities {
        text += &format!("{name} = {}\n", dice.below(one_in) == 0);
    }
    text += &format!("air_jumps = {}\n", dice.pick(&[0, 0, 0, 0, 1, 2]));
    text += &format!("dashes = {}\n", dice.pick(&[1, 1, 2, 3]));
    text += &format!("dash_directions = {}\n", dice.pick(&[2, 8]));
    text
}

/// Returns a random `[x, y]` offset in tiles. Each of the two is 0 half of the time.
fn offset(dice: &mut Dice) -> [f64; 2] {
    let furthest = dice.pick(&[5.0, 5.0, 40.0]);
    let mut along_one_axis = || dice.between(-furthest, furthest) * dice.pick(&[0.0, 1.0]);
    [along_one_axis(), along_one_axis()]
}

/// Returns the parameters of a platform with a random path, timing and size.
fn platform(dice: &mut Dice, is_one_way: bool) -> String {
    let stop = offset(dice);
    let to = offset(dice);
    let period = dice.setting(1.0, 0.05, 3.0);
    let size = [dice.setting(2.0, 0.0625, 3.0), dice.setting(0.5, 0.0625, 3.0)];
    let wait = dice.pick(&[0.0, (period - 0.05) / 3.0]);
    let phase = dice.setting(0.0, 0.0, 1.0);
    let path = if dice.below(4) == 0 { vec![stop] } else { Vec::new() };
    let timing = format!("period = {period:?}, wait = {wait:?}, phase = {phase:?}");
    format!("path = {path:?}, to = {to:?}, {timing}, size = {size:?}, oneway = {is_one_way}")
}

/// Returns a `[legend]` table that gives a glyph to every built-in kind and every test kind, with random parameters.
pub fn legend(dice: &mut Dice) -> String {
    let mut text = format!("[legend]\n{FIXED_BUILT_IN_KINDS}");
    let mut add = |glyph: char, kind: &str, parameters: &str| {
        text += &format!("'{glyph}' = {{ kind = '{kind}', {parameters} }}\n");
    };

    add('P', "platform", &platform(dice, false));
    add('Q', "platform", &platform(dice, true));
    // A battering ram.
    let to = [dice.between(8.0, 60.0), dice.pick(&[0.0, 0.0, 0.0, -3.0, 3.0])];
    let period = dice.setting(0.1, 0.05, 1.0);
    add('R', "platform", &format!("to = {to:?}, period = {period:?}, size = [1, 1]"));
    // A lift that sinks.
    add('V', "platform", &format!("to = [0, 3], period = {:?}, size = [1, 0.5]", dice.setting(0.7, 0.05, 2.0)));

    let bounce = dice.setting(2.5, 0.25, 64.0);
    add('e', "walker", &format!("bounce = {bounce:?}, speed = {:?}", dice.setting(3.0, 0.0, 60.0)));
    add('S', "spring", &format!("height = {:?}", dice.setting(5.0, 0.25, 64.0)));

    // A tall door, a trapdoor, and two doors that are one tile high.
    add('D', "door", &format!("size = {:?}", [dice.setting(1.0, 0.0625, 2.0), dice.setting(6.0, 0.0625, 9.0)]));
    add('d', "door", &format!("size = {:?}", [dice.setting(6.0, 0.0625, 9.0), dice.setting(0.5, 0.0625, 2.0)]));
    add('|', "door", &format!("size = [{:?}, 1]", dice.setting(1.0, 0.0625, 1.0)));
    let from = dice.between(0.0, 0.9);
    add('I', "recessed door", &format!("from = {from:?}, width = {:?}", dice.setting(0.25, 0.0625, 0.9)));

    let delay = dice.setting(0.4, 0.0, 60.0);
    add('c', "crumble", &format!("delay = {delay:?}, back = {:?}", dice.setting(0.3, 0.05, 9.0)));
    add('C', "checkpoint", &format!("height = {:?}", dice.setting(1.0, 1.0, 64.0)));

    let aim = dice.setting(0.7, 0.05, 2.0);
    let speed = dice.setting(10.0, 1.0, 60.0);
    add('T', "sentry", &format!("range = {:?}, aim = {aim:?}, speed = {speed:?}", dice.setting(10.0, 1.0, 64.0)));
    let speed = dice.setting(6.0, 0.0, 60.0);
    let range = dice.setting(3.0, 0.0, 99.0);
    add('W', "swarm", &format!("speed = {speed:?}, range = {range:?}, leash = {:?}", dice.setting(99.0, 2.0, 99.0)));
    add('f', "flock", &format!("to = {:?}, speed = {:?}", offset(dice), dice.setting(16.0, 0.0, 60.0)));

    let higher_jump = format!("jump_height = {:?}", dice.setting(5.0, 0.25, 12.0));
    let powers = ["air_jumps = 1", "dash = true", "dashes = 2", "wall_jump = true", "ability = 'glide'", &higher_jump];
    add('p', "power", dice.pick(&powers));
    add('r', "refill", &format!("back = {:?}", dice.setting(0.5, 0.05, 3.0)));
    add('_', "switch", "held = true");
    add('X', "crate", &format!("size = {:?}", [dice.setting(1.0, 0.0625, 2.5), dice.setting(1.0, 0.0625, 2.5)]));
    let to = [dice.between(0.5, 9.0) * dice.pick(&[-1.0, 1.0]), dice.between(-5.0, 2.0)];
    add('O', "portal", &format!("to = {to:?}"));
    add('w', "saw", &format!("to = {:?}, period = {:?}", offset(dice), dice.setting(2.0, 0.05, 3.0)));
    let direction = dice.pick(&["left", "right", "right"]);
    add('Y', "spring", &format!("direction = '{direction}', height = {:?}", dice.setting(4.0, 0.25, 64.0)));

    // Platforms that wait for a switch, and for the player's touch.
    for (glyph, trigger) in [('L', "tag = ''"), ('U', "on_touch = true")] {
        let to = offset(dice);
        add(glyph, "platform", &format!("to = {to:?}, period = {:?}, {trigger}", dice.setting(1.0, 0.05, 3.0)));
    }
    add('>', "conveyor", &format!("speed = {:?}", dice.setting(4.0, 0.0, 60.0)));
    add('<', "conveyor", &format!("speed = {:?}", -dice.setting(4.0, 0.0, 60.0)));
    add('$', "door", &format!("coins = {}, size = [1, {}]", dice.pick(&[1, 2]), dice.pick(&[1, 9])));
    add('F', "gust", &format!("speed = {:?}", [dice.between(-0.6, 0.6), dice.between(-0.6, 0.6)]));

    let right = dice.setting(0.5, 0.05, 1.0);
    let variant = dice.pick(&["", "", ", ceiling = true", ", oneway = true"]);
    add('n', "slope", &format!("left = {:?}, right = {right:?}{variant}", dice.setting(0.5, 0.0, 1.0)));
    let buttons = dice.pick(&["right", "right jump", "left dash", "down jump", "up"]);
    let wait = dice.below(2);
    add('!', "director", &format!("script = ['wait {wait}', 'steer {buttons}', 'wait 0.4', 'release', 'wait 9']"));
    text + FIXED_USER_KINDS
}
