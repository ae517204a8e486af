//! Random rooms. Each sort keeps the edge of his reach close to him, where random play can press on it.

use crate::common::dice::Dice;

const TERRAIN: &[u8] = br"#=^H/\n";
/// One glyph for each built-in kind that can be scattered.
pub const THINGS: &[u8] = b"PQeScDdkCTWfi!prs_XXOwYLUJ<>~$";

/// A jump that can be made true: mostly a usual one, and sometimes any.
fn jump(dice: &mut Dice, hang: f64) -> (f64, f64) {
    let wild = (dice.setting(3.0, 0.25, 64.0), dice.setting(0.3, 0.05, 3.0));
    let is_true = |(height, time): (f64, f64)| {
        boxhop::start(&format!("+++\n[tuning]\njump_height = {height}\njump_time = {time}\nhang = {hang}\n+++\n@\n#"))
            .is_ok()
    };
    let usual = (dice.setting(3.0, 1.0, 8.0), dice.setting(0.3, 0.2, 0.6));
    [wild, usual].into_iter().skip(usize::from(dice.below(5) != 0)).find(|&it| is_true(it)).unwrap_or((3.0, 0.3))
}

/// A `darting` guy is as small and as fast as any can be.
fn tuning(dice: &mut Dice, darting: bool) -> String {
    let hang = dice.setting(0.5, 0.0, 1.0);
    let (height, time) = jump(dice, hang);
    let mut text = format!("[tuning]\njump_height = {height:?}\njump_time = {time:?}\nhang = {hang:?}\n");
    let numbers = [
        ("run_speed", 6.0, 1.0, 60.0),
        ("max_fall", 20.0, 1.0, 60.0),
        ("coyote", 0.05, 0.0, 0.5),
        ("jump_buffer", 0.1, 0.0, 0.5),
    ];
    for (name, usual, least, most) in numbers {
        text += &format!(
            "{name} = {:?}\n",
            if darting && name == "run_speed" { most } else { dice.setting(usual, least, most) }
        );
    }
    let (body, tiny) = ([0.75, 1.0].map(|usual| dice.setting(usual, 0.125, 2.5)), [0.125; 2]);
    text += &format!("body = {:?}\n", if darting || dice.below(4) == 0 { tiny } else { body });
    let later = [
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
    for (name, usual, least, most) in later {
        if dice.below(4) == 0 {
            text += &format!("{name} = {:?}\n", dice.setting(usual, least, most));
        }
    }
    for (name, rarity) in
        [("wall_jump", 5), ("dash", 3), ("glide", 8), ("hit_points", 5), ("shooting", 16), ("sword", 16)]
    {
        text += &format!("{name} = {}\n", dice.below(rarity) == 0);
    }
    let (jumps, dashes, ways) = (dice.pick(&[0, 0, 0, 0, 1, 2]), dice.pick(&[1, 1, 2, 3]), dice.pick(&[2, 8]));
    text + &format!("air_jumps = {jumps}\ndashes = {dashes}\ndash_directions = {ways}\n")
}

pub fn legend(dice: &mut Dice) -> String {
    let mut text = String::from("[legend]\nk = 'key'\ni = 'sign'\ns = 'switch'\nJ = 'ice'\n'~' = 'water'\n");
    let mut add = |glyph: char, kind: &str, parameters: String| {
        text += &format!("'{glyph}' = {{ kind = '{kind}', {parameters} }}\n");
    };
    let offset = |dice: &mut Dice| {
        let furthest = dice.pick(&[5.0, 5.0, 40.0]);
        [(); 2].map(|()| dice.between(-furthest, furthest) * dice.pick(&[0.0, 1.0]))
    };
    for glyph in ['P', 'Q'] {
        let (stop, to) = (offset(dice), offset(dice));
        let (period, size) = (dice.setting(1.0, 0.05, 3.0), [2.0, 0.5].map(|usual| dice.setting(usual, 0.0625, 3.0)));
        let (wait, phase) = (dice.pick(&[0.0, (period - 0.05) / 3.0]), dice.setting(0.0, 0.0, 1.0));
        let path = if dice.below(4) == 0 { vec![stop] } else { Vec::new() };
        let timing = format!("period = {period:?}, wait = {wait:?}, phase = {phase:?}");
        add(
            glyph,
            "platform",
            format!("path = {path:?}, to = {to:?}, {timing}, size = {size:?}, oneway = {}", glyph == 'Q'),
        );
    }
    let to = [dice.between(8.0, 60.0), dice.pick(&[0.0, 0.0, 0.0, -3.0, 3.0])];
    add('R', "platform", format!("to = {to:?}, period = {:?}, size = [1, 1]", dice.setting(0.1, 0.05, 1.0)));
    add('V', "platform", format!("to = [0, 3], period = {:?}, size = [1, 0.5]", dice.setting(0.7, 0.05, 2.0)));
    add(
        'e',
        "walker",
        format!("bounce = {:?}, speed = {:?}", dice.setting(2.5, 0.25, 64.0), dice.setting(3.0, 0.0, 60.0)),
    );
    add('S', "spring", format!("height = {:?}", dice.setting(5.0, 0.25, 64.0)));
    add('D', "door", format!("size = [{:?}, {:?}]", dice.setting(1.0, 0.0625, 2.0), dice.setting(6.0, 0.0625, 9.0)));
    add('d', "door", format!("size = [{:?}, {:?}]", dice.setting(6.0, 0.0625, 9.0), dice.setting(0.5, 0.0625, 2.0)));
    add('|', "door", format!("size = [{:?}, 1]", dice.setting(1.0, 0.0625, 1.0)));
    add(
        'I',
        "recessed door",
        format!("from = {:?}, width = {:?}", dice.between(0.0, 0.9), dice.setting(0.25, 0.0625, 0.9)),
    );
    add(
        'c',
        "crumble",
        format!("delay = {:?}, back = {:?}", dice.setting(0.4, 0.0, 60.0), dice.setting(0.3, 0.05, 9.0)),
    );
    add('C', "checkpoint", format!("height = {:?}", dice.setting(1.0, 1.0, 64.0)));
    let (aim, speed) = (dice.setting(0.7, 0.05, 2.0), dice.setting(10.0, 1.0, 60.0));
    add('T', "sentry", format!("range = {:?}, aim = {aim:?}, speed = {speed:?}", dice.setting(10.0, 1.0, 64.0)));
    add(
        'W',
        "swarm",
        format!(
            "speed = {:?}, range = {:?}, leash = {:?}",
            dice.setting(6.0, 0.0, 60.0),
            dice.setting(3.0, 0.0, 99.0),
            dice.setting(99.0, 2.0, 99.0)
        ),
    );
    add('f', "flock", format!("to = {:?}, speed = {:?}", offset(dice), dice.setting(16.0, 0.0, 60.0)));
    let high = format!("jump_height = {:?}", dice.setting(5.0, 0.25, 12.0));
    add(
        'p',
        "power",
        dice.pick(&["air_jumps = 1", "dash = true", "dashes = 2", "wall_jump = true", "ability = 'glide'", &high])
            .into(),
    );
    add('r', "refill", format!("back = {:?}", dice.setting(0.5, 0.05, 3.0)));
    add('_', "switch", "held = true".into());
    add('X', "crate", format!("size = {:?}", [(); 2].map(|()| dice.setting(1.0, 0.0625, 2.5))));
    add(
        'O',
        "portal",
        format!("to = {:?}", [dice.between(0.5, 9.0) * dice.pick(&[-1.0, 1.0]), dice.between(-5.0, 2.0)]),
    );
    add('w', "saw", format!("to = {:?}, period = {:?}", offset(dice), dice.setting(2.0, 0.05, 3.0)));
    let (way, far) = (dice.pick(&["left", "right", "right"]), dice.setting(4.0, 0.25, 64.0));
    add('Y', "spring", format!("direction = '{way}', height = {far:?}"));
    add('L', "platform", format!("to = {:?}, period = {:?}, tag = ''", offset(dice), dice.setting(1.0, 0.05, 3.0)));
    add(
        'U',
        "platform",
        format!("to = {:?}, period = {:?}, on_touch = true", offset(dice), dice.setting(1.0, 0.05, 3.0)),
    );
    add('>', "conveyor", format!("speed = {:?}", dice.setting(4.0, 0.0, 60.0)));
    add('<', "conveyor", format!("speed = {:?}", -dice.setting(4.0, 0.0, 60.0)));
    add('$', "door", format!("coins = {}, size = [1, {}]", dice.pick(&[1, 2]), dice.pick(&[1, 9])));
    add('F', "gust", format!("speed = {:?}", [(); 2].map(|()| dice.between(-0.6, 0.6))));
    let (right, way) = (dice.setting(0.5, 0.05, 1.0), dice.pick(&["", "", ", ceiling = true", ", oneway = true"]));
    add('n', "slope", format!("left = {:?}, right = {right:?}{way}", dice.setting(0.5, 0.0, 1.0)));
    let steer = dice.pick(&["right", "right jump", "left dash", "down jump", "up"]);
    add(
        '!',
        "director",
        format!("script = ['wait {}', 'steer {steer}', 'wait 0.4', 'release', 'wait 9']", dice.below(2)),
    );
    text + "t = 'trampoline'\nu = 'updraught'\nz = 'target'\nx = 'gun'\nb = 'bed'\ng = 'gem'\nh = 'heart'\nB = 'bumper'\n"
}

pub struct Grid {
    pub rows: Vec<Vec<u8>>,
    bottom: &'static str,
    darting: bool,
}

impl Grid {
    pub fn new(width: usize, height: usize, bottom: &'static str) -> Self {
        Self { rows: vec![vec![b'.'; width]; height], bottom, darting: false }
    }

    /// Draws `length` cells across, or down. What falls outside is dropped.
    pub fn line(&mut self, glyph: u8, (column, row): (usize, usize), length: usize, is_upright: bool) {
        for along in 0..length {
            let (column, row) = if is_upright { (column, row + along) } else { (column + along, row) };
            self.rows.get_mut(row).and_then(|row| row.get_mut(column)).into_iter().for_each(|cell| *cell = glyph);
        }
    }

    pub fn put(&mut self, glyph: u8, cell: (usize, usize)) {
        self.line(glyph, cell, 1, false);
    }

    /// Puts one of `glyphs` in each of `count` empty cells among the first `columns`.
    pub fn scatter(&mut self, dice: &mut Dice, glyphs: &[u8], count: usize, columns: usize) {
        for _ in 0..count {
            let (column, row) = (dice.below(columns), dice.below(self.rows.len()));
            if self.rows[row][column] == b'.' {
                self.rows[row][column] = dice.pick(glyphs);
            }
        }
    }

    pub fn text(self, dice: &mut Dice) -> String {
        let tuning = tuning(dice, self.darting);
        self.text_with(&tuning, dice)
    }

    pub fn text_with(self, tuning: &str, dice: &mut Dice) -> String {
        let rows: Vec<String> = self.rows.into_iter().map(|row| String::from_utf8(row).unwrap()).collect();
        format!("+++\nbottom = '{}'\n{}{}+++\n{}\n", self.bottom, tuning, legend(dice), rows.join("\n"))
    }
}

/// Mostly air, with a clutter of a few sorts of thing round the start.
pub fn open(dice: &mut Dice) -> String {
    let (width, height) = (30 + dice.below(40), 16 + dice.below(16));
    let (start, ground) = (3 + dice.below(8), height - 1 - dice.below(8));
    let mut grid = Grid::new(width, height, dice.pick(&["pit", "pit", "floor"]));
    let any = [TERRAIN, THINGS, b"Fh"].concat();
    let sorts = [b'#', dice.pick(TERRAIN), dice.pick(&any), dice.pick(&any)];
    for _ in 0..dice.below(24) {
        let (glyph, spread) = (dice.pick(&sorts), dice.pick(&[6, 12, 40]));
        let column = (start + dice.below(spread)).saturating_sub(3) % width;
        let row = (ground + 2).saturating_sub(dice.below(spread)) % height;
        let length = if TERRAIN.contains(&glyph) || b"J<>~".contains(&glyph) { 1 + dice.below(7) } else { 1 };
        let is_upright = glyph == b'H' || glyph == b'#' && dice.below(3) == 0;
        grid.line(glyph, (column, row), length, is_upright);
        if b"^eSCX_s".contains(&glyph) && !is_upright && dice.below(8) > 0 {
            grid.line(b'#', (column, row + 1), length, false);
        }
    }
    for glyph in *b"ooooG" {
        grid.put(glyph, (dice.below(width), dice.below(height)));
    }
    grid.line(dice.pick(b"##="), (start - 2, ground), 4, false);
    grid.put(b'@', (start, ground - 1));
    grid.text(dice)
}

/// A small room on a floor, with a wall or a door at `column` that is nearly always whole, and the goal beyond it.
fn walled(dice: &mut Dice, column: usize) -> Grid {
    let (width, height) = (column + 5 + dice.below(6), 5 + dice.below(6));
    let mut grid = Grid::new(width, height, "pit");
    grid.line(b'#', (0, height - 1), width, false);
    let top = dice.pick(&[0, 0, 0, 2]);
    grid.line(dice.pick(b"#||II"), (column, top), height - 1 - top, true);
    grid.put(b'o', (column + 1, height - 2));
    grid.put(b'G', (column + 3, height - 2));
    grid.put(b'@', (2, height - 2));
    grid
}

/// Anything at all on his side of a wall.
pub fn divided(dice: &mut Dice) -> String {
    let column = 5 + dice.below(14);
    let mut grid = walled(dice, column);
    let (count, floor) = (dice.below(6), grid.rows.len() - 2);
    grid.put(dice.pick(b"..CSH^"), (column - 1, floor));
    grid.scatter(dice, &[TERRAIN, THINGS].concat(), count, column + 2);
    grid.text(dice)
}

/// A platform behind him that shoots at the wall, and past it.
pub fn rammed(dice: &mut Dice) -> String {
    let column = 4 + dice.below(12);
    let mut grid = walled(dice, column);
    let floor = grid.rows.len() - 2;
    grid.put(b'R', (0, floor));
    grid.put(dice.pick(b"...SC"), (3, floor));
    grid.text(dice)
}

/// A wall that stands on the bottom edge, or touches the top, with a lift beside it that sinks out of the level.
pub fn on_the_brink(dice: &mut Dice) -> String {
    let mut grid = Grid::new(8, 4 + dice.below(3), dice.pick(&["pit", "pit", "pit", "floor"]));
    let last = grid.rows.len() - 1;
    grid.darting = dice.below(2) == 0;
    grid.line(dice.pick(b"##|I"), (3, dice.pick(&[0, 0, 0, 2])), last + 1, true);
    grid.line(b'V', (0, last), 3, false);
    grid.put(dice.pick(b"....SQ"), (1, last - 1));
    grid.put(b'@', (dice.pick(&[0, 2]), last - 1));
    grid.put(b'G', (4, last));
    grid.put(b'o', (4, last - 1));
    grid.text(dice)
}

/// Checkpoints at the edge of his reach, on a ledge above him and in or beside a wall, and a way to die.
pub fn deadly(dice: &mut Dice) -> String {
    let (width, height) = (12, 16);
    let mut grid = Grid::new(width, height, "pit");
    let (ledge, floor) = (height - 4 - dice.below(5), height - 1);
    grid.line(b'#', (0, floor), width, false);
    grid.line(dice.pick(b"=#"), (dice.below(3), ledge), width, false);
    grid.line(dice.pick(b".#|"), (7, ledge + 1), floor - ledge - 1, true);
    grid.put(dice.pick(b"CCCk"), (2 + dice.below(2), ledge - 1));
    grid.put(dice.pick(b".C"), (6 + dice.below(2), floor - 1));
    let (killer, row) = dice.pick(&[(b'^', floor - 1), (b'.', floor), (b'e', floor - 1), (b'#', floor)]);
    grid.line(killer, (4, row), 2, false);
    grid.put(b'G', (9, dice.pick(&[ledge - 1, ledge - 4, floor - 1])));
    grid.put(b'@', (2, floor - 1));
    grid.scatter(dice, b"o", 4, width);
    grid.text(dice)
}

/// Crates and a switch on a floor, between him and a door or a ledge.
pub fn cluttered(dice: &mut Dice) -> String {
    let (width, height, column) = (18, 16, 9 + dice.below(4));
    let mut grid = Grid::new(width, height, "pit");
    let (floor, tall) = (height - 2, 3 + dice.below(6));
    grid.line(b'#', (0, floor + 1), width, false);
    grid.line(dice.pick(b"####J>."), (dice.below(column), floor + 1), 1 + dice.below(3), false);
    let (glyph, tall) = dice.pick(&[(b'#', tall), (b'#', tall), (b'|', floor + 1), (b'I', floor + 1)]);
    grid.line(glyph, (column, floor + 1 - tall), tall, true);
    let (shelf, row) = (dice.below(column), floor - dice.below(4));
    grid.line(dice.pick(b"..#="), (shelf, row), 3.min(column - shelf), false);
    for glyphs in [&b"X"[..], b"X..", b"___s.", b"....YSrpPLU"] {
        grid.put(dice.pick(glyphs), (dice.below(column), dice.pick(&[floor, floor, row - 1])));
    }
    grid.put(b'G', (column + 3, floor));
    grid.put(b'@', (dice.below(column), floor));
    grid.text(dice)
}

/// A short ledge with nothing round it, so that each flight is pressed to its end.
pub fn airy(dice: &mut Dice) -> String {
    let mut grid = Grid::new(90, 50, "pit");
    grid.line(dice.pick(b"###=J><^"), (2, 30), 4, false);
    grid.put(b'#', (1, 30));
    grid.put(dice.pick(b"....~Yr^hFH"), (4 + dice.below(4), 29 - dice.below(3)));
    grid.line(dice.pick(b"..#"), (8, 28), dice.below(6), true);
    grid.put(b'G', (8 + dice.below(40), 20 + dice.below(20)));
    grid.put(b'@', (1, 29));
    grid.text(dice)
}

/// A wall, with one or two of a user's kinds.
pub fn strange(dice: &mut Dice) -> String {
    let mut grid = walled(dice, 7);
    let floor = grid.rows.len() - 2;
    let (near, beyond) =
        dice.pick(&[(b't', b'.'), (b'u', b'.'), (b'B', b'.'), (b'b', b'.'), (b'x', b'z'), (b'x', b'g'), (b'.', b'z')]);
    grid.put(near, (4, floor));
    grid.put(beyond, (9, floor));
    grid.put(dice.pick(b".^"), (0, floor));
    if b"tuB".contains(&near) {
        let sky = vec![vec![b'.'; grid.rows[0].len()]; 12];
        grid.rows.splice(..0, sky);
    }
    grid.text(dice)
}
