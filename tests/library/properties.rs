//! What holds in any level under any input, tried on seeded random ones.

use boxhop::glam::ivec2;
use boxhop::rules::{Entity, Level, Solidity, TILE};
use boxhop::{Buttons, GameState, Status, format, kinds, step_with};
use proptest::prelude::*;
use proptest::sample::select;

use crate::common;

const WIDTH: usize = 14;
const HEIGHT: usize = 10;
/// What each cell is drawn from. A character that is repeated is that much likelier.
const GLYPHS: &str =
    "......................................................#########==^HHoeCSS%%K|YPQRFWXXX_prO<>I~~JZ";

/// The part of the legend that is the same in a level and in its mirror image.
const SYMMETRIC_LEGEND: &str = "[legend]
S = 'spring'
'%' = 'crumble'
K = 'key'
'|' = 'door'
Y = 'sentry'
F = 'flock'
W = { kind = 'swarm', speed = 2, range = 2 }
X = 'crate'
_ = { kind = 'switch', held = true }
p = { kind = 'power', air_jumps = 1 }
r = 'refill'
I = 'ice'
'~' = 'water'";

/// Each level gets one of these groups of further tuning settings.
const EXTRA_TUNINGS: &[&str] = &[
    "",
    "dash_directions = 8\ndashes = 2\nair_jumps = 1",
    "dash_directions = 8\ndash_speed = 120\nfast_fall = 60\nrun_up = 0",
    "run_up = 1.3\nstop_time = 0.4\nair_control = 0.3\nfall_gravity = 2.2\nhang = 1",
];

/// How one sort of platform moves: its offset in tiles, and the seconds that a round trip takes.
#[derive(Clone, Copy, Debug)]
struct PlatformMotion {
    across: i32,
    down: i32,
    period: f64,
}

/// A random level of one screen.
#[derive(Clone, Debug)]
struct RandomLevel {
    rows: Vec<Vec<char>>,
    settings: String,
    /// The motions of the platforms `P`, `Q` and `R`.
    platforms: [PlatformMotion; 3],
}

impl RandomLevel {
    /// Returns the level's text.
    fn text(&self) -> String {
        let rows: Vec<String> = self.rows.iter().map(String::from_iter).collect();
        format!("+++\n{}\n{}+++\n{}", self.settings, self.legend(1), rows.join("\n"))
    }

    /// Returns the text of the level's mirror image.
    fn mirrored_text(&self) -> String {
        let rows: Vec<String> = self.rows.iter().map(|row| row.iter().rev().collect()).collect();
        format!("+++\n{}\n{}+++\n{}", self.settings, self.legend(-1), rows.join("\n"))
    }

    /// Returns the level's legend, with every sideways direction multiplied by `sign`, which is 1 or -1.
    fn legend(&self, sign: i32) -> String {
        let mut lines = vec![
            SYMMETRIC_LEGEND.to_owned(),
            format!("O = {{ kind = 'portal', to = [{}, -2] }}", 3 * sign),
            format!("Z = {{ kind = 'saw', to = [{}, 1], period = 0.7 }}", 2 * sign),
            format!("'>' = {{ kind = 'conveyor', speed = {} }}", 4 * sign),
            format!("'<' = {{ kind = 'conveyor', speed = {} }}", -30 * sign),
            format!("J = {{ kind = 'spring', direction = '{}' }}", if sign < 0 { "left" } else { "right" }),
        ];
        // A platform is one cell wide, so that it starts in the mirrored place too.
        let sorts = [('P', 0.5, false), ('Q', 2.0, false), ('R', 0.5, true)];
        for ((glyph, height, is_one_way), motion) in sorts.into_iter().zip(self.platforms) {
            let PlatformMotion { across, down, period } = motion;
            let path = format!("to = [{}, {down}], period = {period}", across * sign);
            lines.push(format!(
                "{glyph} = {{ kind = 'platform', {path}, size = [1, {height}], oneway = {is_one_way} }}"
            ));
        }
        lines.join("\n") + "\n"
    }
}

/// Generates a level's settings, with extreme speeds and body sizes among them.
fn random_settings() -> impl Strategy<Value = String> {
    let body = select(vec!["[0.75, 0.875]", "[0.75, 0.875]", "[1, 1]", "[0.3, 0.3]", "[1, 2]", "[1.3, 0.6]"]);
    let choices = (body, 1..=60, 1..=60, 1..=8, any::<[bool; 3]>(), select(EXTRA_TUNINGS));
    choices.prop_map(|(body, run_speed, max_fall, jump_height, [has_floor, wall_jump, dash], extra)| {
        let bottom = if has_floor { "floor" } else { "pit" };
        format!(
            "bottom = '{bottom}'\n[tuning]\nbody = {body}\nrun_speed = {run_speed}\nmax_fall = {max_fall}\n\
             jump_height = {jump_height}\nwall_jump = {wall_jump}\ndash = {dash}\n{extra}"
        )
    })
}

/// Generates the motion of a platform.
fn random_platform() -> impl Strategy<Value = PlatformMotion> {
    let choices = (-9..=9, -9..=9, select(vec![0.1, 0.7, 2.0, 5.0]));
    choices.prop_map(|(across, down, period)| PlatformMotion { across, down, period })
}

/// Generates a level whose cells are filled at random, with the player's start anywhere in it.
fn random_level() -> impl Strategy<Value = RandomLevel> {
    let row = prop::collection::vec(select(Vec::from_iter(GLYPHS.chars())), WIDTH);
    let rows = prop::collection::vec(row, HEIGHT);
    let platforms = [random_platform(), random_platform(), random_platform()];
    let choices = (rows, 0..WIDTH, 0..HEIGHT, random_settings(), platforms);
    choices.prop_map(|(mut rows, start_column, start_row, settings, platforms)| {
        rows[start_row][start_column] = '@';
        RandomLevel { rows, settings, platforms }
    })
}

/// Generates the buttons of each tick of a run: 40 random combinations, each held for a random time.
fn random_inputs() -> impl Strategy<Value = Vec<Buttons>> {
    let hold = (0..64_u8, 1..25_usize).prop_map(|(bits, ticks)| vec![Buttons::from_bits_retain(bits); ticks]);
    prop::collection::vec(hold, 40).prop_map(|holds| holds.concat())
}

/// Returns `buttons` with the horizontal direction reversed. Left and right together become neither.
pub fn mirrored_buttons(buttons: Buttons) -> Buttons {
    let reversed = match buttons.across() {
        -1 => Buttons::RIGHT,
        1 => Buttons::LEFT,
        _ => Buttons::NONE,
    };
    (buttons - Buttons::LEFT - Buttons::RIGHT) | reversed
}

/// Returns whether `entity` overlaps any other entity in `state` that blocks on every side.
fn is_inside_a_solid_entity(entity: &Entity, state: &GameState) -> bool {
    let mut solids = state.entities().filter(|other| other.solidity == Solidity::Solid && other.id != entity.id);
    solids.any(|solid| solid.body().overlaps(entity.body()))
}

/// Returns the settings for these tests: at least 400 seeded cases, and no shrinking, which would take minutes.
fn config() -> ProptestConfig {
    let cases = ProptestConfig::default().cases.max(400);
    ProptestConfig { max_shrink_iters: 0, ..common::seeded(cases) }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_living_player_is_never_inside_a_solid(level in random_level(), inputs in random_inputs()) {
        let text = level.text();
        let mut state = boxhop::start(&text).unwrap();
        for buttons in inputs {
            state = step_with(&state, buttons);
            prop_assert!(state.level().terrain().is_free(state.guy().body()), "tick {}\n{}", state.tick(), text);
            if state.status() == Status::Playing {
                prop_assert!(!is_inside_a_solid_entity(state.guy(), &state), "tick {}\n{}", state.tick(), text);
            }
        }
    }

    #[test]
    fn a_crate_is_never_inside_a_solid(level in random_level(), inputs in random_inputs()) {
        let text = level.text();
        let mut state = boxhop::start(&text).unwrap();
        for buttons in inputs {
            state = step_with(&state, buttons);
            for entity in state.of_kind("crate") {
                // A broken crate doesn't count, and nor does one that a respawn has only just put back.
                if entity.solidity == Solidity::Solid && state.age(entity.since) > 0 {
                    let is_in_terrain = !state.level().terrain().is_free(entity.body());
                    let is_stuck = is_in_terrain || is_inside_a_solid_entity(entity, &state);
                    prop_assert!(!is_stuck, "tick {} {:?}\n{}", state.tick(), entity, text);
                }
            }
        }
    }

    #[test]
    fn a_mirrored_level_and_input_give_the_mirrored_run(level in random_level(), inputs in random_inputs()) {
        let text = level.text();
        let mut original = boxhop::start(&text).unwrap();
        let mut mirrored = boxhop::start(&level.mirrored_text()).unwrap();
        for buttons in inputs {
            original = step_with(&original, buttons);
            mirrored = step_with(&mirrored, mirrored_buttons(buttons));
            let body = original.guy().body();
            let expected = ivec2(WIDTH as i32 * TILE - body.max.x, body.min.y);
            prop_assert_eq!(mirrored.guy().position, expected, "tick {}\n{}", original.tick(), text);
            prop_assert_eq!(mirrored.guy().mode, original.guy().mode);
            prop_assert_eq!(mirrored.score(), original.score());
        }
    }

    #[test]
    fn the_order_in_which_a_level_lists_its_things_does_not_matter(
        level in random_level(),
        inputs in random_inputs(),
        rotation in 0..40_usize,
    ) {
        let kinds = kinds::built_in();
        let spec = format::parse_level(&level.text(), &kinds).unwrap();
        let mut shuffled_spec = spec.clone();
        shuffled_spec.things.reverse();
        shuffled_spec.things.rotate_left(rotation.min(spec.things.len()));

        let mut original = GameState::new(Level::build(spec, &kinds).unwrap());
        let mut shuffled = GameState::new(Level::build(shuffled_spec, &kinds).unwrap());
        for buttons in inputs {
            original = step_with(&original, buttons);
            shuffled = step_with(&shuffled, buttons);
            prop_assert_eq!(original.checksum(), shuffled.checksum(), "tick {}", original.tick());
        }
    }
}

#[test]
fn nothing_overflows_at_the_far_end_of_the_widest_level_with_the_largest_parameters() {
    let legend = "
        P = { kind = 'platform', path = [[100000, -100000], [-100000, 100000]], period = 0.05, size = [100000, 1] }
        Q = { kind = 'platform', to = [-100000, 0], period = 0.05 }
        S = { kind = 'spring', height = 64 }
        Y = { kind = 'sentry', range = 64, speed = 60, aim = 0.05 }
        F = { kind = 'flock', to = [100000, 100000], speed = 60 }
        W = { kind = 'swarm', range = 1000, speed = 60 }";
    let tuning = "run_speed = 60\nmax_fall = 60\njump_height = 64\njump_time = 0.05\ndash = true\nwall_jump = true";
    let far = ".".repeat(99_990);
    let level = format!("+++\n[tuning]\n{tuning}\n[legend]{legend}\n+++\nW\n{far}Y..F.@..S\n{far}.....Q..#\n{far}P");
    let mut state = boxhop::start(&level).unwrap_or_else(|problem| panic!("{problem}"));
    for tick in 0..2000_u32 {
        // This goes through every combination of buttons, and holds each for 7 ticks.
        let buttons = Buttons::from_bits_retain((tick / 7 * 37) as u8);
        state = step_with(&state, buttons);
        assert!(state.level().terrain().is_free(state.guy().body()));
    }
}
