//! What holds on any hill and among any shapes, tried on seeded random ones.

use boxhop::rules::{Area, Entity, Solidity, TILE, Tile, tiles};
use boxhop::{Buttons, GameState, Status, kinds, step_with};
use glam::{IVec2, dvec2};
use proptest::test_runner::Config;

use crate::common::dice::Dice;
use crate::common::drawn::{self, Drawn};
use crate::slopes::{LEGEND, assert_smooth, common, scene};

const WIDTH: usize = 16;

fn seeds() -> impl Iterator<Item = (u64, Dice)> {
    (0..Config::default().cases.max(300).into()).map(|seed| (seed, Dice::new(seed)))
}

fn tuning(dice: &mut Dice) -> String {
    let body = dice.pick(&["[0.75, 0.875]", "[0.75, 0.875]", "[1, 1]", "[0.3, 0.3]", "[1, 2]", "[1.3, 0.6]"]);
    let [run, fall, dash] =
        [(11.0, 60.0), (20.0, 60.0), (30.0, 120.0)].map(|(usual, most)| dice.setting(usual, 1.0, most));
    let (jump, run_up, ways) = (dice.setting(3.0, 1.0, 8.0), dice.setting(0.1, 0.0, 0.5), dice.pick(&[2, 8]));
    format!(
        "[tuning]\nbody = {body}\nrun_speed = {run:?}\nmax_fall = {fall:?}\njump_height = {jump:?}\nrun_up = {run_up:?}\n\
         dash = true\ndash_speed = {dash:?}\ndash_directions = {ways}\nwall_jump = {}\n",
        dice.below(2) == 0
    )
}

/// Hills across 60 columns, in pieces whose corners miss by up to two pixels.
fn hills(dice: &mut Dice) -> Vec<Drawn> {
    let (miss, tile, is_line) =
        (dice.pick(&[0.0, 0.0, 0.0625, 0.125]), dice.pick(&[Tile::Solid, Tile::OneWay]), dice.below(2) == 0);
    let (mut from, mut pieces) = (dvec2(0.0, 20.0), Vec::new());
    while from.x < 60.0 {
        let (run, any) = (dice.pick(&[0.5, 1.0, 1.0, 2.0, 4.3]), dice.between(-1.19, 1.19));
        let gradient = if from.x < 4.0 { 0.0 } else { dice.pick(&[0.0, 1.0, -1.0, 0.5, -0.5, 1.19, -1.19, any, any]) };
        let to = dvec2(from.x + run, (from.y + run * gradient).clamp(8.0, 30.0));
        let slip = dvec2(dice.between(-miss, miss), dice.between(-miss, miss)) / 2.0;
        let [left, right] = [from + slip, to + slip].map(|point| point.to_array());
        let piece = if is_line {
            Drawn::line(&[left, right], tile)
        } else {
            Drawn::polygon(&[left, right, [right[0], 32.0], [left[0], 32.0]])
        };
        pieces.push(Drawn { tile, ..piece });
        from = to;
    }
    pieces
}

fn on_hills(dice: &mut Dice) -> GameState {
    let text = format!("+++\n{}+++\n{}..@\n{}{}", tuning(dice), ".\n".repeat(18), ".\n".repeat(12), ".".repeat(60));
    hold(&drawn::start(&kinds::built_in(), &text, &hills(dice)).unwrap(), Buttons::NONE, |it| !it.guy().grounded)
        .pop()
        .unwrap()
}

/// The states with `buttons` held, for as long as it `goes_on`.
fn hold(start: &GameState, buttons: Buttons, goes_on: impl Fn(&GameState) -> bool) -> Vec<GameState> {
    let mut states = vec![step_with(start, buttons)];
    while goes_on(&states[states.len() - 1]) {
        assert!(states.len() < 5000, "he is stuck: {:?}", states[4999]);
        states.push(step_with(&states[states.len() - 1], buttons));
    }
    states
}

fn inputs(dice: &mut Dice) -> Vec<Buttons> {
    (0..40).flat_map(|_| vec![Buttons::from_bits_retain(dice.below(64) as u8); 1 + dice.below(25)]).collect()
}

#[test]
fn he_runs_over_any_hills_both_ways_with_no_hop_snag_or_slowing() {
    for (seed, mut dice) in seeds() {
        println!("seed {seed}");
        let there = hold(&on_hills(&mut dice), Buttons::RIGHT, |it| it.guy().position.x < 56 * TILE);
        let turned = hold(&there[there.len() - 1], Buttons::LEFT, |it| it.guy().velocity.x >= 0).pop().unwrap();
        let back = hold(&turned, Buttons::LEFT, |it| it.guy().position.x > 2 * TILE);
        for states in [there, back] {
            assert_smooth(&states[states.iter().position(|it| it.guy().velocity.x != 0).unwrap()..]);
        }
    }
}

#[test]
fn he_never_falls_through_them() {
    for (seed, mut dice) in seeds() {
        let mut state = on_hills(&mut dice);
        for buttons in inputs(&mut dice) {
            state = step_with(
                &state,
                buttons - Buttons::DOWN - if state.tick().is_multiple_of(3) { Buttons::NONE } else { Buttons::LEFT },
            );
            let (terrain, body) = (state.level().terrain(), state.guy().body());
            let below = terrain.sweep(body, boxhop::rules::Axis::Y, 40 * TILE, boxhop::rules::Passing::Nothing);
            assert!(below < 40 * TILE && state.status() == Status::Playing, "seed {seed}, {}", scene(&state));
        }
    }
}

/// A room of random tiles, things and shapes, with its mirror image.
struct Jumble {
    starts: [GameState; 2],
    drawn: Vec<Drawn>,
}

fn jumble(dice: &mut Dice) -> Option<Jumble> {
    let glyphs = dice.pick(&[r"./\", r"......#=/\/\abcd_vwun", r"................#=H/\abcd_vwuneXXSPQ>I"]).as_bytes();
    let glyph = |dice: &mut Dice| if dice.below(3) == 0 { dice.pick(glyphs) as char } else { '.' };
    let mut rows: Vec<Vec<char>> = (0..12).map(|_| (0..WIDTH).map(|_| glyph(dice)).collect()).collect();
    rows[dice.below(12)][dice.below(WIDTH)] = '@';
    let any = |dice: &mut Dice| {
        let (around, most) = (dvec2(dice.between(0.0, WIDTH as f64), dice.between(0.0, 12.0)), dice.between(1.0, 3.0));
        Drawn::any(dice, around, most)
    };
    let drawn: Vec<Drawn> = (0..dice.below(14)).map(|_| any(dice)).collect();
    let (tuning, bottom) = (tuning(dice), dice.pick(&["floor", "floor", "pit"]));
    let (to, period) = ([dice.between(-9.0, 9.0), dice.pick(&[0.0, 0.0, 4.0, -3.0])], dice.pick(&[0.1, 0.7, 3.0]));
    let start = |way: f64| {
        let moves = format!("to = [{}, {}], period = {period}", (to[0] * way).round(), to[1]);
        let things = format!(
            "P = {{ kind = 'platform', {moves}, size = [1, 1] }}\nQ = {{ kind = 'platform', {moves}, size = [1, 0.5], oneway = true }}\n\
             S = 'spring'\nI = 'ice'\n'>' = {{ kind = 'conveyor', speed = {} }}",
            9.0 * way
        );
        let flip =
            |glyph: &char| r"/\adbcvwun".find(*glyph).map_or(*glyph, |index| r"\/dacbwvnu".as_bytes()[index] as char);
        let row =
            |row: &Vec<char>| if way < 0.0 { row.iter().rev().map(flip).collect() } else { String::from_iter(row) };
        let grid = rows.iter().map(row).collect::<Vec<_>>().join(" ");
        let drawn: Vec<Drawn> =
            drawn.iter().map(|it| if way < 0.0 { it.mirrored(WIDTH) } else { it.clone() }).collect();
        drawn::start(
            &kinds::built_in(),
            &common::text(&format!("bottom = '{bottom}'\n{LEGEND}\n{things}\n{tuning}"), &grid),
            &drawn,
        )
        .ok()
    };
    Some(Jumble { starts: [start(1.0)?, start(-1.0)?], drawn })
}

/// Each state of a random run through each jumble, with the mirrored run's.
fn runs(mut visit: impl FnMut(&Jumble, &GameState, &GameState) -> bool) {
    let mut count = 0;
    for (seed, mut dice) in seeds() {
        let Some(jumble) = jumble(&mut dice) else { continue };
        let [mut plain, mut mirrored] = jumble.starts.clone();
        count += 1;
        for buttons in inputs(&mut dice) {
            let across = [Buttons::RIGHT, Buttons::NONE, Buttons::LEFT][(buttons.across() + 1) as usize];
            (plain, mirrored) =
                (step_with(&plain, buttons), step_with(&mirrored, (buttons - Buttons::LEFT - Buttons::RIGHT) | across));
            assert!(
                visit(&jumble, &plain, &mirrored),
                "seed {seed}, {}\nmirrored, {}",
                scene(&plain),
                scene(&mirrored)
            );
        }
    }
    assert!(count > 280);
}

/// Whether a line passes through the inside of `body`. It shares no code with the game.
fn crosses(from: IVec2, to: IVec2, body: Area) -> bool {
    let side = |corner: [i32; 2]| (to - from).as_i64vec2().perp_dot((IVec2::from(corner) - from).as_i64vec2()).signum();
    let sides =
        [[body.min.x, body.min.y], [body.max.x, body.min.y], [body.min.x, body.max.y], [body.max.x, body.max.y]]
            .map(side);
    sides.contains(&1)
        && sides.contains(&-1)
        && from.min(to).cmplt(body.max).all()
        && from.max(to).cmpgt(body.min).all()
}

#[test]
fn nothing_is_ever_inside_a_shape() {
    runs(|jumble, state, _| {
        let terrain = state.level().terrain();
        let is_clear = |it: &Entity| {
            let body = Area { max: it.body().max.min(terrain.bounds().max), ..it.body() };
            let lines = jumble.drawn.iter().filter(|drawn| drawn.tile == Tile::Solid && drawn.is_line);
            let crossed = lines
                .flat_map(|it| it.corners().windows(2).map(|ends| crosses(ends[0], ends[1], body)).collect::<Vec<_>>());
            terrain.is_free(it.body()) && (body.size().y <= 0 || !crossed.into_iter().any(|crosses| crosses))
        };
        let was_clear = |it: &&Entity| is_clear(jumble.starts[0].entity(it.id));
        let crates = state.of_kind("crate").filter(|it| it.solidity == Solidity::Solid);
        crates.chain(state.of_kind("walker")).filter(was_clear).chain([state.guy()]).all(is_clear)
    });
}

#[test]
fn left_mirrors_right_exactly() {
    runs(|_, plain, mirrored| {
        let (body, other) = (plain.guy().body(), mirrored.guy());
        let places = |state: &GameState, is_flipped: bool| {
            let left = |body: Area| if is_flipped { WIDTH as i32 * TILE - body.max.x } else { body.min.x };
            let mut all: Vec<_> =
                state.entities().map(|it| (left(it.body()), it.position.y, state.level().kind_of(it))).collect();
            all.sort_unstable();
            all
        };
        assert_eq!(places(plain, true), places(mirrored, false), "tick {}", plain.tick());
        other.position == IVec2::new(WIDTH as i32 * TILE - body.max.x, body.min.y) && plain.guy().mode == other.mode
    });
}

#[test]
fn he_is_never_stuck_where_he_cant_jump() {
    let mut hanging = 0;
    runs(|_, state, _| {
        let guy = state.guy();
        let is_free_falling = ["fall", "jump", "slide"].contains(&&*guy.mode.to_string());
        hanging = if is_free_falling && state.buttons().down() == 0 && guy.moved.y == 0 && !guy.grounded {
            hanging + 1
        } else {
            0
        };
        hanging < 12
    });
}

#[test]
fn he_never_gets_out_of_a_ring_of_lines_at_any_speed() {
    for (seed, mut dice) in seeds() {
        let corner = |index: usize, dice: &mut Dice| {
            let point = dvec2(8.0, 8.0) + glam::DVec2::from_angle(index as f64 * 0.7) * dice.between(3.0, 7.5);
            point.to_array()
        };
        let mut ring: Vec<[f64; 2]> = (0..9).map(|index| corner(index, &mut dice)).collect();
        ring.push(ring[0]);
        let to = [dice.between(-40.0, 40.0), dice.between(-9.0, 9.0)];
        let legend = format!(
            "[legend]\nP = {{ kind = 'platform', to = {to:?}, period = {} }}\nS = {{ kind = 'spring', height = 64 }}\n",
            dice.pick(&[0.1, 2.0])
        );
        let text = format!(
            "+++\n{}{legend}+++\n{}........@\n.P....S\n{}{}",
            tuning(&mut dice),
            ".\n".repeat(8),
            ".\n".repeat(5),
            ".".repeat(16)
        );
        let mut state = drawn::start(&kinds::built_in(), &text, &[Drawn::line(&ring, Tile::Solid)]).unwrap();
        for buttons in inputs(&mut dice) {
            state = step_with(&state, buttons);
            let [x, y] = state.guy().body().centre().to_array().map(tiles);
            let is_passed = |ends: &&[[f64; 2]]| {
                let [[x0, y0], [x1, y1]] = [ends[0], ends[1]];
                (y0 > y) != (y1 > y) && x < x0 + (y - y0) / (y1 - y0) * (x1 - x0)
            };
            assert!(ring.windows(2).filter(is_passed).count() % 2 == 1, "seed {seed}, {}", scene(&state));
        }
    }
}
