//! What holds in any level under any input, tried on seeded random ones.

use crate::common;
use boxhop::rules::{Area, Level, Solidity, TILE};
use boxhop::{Buttons, GameState, Status, format, kinds, step_with};
use proptest::prelude::*;
use proptest::sample::select;

const WIDTH: usize = 14;
const GLYPHS: &str =
    "......................................................#########==^HHoeCSS%%K|YPQRFWXXX_prO<>I~~JZ";

const FEELS: &[&str] = &[
    "",
    "dash_directions = 8\ndashes = 2\nair_jumps = 1",
    "dash_directions = 8\ndash_speed = 120\nfast_fall = 60\nrun_up = 0",
    "run_up = 1.3\nstop_time = 0.4\nair_control = 0.3\nfall_gravity = 2.2\nhang = 1",
];

#[derive(Clone, Debug)]
struct Room {
    rows: Vec<Vec<char>>,
    tuning: String,
    /// The travel and the period of each of the three platforms.
    platforms: [(i32, i32, f64); 3],
}

impl Room {
    /// Platforms are a cell wide, so that they start in mirrored places too.
    fn text(&self, mirrored: bool) -> String {
        let way = if mirrored { -1 } else { 1 };
        let mut text = format!(
            "+++\n{}\n[legend]\nS = 'spring'\n'%' = 'crumble'\nK = 'key'\n'|' = 'door'\nY = 'sentry'\n",
            self.tuning
        );
        text += "F = 'flock'\nW = { kind = 'swarm', speed = 2, range = 2 }\n";
        text += "X = 'crate'\n_ = { kind = 'switch', held = true }\np = { kind = 'power', air_jumps = 1 }\nr = 'refill'\nI = 'ice'\n'~' = 'water'\n";
        text += &format!(
            "O = {{ kind = 'portal', to = [{}, -2] }}\nZ = {{ kind = 'saw', to = [{}, 1], period = 0.7 }}\n",
            3 * way,
            2 * way
        );
        text += &format!(
            "'>' = {{ kind = 'conveyor', speed = {} }}\n'<' = {{ kind = 'conveyor', speed = {} }}\n",
            4 * way,
            -30 * way
        );
        text += &format!("J = {{ kind = 'spring', direction = '{}' }}\n", if mirrored { "left" } else { "right" });
        for ((x, y, period), (glyph, height, oneway)) in
            self.platforms.into_iter().zip([('P', 0.5, false), ('Q', 2.0, false), ('R', 0.5, true)])
        {
            let x = x * way;
            text += &format!(
                "{glyph} = {{ kind = 'platform', to = [{x}, {y}], period = {period}, size = [1, {height}], oneway = {oneway} }}\n"
            );
        }
        let row = |row: &Vec<char>| if mirrored { row.iter().rev().collect::<String>() } else { row.iter().collect() };
        text + "+++\n" + &self.rows.iter().map(row).collect::<Vec<_>>().join("\n")
    }
}

fn rooms() -> impl Strategy<Value = Room> {
    let rows = prop::collection::vec(prop::collection::vec(select(GLYPHS.chars().collect::<Vec<_>>()), WIDTH), 10);
    let body = select(vec!["[0.75, 0.875]", "[0.75, 0.875]", "[1, 1]", "[0.3, 0.3]", "[1, 2]", "[1.3, 0.6]"]);
    let tuning = (body, 1..=60, 1..=60, 1..=8, any::<[bool; 3]>(), select(FEELS)).prop_map(|(body, run, fall, jump, [floor, wall, dash], feel)| {
        let bottom = if floor { "floor" } else { "pit" };
        format!("bottom = '{bottom}'\n[tuning]\nbody = {body}\nrun_speed = {run}\nmax_fall = {fall}\njump_height = {jump}\nwall_jump = {wall}\ndash = {dash}\n{feel}")
    });
    let platform = (-9..=9, -9..=9, select(vec![0.1, 0.7, 2.0, 5.0]));
    (rows, 0..WIDTH, 0..10_usize, tuning, [platform.clone(), platform.clone(), platform]).prop_map(
        |(mut rows, x, y, tuning, platforms)| {
            rows[y][x] = '@';
            Room { rows, tuning, platforms }
        },
    )
}

fn inputs() -> impl Strategy<Value = Vec<Buttons>> {
    let held = (0..64_u8, 1..25_usize).prop_map(|(bits, ticks)| vec![Buttons::from_bits_retain(bits); ticks]);
    prop::collection::vec(held, 40).prop_map(|runs| runs.concat())
}

fn mirror(buttons: Buttons) -> Buttons {
    let across = [Buttons::RIGHT, Buttons::NONE, Buttons::LEFT][(buttons.across() + 1) as usize];
    (buttons - Buttons::LEFT - Buttons::RIGHT) | across
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..common::seeded(ProptestConfig::default().cases.max(400)) })]

    #[test]
    fn he_is_never_inside_a_solid_while_alive(room in rooms(), inputs in inputs()) {
        let mut state = boxhop::start(&room.text(false)).unwrap();
        for buttons in inputs {
            state = step_with(&state, buttons);
            let body = state.guy().body();
            prop_assert!(state.level().terrain().is_free(body), "tick {}\n{}", state.tick(), room.text(false));
            let in_a_solid = state.entities().any(|it| it.solidity == Solidity::Solid && it.body().overlaps(body));
            prop_assert!(!in_a_solid || state.status() != Status::Playing, "tick {}\n{}", state.tick(), room.text(false));
        }
    }

    #[test]
    fn a_crate_is_never_inside_a_solid(room in rooms(), inputs in inputs()) {
        let mut state = boxhop::start(&room.text(false)).unwrap();
        for buttons in inputs {
            state = step_with(&state, buttons);
            let solids: Vec<_> = state.entities().filter(|it| it.solidity == Solidity::Solid).collect();
            for it in state.of_kind("crate").filter(|it| it.solidity == Solidity::Solid && state.age(it.since) > 0) {
                let is_clear = solids.iter().all(|other| other.id == it.id || !other.body().overlaps(it.body()));
                prop_assert!(is_clear && state.level().terrain().is_free(it.body()), "tick {} {it:?}\n{}", state.tick(), room.text(false));
            }
        }
    }

    #[test]
    fn a_mirrored_level_and_input_give_the_mirrored_run(room in rooms(), inputs in inputs()) {
        let [mut plain, mut mirrored] = [false, true].map(|mirrored| boxhop::start(&room.text(mirrored)).unwrap());
        let flip = |body: Area| (WIDTH as i32 * TILE - body.max.x, body.min.y);
        for buttons in inputs {
            (plain, mirrored) = (step_with(&plain, buttons), step_with(&mirrored, mirror(buttons)));
            prop_assert_eq!(flip(plain.guy().body()), mirrored.guy().position.into(), "tick {}\n{}", plain.tick(), room.text(false));
            prop_assert_eq!((plain.guy().mode, plain.score()), (mirrored.guy().mode, mirrored.score()));
        }
    }

    #[test]
    fn the_order_of_the_entities_doesnt_matter(room in rooms(), inputs in inputs(), turn in 0..40_usize) {
        let kinds = kinds::built_in();
        let spec = format::parse_level(&room.text(false), &kinds).unwrap();
        let mut shuffled = spec.clone();
        shuffled.things.reverse();
        shuffled.things.rotate_left(turn.min(spec.things.len()));
        let [mut one, mut other] = [spec, shuffled].map(|spec| GameState::new(Level::build(spec, &kinds).unwrap()));
        for buttons in inputs {
            (one, other) = (step_with(&one, buttons), step_with(&other, buttons));
            prop_assert_eq!(one.checksum(), other.checksum(), "tick {}", one.tick());
        }
    }
}

#[test]
fn nothing_overflows_at_the_far_end_of_the_widest_level_with_the_largest_parameters() {
    let legend = "P = { kind = 'platform', path = [[100000, -100000], [-100000, 100000]], period = 0.05, size = [100000, 1] }\n\
                  Q = { kind = 'platform', to = [-100000, 0], period = 0.05 }\n\
                  S = { kind = 'spring', height = 64 }\nY = { kind = 'sentry', range = 64, speed = 60, aim = 0.05 }\n\
                  F = { kind = 'flock', to = [100000, 100000], speed = 60 }\nW = { kind = 'swarm', range = 1000, speed = 60 }";
    let tuning = "run_speed = 60\nmax_fall = 60\njump_height = 64\njump_time = 0.05\ndash = true\nwall_jump = true";
    let far = ".".repeat(99_990);
    let level = format!("+++\n[tuning]\n{tuning}\n[legend]\n{legend}\n+++\nW\n{far}Y..F.@..S\n{far}.....Q..#\n{far}P");
    let mut state = boxhop::start(&level).unwrap_or_else(|problem| panic!("{problem}"));
    for tick in 0..2000_u32 {
        state = step_with(&state, Buttons::from_bits_retain((tick / 7 * 37) as u8));
        assert!(state.level().terrain().is_free(state.guy().body()));
    }
}
