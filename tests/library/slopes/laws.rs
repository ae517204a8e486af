//! What holds on any hill and among any shapes, tried on seeded random ones.

use std::ops::Range;

use boxhop::rules::{Area, Axis, Entity, Mode, Passing, Solidity, TILE, Tile, tiles};
use boxhop::{Buttons, GameState, Status, kinds, step_with};
use glam::{DVec2, IVec2, dvec2, ivec2};
use proptest::test_runner::Config;

use super::{LEGEND, assert_runs_smoothly, surroundings};
use crate::common::dice::Dice;
use crate::common::drawn::{self, Drawn};
use crate::common::text;
use crate::properties::mirrored_buttons;

/// The size of a [`Jumble`], in cells.
const WIDTH: usize = 16;
const HEIGHT: usize = 12;

/// Returns the seeds to try: 300 of them, or more if the variable `PROPTEST_CASES` asks for more.
fn seeds() -> Range<u64> {
    0..u64::from(Config::default().cases.max(300))
}

/// Returns a `[tuning]` section with random settings, which are often extreme.
fn random_tuning(dice: &mut Dice) -> String {
    let body = dice.pick(&["[0.75, 0.875]", "[0.75, 0.875]", "[1, 1]", "[0.3, 0.3]", "[1, 2]", "[1.3, 0.6]"]);
    let run_speed = dice.setting(11.0, 1.0, 60.0);
    let max_fall = dice.setting(20.0, 1.0, 60.0);
    let dash_speed = dice.setting(30.0, 1.0, 120.0);
    let jump_height = dice.setting(3.0, 1.0, 8.0);
    let run_up = dice.setting(0.1, 0.0, 0.5);
    let dash_directions = dice.pick(&[2, 8]);
    let wall_jump = dice.below(2) == 0;
    format!(
        "[tuning]\nbody = {body}\nrun_speed = {run_speed:?}\nmax_fall = {max_fall:?}\njump_height = {jump_height:?}\n\
         run_up = {run_up:?}\ndash = true\ndash_speed = {dash_speed:?}\ndash_directions = {dash_directions}\n\
         wall_jump = {wall_jump}\n"
    )
}

/// Returns the buttons of each tick of a run: 40 random combinations, each held for a random time.
fn random_inputs(dice: &mut Dice) -> Vec<Buttons> {
    let mut inputs = Vec::new();
    for _ in 0..40 {
        let buttons = Buttons::from_bits_retain(dice.below(64) as u8);
        inputs.extend(std::iter::repeat_n(buttons, 1 + dice.below(25)));
    }
    inputs
}

/// Returns walkable hills across 60 columns, in pieces whose corners miss each other by up to two pixels.
fn random_hills(dice: &mut Dice) -> Vec<Drawn> {
    /// Just under the steepest slope that can be walked on.
    const STEEPEST: f64 = 1.19;
    let max_miss = dice.pick(&[0.0, 0.0, 0.0625, 0.125]);
    let tile = dice.pick(&[Tile::Solid, Tile::OneWay]);
    let are_lines = dice.below(2) == 0;

    let mut pieces = Vec::new();
    let mut from = dvec2(0.0, 20.0);
    while from.x < 60.0 {
        let width = dice.pick(&[0.5, 1.0, 1.0, 2.0, 4.3]);
        let any_gradient = dice.between(-STEEPEST, STEEPEST);
        let gradients = [0.0, 1.0, -1.0, 0.5, -0.5, STEEPEST, -STEEPEST, any_gradient, any_gradient];
        // The player starts on level ground.
        let gradient = if from.x < 4.0 { 0.0 } else { dice.pick(&gradients) };
        let to = dvec2(from.x + width, (from.y + width * gradient).clamp(8.0, 30.0));

        let miss = dvec2(dice.between(-max_miss, max_miss), dice.between(-max_miss, max_miss)) / 2.0;
        let left = from + miss;
        let right = to + miss;
        let piece = if are_lines {
            Drawn::line(&[left.into(), right.into()], tile)
        } else {
            Drawn::polygon(&[left.into(), right.into(), [right.x, 32.0], [left.x, 32.0]])
        };
        pieces.push(Drawn { tile, ..piece });
        from = to;
    }
    pieces
}

/// Returns a state in which a player with random tuning has landed at the left end of random hills.
fn standing_on_random_hills(dice: &mut Dice) -> GameState {
    let tuning = random_tuning(dice);
    let level = format!("+++\n{tuning}+++\n{}..@\n{}{}", ".\n".repeat(18), ".\n".repeat(12), ".".repeat(60));
    let in_the_air = drawn::start(&kinds::built_in(), &level, &random_hills(dice)).unwrap();
    hold_while(&in_the_air, Buttons::NONE, |guy| !guy.grounded).pop().unwrap()
}

/// Holds `buttons` for at least one tick, and for as long as `goes_on` is true of the player. Returns each state.
fn hold_while(start: &GameState, buttons: Buttons, goes_on: impl Fn(&Entity) -> bool) -> Vec<GameState> {
    let mut states = vec![step_with(start, buttons)];
    loop {
        let last = states.last().unwrap();
        if !goes_on(last.guy()) {
            return states;
        }
        assert!(states.len() < 5000, "the player is stuck: {last:?}");
        states.push(step_with(last, buttons));
    }
}

#[test]
fn the_player_runs_over_any_hills_both_ways_without_hopping_snagging_or_slowing() {
    for seed in seeds() {
        println!("seed {seed}");
        let start = standing_on_random_hills(&mut Dice::new(seed));
        let there = hold_while(&start, Buttons::RIGHT, |guy| guy.position.x < 56 * TILE);
        let turned = hold_while(there.last().unwrap(), Buttons::LEFT, |guy| guy.velocity.x >= 0).pop().unwrap();
        let back = hold_while(&turned, Buttons::LEFT, |guy| guy.position.x > 2 * TILE);
        for states in [there, back] {
            let first_move = states.iter().position(|state| state.guy().velocity.x != 0).unwrap();
            assert_runs_smoothly(&states[first_move..]);
        }
    }
}

#[test]
fn the_player_never_falls_through_any_hills() {
    const FAR_BELOW: i32 = 40 * TILE;
    for seed in seeds() {
        let mut dice = Dice::new(seed);
        let mut state = standing_on_random_hills(&mut dice);
        for mut buttons in random_inputs(&mut dice) {
            // Down would drop through one-way hills. Left is mostly dropped, so that the run gets somewhere.
            buttons -= Buttons::DOWN;
            if !state.tick().is_multiple_of(3) {
                buttons -= Buttons::LEFT;
            }
            state = step_with(&state, buttons);
            let drop = state.level().terrain().sweep(state.guy().body(), Axis::Y, FAR_BELOW, Passing::Nothing);
            assert!(drop < FAR_BELOW && state.status() == Status::Playing, "seed {seed}, {}", surroundings(&state));
        }
    }
}

/// A room full of random tiles, things and shapes.
struct Jumble {
    rows: Vec<Vec<char>>,
    drawn: Vec<Drawn>,
    tuning: String,
    /// The setting that says whether the bottom edge is a floor or a pit.
    bottom: &'static str,
    /// How far the platforms travel, in tiles.
    platform_offset: DVec2,
    platform_period: f64,
}

impl Jumble {
    /// Makes a random room.
    fn new(dice: &mut Dice) -> Self {
        let glyphs = dice.pick(&[r"./\", r"......#=/\/\abcd_vwun", r"................#=H/\abcd_vwuneXXSPQ>I"]);
        let mut rows = vec![vec!['.'; WIDTH]; HEIGHT];
        for cell in rows.iter_mut().flatten() {
            if dice.below(3) == 0 {
                *cell = dice.pick(glyphs.as_bytes()).into();
            }
        }
        let start_row = dice.below(HEIGHT);
        rows[start_row][dice.below(WIDTH)] = '@';

        let mut drawn = Vec::new();
        for _ in 0..dice.below(14) {
            let centre = dvec2(dice.between(0.0, WIDTH as f64), dice.between(0.0, HEIGHT as f64));
            let max_size = dice.between(1.0, 3.0);
            drawn.push(Drawn::any(dice, centre, max_size));
        }
        Self {
            rows,
            drawn,
            tuning: random_tuning(dice),
            bottom: dice.pick(&["floor", "floor", "pit"]),
            platform_offset: dvec2(dice.between(-9.0, 9.0), dice.pick(&[0.0, 0.0, 4.0, -3.0])),
            platform_period: dice.pick(&[0.1, 0.7, 3.0]),
        }
    }

    /// Starts a run of the room. Returns `None` if the player fits nowhere in it.
    fn start(&self) -> Option<GameState> {
        let rows: Vec<String> = self.rows.iter().map(String::from_iter).collect();
        drawn::start(&kinds::built_in(), &text(&self.settings(1.0), &rows.join(" ")), &self.drawn).ok()
    }

    /// Starts a run of the room's mirror image. Returns `None` if the player fits nowhere in it.
    fn start_mirrored(&self) -> Option<GameState> {
        let rows: Vec<String> =
            self.rows.iter().map(|row| row.iter().rev().copied().map(mirrored_glyph).collect()).collect();
        let drawn: Vec<Drawn> = self.drawn.iter().map(|shape| shape.mirrored(WIDTH)).collect();
        drawn::start(&kinds::built_in(), &text(&self.settings(-1.0), &rows.join(" ")), &drawn).ok()
    }

    /// Returns the room's settings, with every sideways direction multiplied by `sign`, which is 1 or -1.
    fn settings(&self, sign: f64) -> String {
        let Self { bottom, tuning, platform_offset, platform_period, .. } = self;
        let across = (platform_offset.x * sign).round();
        let path = format!("to = [{across}, {}], period = {platform_period}", platform_offset.y);
        let belt_speed = 9.0 * sign;
        format!(
            "bottom = '{bottom}'\n{LEGEND}\nS = 'spring'\nI = 'ice'\n\
             P = {{ kind = 'platform', {path}, size = [1, 1] }}\n\
             Q = {{ kind = 'platform', {path}, size = [1, 0.5], oneway = true }}\n\
             '>' = {{ kind = 'conveyor', speed = {belt_speed} }}\n{tuning}"
        )
    }

    /// Returns whether `body` is crossed by any of the solid lines that are drawn in the room.
    fn has_line_through(&self, body: Area) -> bool {
        let mut solid_lines = self.drawn.iter().filter(|drawn| drawn.tile == Tile::Solid && drawn.is_line);
        solid_lines.any(|line| line.corners().windows(2).any(|ends| segment_crosses(ends[0], ends[1], body)))
    }
}

/// Returns the character of the slope that is the mirror image of `glyph`, or `glyph` itself if it is symmetric.
fn mirrored_glyph(glyph: char) -> char {
    for (one, other) in [('/', '\\'), ('a', 'd'), ('b', 'c'), ('v', 'w'), ('u', 'n')] {
        if glyph == one {
            return other;
        }
        if glyph == other {
            return one;
        }
    }
    glyph
}

/// Returns whether the line from `from` to `to` passes through the inside of `body`. It shares no code with the game.
fn segment_crosses(from: IVec2, to: IVec2, body: Area) -> bool {
    let side_of = |corner: IVec2| (to - from).as_i64vec2().perp_dot((corner - from).as_i64vec2()).signum();
    let corners = [body.min, body.min.with_x(body.max.x), body.min.with_y(body.max.y), body.max];
    let sides = corners.map(side_of);
    let separates_corners = sides.contains(&1) && sides.contains(&-1);
    let boxes_overlap = from.min(to).cmplt(body.max).all() && from.max(to).cmpgt(body.min).all();
    separates_corners && boxes_overlap
}

/// One tick of a random run through a [`Jumble`], beside the same tick of the mirrored run through its mirror image.
struct JumbleTick<'a> {
    jumble: &'a Jumble,
    start: &'a GameState,
    state: &'a GameState,
    mirrored: &'a GameState,
}

/// Plays a random run through each seed's [`Jumble`], and asserts that `holds` is true at every tick.
fn assert_in_every_jumble(mut holds: impl FnMut(JumbleTick) -> bool) {
    let mut jumbles_played = 0;
    for seed in seeds() {
        let mut dice = Dice::new(seed);
        let jumble = Jumble::new(&mut dice);
        let Some(start) = jumble.start() else { continue };
        let Some(mut mirrored) = jumble.start_mirrored() else { continue };
        jumbles_played += 1;

        let mut state = start.clone();
        for buttons in random_inputs(&mut dice) {
            state = step_with(&state, buttons);
            mirrored = step_with(&mirrored, mirrored_buttons(buttons));
            let tick = JumbleTick { jumble: &jumble, start: &start, state: &state, mirrored: &mirrored };
            assert!(holds(tick), "seed {seed}, {}\nmirrored, {}", surroundings(&state), surroundings(&mirrored));
        }
    }
    assert!(jumbles_played > 280);
}

#[test]
fn no_player_crate_or_walker_ever_gets_inside_a_shape() {
    assert_in_every_jumble(|JumbleTick { jumble, start, state, .. }| {
        let terrain = state.level().terrain();
        let is_clear = |entity: &Entity| {
            // Lines are cut off at the level's edge, so the part of a body that is in the pit doesn't count.
            let in_level = Area { max: entity.body().max.min(terrain.bounds().max), ..entity.body() };
            terrain.is_free(entity.body()) && (in_level.size().y <= 0 || !jumble.has_line_through(in_level))
        };
        let unbroken_crates = state.of_kind("crate").filter(|entity| entity.solidity == Solidity::Solid);
        let others = unbroken_crates.chain(state.of_kind("walker"));
        let mut placed_clear = others.filter(|entity| is_clear(start.entity(entity.id)));
        is_clear(state.guy()) && placed_clear.all(is_clear)
    });
}

/// Returns where the top left corner of `body` is in the mirror image of a [`Jumble`].
fn mirrored_corner(body: Area) -> IVec2 {
    ivec2(WIDTH as i32 * TILE - body.max.x, body.min.y)
}

/// Returns a sorted list of the position and the kind of each entity in `state`. `corner_of` gives a body's position.
fn sorted_places(state: &GameState, corner_of: fn(Area) -> IVec2) -> Vec<([i32; 2], &'static str)> {
    let place = |entity: &Entity| (corner_of(entity.body()).to_array(), state.level().kind_of(entity));
    let mut places: Vec<_> = state.entities().map(place).collect();
    places.sort_unstable();
    places
}

#[test]
fn a_mirrored_room_of_shapes_gives_exactly_the_mirrored_run() {
    assert_in_every_jumble(|JumbleTick { state, mirrored, .. }| {
        let expected = sorted_places(state, mirrored_corner);
        assert_eq!(sorted_places(mirrored, |body| body.min), expected, "tick {}", state.tick());
        mirrored.guy().position == mirrored_corner(state.guy().body()) && mirrored.guy().mode == state.guy().mode
    });
}

#[test]
fn the_player_never_hangs_in_the_air_among_shapes() {
    let mut ticks_hanging = 0;
    assert_in_every_jumble(|JumbleTick { state, .. }| {
        let guy = state.guy();
        let should_be_moving = [Mode::FALL, Mode::JUMP, Mode::new("slide")].contains(&guy.mode) && !guy.grounded;
        let is_hanging = should_be_moving && state.buttons().down() == 0 && guy.moved.y == 0;
        ticks_hanging = if is_hanging { ticks_hanging + 1 } else { 0 };
        ticks_hanging < 12
    });
}

/// Returns the corners of an uneven ring round the point `[8, 8]`, in tiles. The last corner repeats the first.
fn random_ring(dice: &mut Dice) -> Vec<[f64; 2]> {
    let mut corners = Vec::new();
    for index in 0..9 {
        let direction = DVec2::from_angle(f64::from(index) * 0.7);
        corners.push((dvec2(8.0, 8.0) + direction * dice.between(3.0, 7.5)).to_array());
    }
    corners.push(corners[0]);
    corners
}

/// Returns whether `point` is inside the closed `ring`, by counting the sides that a ray to the right crosses.
fn is_inside(ring: &[[f64; 2]], point: DVec2) -> bool {
    let mut crossings = 0;
    for ends in ring.windows(2) {
        let from = DVec2::from(ends[0]);
        let to = DVec2::from(ends[1]);
        let spans_the_ray = (from.y > point.y) != (to.y > point.y);
        if spans_the_ray && point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x) {
            crossings += 1;
        }
    }
    crossings % 2 == 1
}

#[test]
fn the_player_never_gets_out_of_a_ring_of_lines_at_any_speed() {
    for seed in seeds() {
        let mut dice = Dice::new(seed);
        let ring = random_ring(&mut dice);
        let offset = [dice.between(-40.0, 40.0), dice.between(-9.0, 9.0)];
        let period = dice.pick(&[0.1, 2.0]);
        let settings = format!(
            "{}[legend]\nP = {{ kind = 'platform', to = {offset:?}, period = {period} }}\n\
             S = {{ kind = 'spring', height = 64 }}",
            random_tuning(&mut dice)
        );
        let grid = format!("{} ........@ .P....S {} {}", ". ".repeat(8), ". ".repeat(5), ".".repeat(16));
        let wall = Drawn::line(&ring, Tile::Solid);

        let mut state = drawn::start(&kinds::built_in(), &text(&settings, &grid), &[wall]).unwrap();
        for buttons in random_inputs(&mut dice) {
            state = step_with(&state, buttons);
            let centre = state.guy().body().centre();
            assert!(is_inside(&ring, dvec2(tiles(centre.x), tiles(centre.y))), "seed {seed}, {}", surroundings(&state));
        }
    }
}
